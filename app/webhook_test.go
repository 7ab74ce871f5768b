package app_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"sayso/app/fault"
	"sayso/app/wire"
)

const allowLoopback = "SAYSO_WEBHOOKS_ALLOW_CIDRS=127.0.0.1"

// receiver is a webhook endpoint that answers with a status that the test sets.
type receiver struct {
	url    string
	status atomic.Int32
	mu     sync.Mutex
	posts  []reply
}

func newReceiver(t testing.TB) *receiver {
	r := &receiver{}
	r.status.Store(204)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		status := int(r.status.Load())
		r.mu.Lock()
		r.posts = append(r.posts, reply{t: t, header: request.Header, body: string(body)})
		r.mu.Unlock()
		http.Error(w, "private words", status)
	}))
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

func (r *receiver) got() []reply {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.posts)
}

func (s *site) awaitPosts(r *receiver, n int) []reply {
	s.t.Helper()
	s.eventually(fmt.Sprint(n, " webhooks"), func() bool { return len(r.got()) >= n })
	return r.got()
}

func (s *site) deliveries(c wire.Created) []wire.Delivery {
	s.t.Helper()
	return decode[wire.Deliveries](s.api("GET", "/v1/requests/"+c.RequestID+"/deliveries", "").is(200)).Deliveries
}

// awaitAttempts returns a request's newest delivery once it has been tried n times.
func (s *site) awaitAttempts(c wire.Created, n int) (d wire.Delivery) {
	s.t.Helper()
	s.eventually(fmt.Sprint("attempt ", n), func() bool {
		d = s.deliveries(c)[0]
		return len(d.Attempts) >= n
	})
	equal(s.t, len(d.Attempts), n)
	return d
}

func signedWith(secret string, post reply) bool {
	return must(standard.NewWebhook(secret))(post.t).VerifyIgnoringTimestamp([]byte(post.body), post.header) == nil
}

func TestEventsReachTheWebhookAndTheList(t *testing.T) {
	s, r := start(t, allowLoopback), newReceiver(t)
	s = s.as(s.newKey("hooked", wire.KeyInput{WebhookURL: &r.url}))
	answered := s.create(`{"title":"a","metadata":{"order":7}}`)
	s.answer(answered.Links[0].URL, hello).is(201)
	s.awaitPosts(r, 2)
	s.close(s.create(`{"title":"b"}`), "")
	s.awaitPosts(r, 3)
	s.create(`{"title":"c","expiresIn":"1h"}`)
	s.clock.Advance(time.Hour)
	posts := s.awaitPosts(r, 4)

	listed := decode[wire.Events](s.api("GET", "/v1/events", "").is(200)).Events
	for i, want := range []string{"response.submitted complete", "request.completed complete", "request.closed closed", "request.expired expired"} {
		event := decode[wire.Event](posts[i])
		equal(t, string(event.Type)+" "+string(event.Data.Status), want)
		equal(t, signedWith(s.key.WebhookSecret, posts[i]), true)
		equal(t, event.Data.Response != nil, i < 2)
		event.ID = posts[i].header.Get("Webhook-Id")
		equal(t, string(wire.Encode(listed[i])), string(wire.Encode(event)))
	}
	contains(t, posts[0].body, `"counts":{"asked":1,"answered":1,"declined":0,"pending":0},"metadata":{"order":7}`)
	contains(t, posts[0].body, `"data":{"answer":"hello"}`)
	s.awaitAttempts(answered, 1)
	equal(t, *s.status(answered).Webhook, wire.Webhook{State: "delivered"})
}

func TestEventsPageAndWait(t *testing.T) {
	s := start(t)
	c := s.create(threePeople)
	events := func(query string) wire.Events {
		return decode[wire.Events](s.api("GET", "/v1/events?"+query, "").is(200))
	}
	s.answer(c.Links[0].URL, hello).is(201)
	s.answer(c.Links[1].URL, hello).is(201)
	first := events("limit=1&wait=50")
	second := events("cursor=" + first.Cursor)
	equal(t, fmt.Sprint(first.More, first.Events[0].Data.Counts.Answered, second.More, second.Events[0].Data.Counts.Answered), "true 1 false 2")
	next := background(func() wire.Events { return events("wait=50&cursor=" + second.Cursor) })
	s.waiters(1)
	s.close(c, "")
	equal(t, next().Events[0].Type, "request.closed")
}

func TestTheWholeRetrySchedule(t *testing.T) {
	s, r := start(t, allowLoopback), newReceiver(t)
	r.status.Store(500)
	c := s.create(`{"title":"a","webhookUrl":"` + r.url + `/secret-path"}`)
	s.close(c, "")
	waits := []time.Duration{5 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 14 * time.Hour, 20 * time.Hour, day}
	for i, wait := range waits {
		until := s.awaitAttempts(c, i+1).NextAttemptAt.Sub(s.clock.Now())
		if until < wait || until > wait+wait/10 {
			t.Fatalf("retry %d comes after %s, want %s", i+1, until, wait)
		}
		equal(t, *s.status(c).Webhook, wire.Webhook{State: "retrying", LastError: "the receiver answered 500 Internal Server Error"})
		s.clock.Advance(until)
	}
	delivery := s.awaitAttempts(c, len(waits)+1)
	equal(t, delivery.State+" "+s.status(c).Webhook.State, "failed failed")
	lacks(t, string(wire.Encode(delivery))+s.log.String(), "private words")
	lacks(t, s.log.String(), "secret-path")

	r.status.Store(200)
	s.as(s.newKey("other", wire.KeyInput{})).api("POST", "/v1/deliveries/"+delivery.ID+"/retry", "").fails(fault.NotFound)
	s.api("POST", "/v1/deliveries/"+delivery.ID+"/retry", "").is(200)
	equal(t, s.awaitAttempts(c, len(waits)+2).State, "delivered")
	first, last := r.got()[0], r.got()[len(waits)+1]
	equal(t, last.header.Get("Webhook-Id")+last.body, delivery.ID+first.body)
	equal(t, last.header.Get("Webhook-Timestamp"), fmt.Sprint(s.clock.Now().Unix()))
}

func TestARetryingDeliveryIsNotListedAsQueued(t *testing.T) {
	s, unreachable := start(t), newReceiver(t)
	c := s.create(`{"title":"a","webhookUrl":"` + unreachable.url + `"}`)
	s.close(c, "")
	s.awaitAttempts(c, 1)
	listed := func(state wire.DeliveryState) []wire.Delivery {
		return decode[wire.Deliveries](s.api("GET", "/v1/requests/"+c.RequestID+"/deliveries?state="+string(state), "").is(200)).Deliveries
	}
	equal(t, len(listed(wire.DeliveryRetrying)), 1)
	equal(t, len(listed(wire.DeliveryQueued)), 0)
}

func TestPrivateAddressesAreRefusedWhenDialling(t *testing.T) {
	s, r := start(t), newReceiver(t)
	for _, target := range []string{r.url, strings.Replace(r.url, "http://127.0.0.1", "https://localhost", 1)} {
		c := s.create(`{"title":"a","webhookUrl":"` + target + `"}`)
		contains(t, c.Warnings[0], "webhooks.allow_cidrs")
		s.close(c, "")
		equal(t, s.awaitAttempts(c, 1).State, "retrying")
		contains(t, s.status(c).Webhook.LastError, "webhooks.allow_cidrs")
	}
	equal(t, len(r.got()), 0)
}

func TestRotation(t *testing.T) {
	s, r := start(t, allowLoopback), newReceiver(t)
	old := s.as(s.newKey("hooked", wire.KeyInput{WebhookURL: &r.url}))
	named, open := old.create(`{"title":"a"}`), old.create(`{"title":"a","audience":{"kind":"open"}}`)
	signers := func(link string, secrets ...string) (valid []bool) {
		n := len(r.got())
		s.answer(link, hello).is(201)
		for _, secret := range secrets {
			valid = append(valid, signedWith(secret, s.awaitPosts(r, n+1)[n]))
		}
		return valid
	}

	rotated := s.as(must(s.Keys.Rotate(t.Context(), operator, "hooked", false))(t))
	equal(t, rotated.key.ID, old.key.ID)
	old.api("GET", "/v1/requests", "").fails(fault.Unauthorized)
	equal(t, fmt.Sprint(signers(open.URL, old.key.WebhookSecret, rotated.key.WebhookSecret)), "[true true]")
	s.clock.Advance(day)
	equal(t, fmt.Sprint(signers(open.URL, old.key.WebhookSecret, rotated.key.WebhookSecret)), "[false true]")

	safe := s.as(must(s.Keys.Rotate(t.Context(), operator, "hooked", true))(t))
	s.visit(open.URL).is(404)
	s.visit(named.Links[0].URL).is(404)
	s.visit(safe.status(named).Pending[0].URL).is(200)
	equal(t, fmt.Sprint(signers(safe.status(open).URL, rotated.key.WebhookSecret, safe.key.WebhookSecret)), "[false true]")
}
