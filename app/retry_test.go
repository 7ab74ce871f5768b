package app_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/store"
)

func (s *site) retryAll(body string) wire.Retried {
	s.t.Helper()
	return decode[wire.Retried](s.api("POST", "/v1/deliveries/retry", body).is(200))
}

// plantJobs stores jobs of a request as if they had been tried. Nothing runs those of a channel that is not set up.
func (s *site) plantJobs(c wire.Created, jobs ...store.Job) {
	db := s.openStore()
	defer db.Close()
	err := db.Write(s.t.Context(), func(tx *store.Tx) error {
		r := must(tx.RequestByID(c.RequestID))(s.t)
		for _, job := range jobs {
			row := job
			row.RequestSeq, row.Destination, row.CreatedAt, row.DueAt = r.Seq, "planted", s.clock.Now(), store.AtOnce()
			if strings.HasPrefix(job.ID, "detached") {
				row.RequestSeq = 0
			}
			if err := tx.InsertJob(&row); err != nil {
				return err
			}
			row.State = job.State
			if err := tx.UpdateJob(&row); err != nil {
				return err
			}
		}
		return nil
	})
	equal(s.t, err, nil)
}

func TestARetryDuringAHangingAttemptIsKept(t *testing.T) {
	var posts atomic.Int32
	hanging, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if posts.Add(1) == 1 {
			<-hanging.Done()
			w.WriteHeader(http.StatusGone)
		}
	}))
	t.Cleanup(server.Close)
	s := start(t, allowLoopback)
	c := s.create(`{"title":"a","webhookUrl":"` + server.URL + `"}`)
	s.close(c, "").is(200)
	s.eventually("the first post", func() bool { return posts.Load() == 1 })
	s.api("POST", "/v1/deliveries/"+s.deliveries(c)[0].ID+"/retry", "").is(200)
	giveUp()
	equal(t, s.awaitAttempts(c, 2).State, wire.DeliveryDelivered)
}

func TestAWebhookNamesTheHostThatItWentTo(t *testing.T) {
	s, old, moved := start(t, allowLoopback), newReceiver(t), newReceiver(t)
	old.status.Store(500)
	bot := s.as(s.newKey("mover", wire.KeyInput{WebhookURL: &old.url}))
	c := bot.create(`{"title":"a"}`)
	bot.close(c, "").is(200)
	bot.awaitAttempts(c, 1)
	must(s.Keys.Update(t.Context(), operator, "mover", wire.KeyInput{WebhookURL: &moved.url}))(t)
	s.clock.Advance(time.Minute)
	equal(t, bot.awaitAttempts(c, 2).State, wire.DeliveryDelivered)
	equal(t, fmt.Sprint(len(old.got()), len(moved.got())), "1 1")
	page := s.console().get("/deliveries").says(strings.TrimPrefix(moved.url, "http://"))
	lacks(t, page.body, strings.TrimPrefix(old.url, "http://"))
}

func TestRetryAllAfterAnOutage(t *testing.T) {
	s, server := startWithMail(t, allowLoopback)
	r := newReceiver(t)
	r.status.Store(410)
	invite := func(as *site, code int, address string) wire.Created {
		server.Refuse(address, code)
		return as.create(`{"title":"a","sendEmail":true,"reminders":[],"webhookUrl":"` + r.url + `","audience":{"recipients":[{"email":"` + address + `"}]}}`)
	}
	other := s.as(s.newKey("other", wire.KeyInput{}))
	failed, retrying, ended := invite(s, 550, "failed@example.com"), invite(s, 451, "retrying@example.com"), invite(s, 550, "ended@example.com")
	others := invite(other, 451, "others@example.com")
	s.close(ended, "").is(200)
	s.awaitAttempts(ended, 1)
	for _, name := range []string{"failed", "retrying", "ended", "others"} {
		server.Refuse(name+"@example.com", 0)
	}
	r.status.Store(204)
	s.examine().has("warn jobs", "mail: 2 failed so far", "451", "sayso deliveries retry --failed --kind mail")
	s.console().get("").says("Not getting through", "The latest error", "sayso deliveries retry --failed --kind mail")

	s.api("POST", "/v1/deliveries/retry", `{"kind":"pigeon"}`).fails(fault.InvalidRequest, "/kind")
	s.api("POST", "/v1/deliveries/retry", `{"requestId":"`+others.RequestID+`"}`).fails(fault.NotFound)
	equal(t, s.retryAll(`{"requestId":"`+failed.RequestID+`"}`), wire.Retried{Queued: 1})
	equal(t, s.retryAll(`{"kind":"mail"}`), wire.Retried{Queued: 1, PassedOver: 1})
	equal(t, s.retryAll(""), wire.Retried{Queued: 1, PassedOver: 1})
	equal(t, s.retryAll(""), wire.Retried{PassedOver: 1})
	equal(t, other.deliveries(others)[0].State, wire.DeliveryRetrying)
	contains(t, s.shell().prints("deliveries", "retry", "--failed"), "Queued 1, and passed over 1")

	other.awaitAttempts(others, 2)
	for _, c := range []wire.Created{failed, retrying, ended} {
		equal(t, s.awaitAttempts(c, 2).State, wire.DeliveryDelivered)
	}
	for name, mails := range map[string]int{"failed": 1, "retrying": 1, "ended": 0, "others": 1} {
		equal(t, len(server.To(name+"@example.com")), mails)
	}
	equal(t, s.status(failed).Pending[0].EmailStatus, wire.EmailSent)
	equal(t, strings.Count(s.auditTrail(), "deliveries retry"), 4)
	for _, args := range [][]string{{}, {"evt_a", "--failed"}, {"--kind", "mail"}, {"evt_a", "--kind", "mail"}} {
		contains(t, s.shell().complains(append([]string{"deliveries", "retry"}, args...)...), "--failed [--kind KIND]")
	}
}

func TestAChannelsDeliveriesAreListedAndRetried(t *testing.T) {
	s := start(t)
	c, admin := s.create(`{"title":"a"}`), s.console()
	lacks(t, admin.get("/deliveries").body, "Retry all")
	slack := store.Lane{Kind: store.JobSlack}
	jobs := []store.Job{
		{ID: "update", Lane: slack, Purpose: "ended", State: store.JobFailed, Attempts: 1},
		{ID: "detached", Lane: slack, Purpose: "ended", State: store.JobWaiting, Attempts: 1, TriedAt: s.clock.Now(), Detail: "token_revoked"},
	}
	for i := range 250 {
		jobs = append(jobs, store.Job{ID: fmt.Sprint("notice", i), Lane: slack, Purpose: "notice", State: store.JobFailed, Attempts: 1 + i%3})
	}
	s.plantJobs(c, jobs...)
	listed := s.shell().prints("deliveries", "list", "--kind", "slack", "--limit", "252")
	equal(t, strings.Count(listed, " slack "), 251)
	s.api("POST", "/v1/deliveries/update/retry", "").fails(fault.Conflict)
	s.examine().has("warn jobs", "slack: 1 failed so far", "token_revoked")
	page := admin.get("/deliveries").says("Notice to the key’s owner on Slack", "Retry all")
	contains(t, page.body, `value="slack"`)
	lacks(t, page.body, `value="teams"`)

	for _, says := range []string{"251 deliveries are queued again. 1 was passed over", "Nothing more was queued. 1 was passed over"} {
		next := admin.post("/deliveries/retry", url.Values{"kind": {"slack"}}).is(303).header.Get("Location")
		admin.get(strings.TrimPrefix(next, "/admin")).says(says)
	}
	equal(t, strings.Count(s.auditTrail(), "deliveries retry"), 1)
}

func TestAChannelThatKeepsSendingIsNotStuck(t *testing.T) {
	s := start(t)
	c, slack := s.create(`{"title":"a"}`), store.Lane{Kind: store.JobSlack}
	s.plantJobs(c, store.Job{ID: "last", Lane: slack, Purpose: "notice", State: store.JobWaiting})
	s.clock.Advance(time.Hour)
	s.examine().has("fail jobs", "slack: 1 stuck")
	s.plantJobs(c, store.Job{ID: "first", Lane: slack, Purpose: "notice", State: store.JobDone, Attempts: 1, TriedAt: s.clock.Now()})
	s.examine().has("ok jobs")
}
