package app_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
	"sayso/store/postgrestest"
)

// twoBatches is just more people than one write takes on.
const twoBatches = lifecycle.PeoplePerWrite + 10

func toMany(n int, members string) string {
	return `{"title":"a","audience":{"recipients":` + crowd(n, "Zqperson") + `}` + members + `}`
}

func countRows(t testing.TB, db rawDB, from string) (n int) {
	t.Helper()
	must(0, db.QueryRowContext(t.Context(), "SELECT count(*) FROM "+from).Scan(&n))(t)
	return n
}

// watchedContext lets a test act between a call's writes, since the store waits on it before each and after each batch.
type watchedContext struct {
	context.Context
	look func()
}

func (c watchedContext) Done() <-chan struct{} {
	c.look()
	return c.Context.Done()
}

// createWatched creates a request, and calls look between its writes.
func (s *site) createWatched(ctx context.Context, body string, look func()) (wire.Created, error) {
	s.t.Helper()
	var in wire.CreateInput
	must(0, wire.Decode([]byte(body), &in))(s.t)
	var principal identity.Principal
	stored := s.openStore()
	must(0, stored.Read(ctx, func(tx *store.Tx) (err error) {
		principal, _, err = identity.ByKey(tx, s.key.Key)
		return err
	}))(s.t)
	must(0, stored.Close())(s.t)
	return s.Ask.Create(watchedContext{ctx, look}, principal, in)
}

// createInterrupted creates a request, and does something else once the first batch of its people is stored.
func (s *site) createInterrupted(ctx context.Context, body string, meanwhile func()) (wire.Created, error) {
	s.t.Helper()
	db, interrupted := s.anotherProcess(), false
	before := countRows(s.t, db, "recipients")
	created, err := s.createWatched(ctx, body, func() {
		if !interrupted && countRows(s.t, db, "recipients") > before {
			interrupted = true
			equal(s.t, countRows(s.t, db, "recipients"), before+lifecycle.PeoplePerWrite)
			meanwhile()
		}
	})
	equal(s.t, interrupted, true)
	return created, err
}

func (s *site) listed() []wire.Overview {
	s.t.Helper()
	return must(s.Search.List(s.t.Context(), operator, wire.ListInput{}))(s.t).Requests
}

func TestALargeRequestThatIsCutShortLeavesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		cut  func(*site, context.CancelFunc)
		want string
	}{
		"cancelled": {func(_ *site, cancel context.CancelFunc) { cancel() }, "canceled"},
		"revoked":   {func(s *site, _ context.CancelFunc) { must(s.Keys.Revoke(s.t.Context(), operator, "bot"))(s.t) }, "key"},
		"tightened": {func(s *site, _ context.CancelFunc) { s.tighten(allow("p0@example.com")) }, "may ask only"},
		"a write fails": {func(s *site, _ context.CancelFunc) {
			s.anotherProcess().refuse("broken", "INSERT ON recipients", "TRUE")
		}, "broken"},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := startWithMail(t)
			db := s.anotherProcess()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			_, err := s.createInterrupted(ctx, toMany(twoBatches, `,"sendEmail":true`), func() {
				equal(t, len(s.listed()), 0)
				c.cut(s, cancel)
			})
			contains(t, fmt.Sprint(err), c.want)
			equal(t, len(s.listed()), 0)
			equal(t, countRows(t, db, db.either("sqlite_sequence", "last_seqs")+" WHERE name IN ('jobs', 'events') AND seq > 0"), 0)
			s.forgets("zqperson")
			equal(t, countRows(t, db, "requests"), 0)
		})
	}
}

func TestACallerWhoGivesUpTooLateLearnsThatTheRequestStands(t *testing.T) {
	s := start(t)
	db := s.anotherProcess()
	// The sweep must not finish first, or the call would have no write left to give up at.
	db.refuse("stuck", "DELETE ON stagings", "TRUE")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	created := must(s.createWatched(ctx, toMany(twoBatches, ""), func() {
		if countRows(t, db, "requests WHERE NOT preview") > 0 {
			cancel()
		}
	}))(t)
	equal(t, ctx.Err(), context.Canceled)
	equal(t, created.RequestID, s.listed()[0].RequestID)
}

// snapshot returns a data directory with the site's rows as they are now.
func (s *site) snapshot() string {
	s.t.Helper()
	if s.config.SharesDatabase() {
		file, url := s.t.TempDir(), postgrestest.EmptyDatabase(s.t)
		must(0, store.CopyToFile(s.t.Context(), s.config.DatabaseURL.Text, file))(s.t)
		must(0, store.CopyFromFile(s.t.Context(), file, url))(s.t)
		return s.dirWithItsSecret(url)
	}
	dir := s.dirWithItsSecret("")
	must(s.anotherProcess().ExecContext(s.t.Context(), `VACUUM INTO ?`, filepath.Join(dir, store.FileName)))(s.t)
	return dir
}

func TestWhatACrashLeavesOfALargeRequestIsSweptAndCanBeSentAgain(t *testing.T) {
	s := start(t)
	body := toMany(twoBatches, `,"idempotencyKey":"once"`)
	var crashed string
	must(s.createInterrupted(t.Context(), body, func() { crashed = s.snapshot() }))(t)

	after := serveOn(t, crashed).as(s.key)
	equal(t, len(after.listed()), 0)
	equal(t, len(after.create(body).Links), twoBatches)
	after.clock.Advance(5 * time.Minute)
	after.sweep()
	equal(t, countRows(t, after.anotherProcess(), "recipients"), twoBatches)
}

func TestARepeatThatArrivesMeanwhileGivesTheOneRequest(t *testing.T) {
	s := start(t, withMetrics)
	body := toMany(twoBatches, `,"idempotencyKey":"once","attachments":[{"name":"a.txt","text":"a"}]`)
	var second wire.Created
	first := must(s.createInterrupted(t.Context(), body, func() {
		s.scrape()
		second = s.create(body)
	}))(t)
	equal(t, first.RequestID, second.RequestID)
	equal(t, string(wire.Encode(first.Links)), string(wire.Encode(second.Links)))
	equal(t, len(s.listed()), 1)
	equal(t, len(s.status(first).Attachments), 1)
	s.api("POST", "/v1/requests", toMany(twoBatches+1, `,"idempotencyKey":"once"`)).fails(fault.IdempotencyConflict)
	s.sweep()
	equal(t, countRows(t, s.anotherProcess(), "recipients"), twoBatches)

	must(s.createInterrupted(t.Context(), toMany(twoBatches, ""), func() { s.scrape() }))(t)
	equal(t, s.scrape().of(`sayso_requests_created_total{mode="form"}`), 2)
}

func TestEveryoneIsInvitedOnceThoughInvitingIsCutShort(t *testing.T) {
	s, server := startWithMail(t)
	db := s.anotherProcess()
	db.refuse("broken", "INSERT ON jobs", fmt.Sprint("new.subject_seq = ", twoBatches-5))
	c := s.create(toMany(twoBatches, `,"sendEmail":true`))
	db.refuse("stuck", "UPDATE ON stagings", "TRUE")
	allSent := func() bool { return countRows(t, db, "jobs WHERE purpose = 'invitation' AND state = 'waiting'") == 0 }
	contains(t, strings.Join(c.Warnings, " "), "still queueing")
	contains(t, strings.Join(s.status(c).Warnings, " "), "still queueing")
	last := c.Links[twoBatches-1]
	equal(t, last.Email, wire.EmailQueued)
	contains(t, c.Next, "Sayso sends each person their link")
	reminded := s.api("POST", "/v1/requests/"+c.RequestID+"/remind", `{"recipientIds":["`+last.RecipientID+`"]}`)
	contains(t, reminded.is(200).body, "their invitation is still on its way")
	changed := decode[wire.Status](s.update(c, `{"addRecipients":[{"email":"kim@example.com"}],"reissue":[{"recipientId":"`+last.RecipientID+`"}]}`).is(200))
	s.eventually("the mail so far", allSent)
	s.stop()

	db.relent("broken")
	db.relent("stuck")
	s.serve()
	s.eventually("every invitation", func() bool { return countRows(t, db, "stagings") == 0 && allSent() })
	for _, link := range slices.Concat(c.Links[:twoBatches-1], changed.Links) {
		equal(t, len(server.To(link.Address)), 1)
		equal(t, server.To(link.Address)[0].Link(), link.URL)
	}
	status := s.status(c)
	equal(t, len(status.Warnings), 0)
	equal(t, slices.ContainsFunc(status.Pending, func(p wire.Pending) bool { return len(p.RemindersDue) != 1 }), false)
}

func TestALargeRevisionCarriesTheAnswersThatComeMeanwhile(t *testing.T) {
	s := start(t)
	first := s.create(toMany(twoBatches, ""))
	answer := func(i int) { s.answer(first.Links[i].URL, fmt.Sprintf(`{"data":{"answer":"of %d"}}`, i)).is(201) }
	answer(0)
	second := must(s.createInterrupted(t.Context(), revision(first, `"title":"b"`), func() {
		equal(t, s.onward(first.Links[2].URL), "")
		answer(1)
		answer(twoBatches - 1)
	}))(t)
	for _, i := range []int{0, 1, twoBatches - 1} {
		contains(t, s.visit(second.Links[i].URL).is(200).body, fmt.Sprintf("of %d<", i))
	}
	equal(t, s.onward(first.Links[2].URL), second.Links[2].URL)
	equal(t, s.status(first).RevisedBy+s.status(second).Revises, second.RequestID+first.RequestID)
}

func TestOnlyAFormsListTakesABodyPastOneMegabyte(t *testing.T) {
	s := start(t)
	list := func(n, bytes int) string {
		entry := `{"prefill":{"answer":"` + strings.Repeat("a", bytes) + `"}}`
		return `{"title":"a","audience":{"recipients":[` + strings.Repeat(entry+",", n-1) + entry + `]}`
	}
	equal(t, len(s.create(list(24, 50_000)+`}`).Links), 24)
	equal(t, len(s.agent().create(list(48, 50_000)+`}`).Links), 48)
	for _, body := range []string{
		list(101, 50_000) + `}`,
		list(1, 1_000_000) + `}`,
		list(24, 50_000) + `,"mode":"approval"}`,
		list(24, 50_000) + `,"metadata":{"a":"` + strings.Repeat("a", 1_000_000) + `"}}`,
	} {
		contains(t, s.api("POST", "/v1/requests", body).fails(fault.TooLarge).Detail, "up to 5 MB")
	}
}
