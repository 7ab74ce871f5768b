package app_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/fault"
	"sayso/app/wire"
)

const openToAll = `{"title":"a","audience":{"kind":"open","maxSubmissions":1000}}`

// restoreFrom loses the site's data, and serves a backup in its place a minute later. It returns what restore printed.
func (s *site) restoreFrom(file string, flags ...string) string {
	s.t.Helper()
	s.stop()
	s.clock.Advance(time.Minute)
	return s.restoreAt(s.clock, file, flags...)
}

// restoreAt is restoreFrom by a command with a clock of its own.
func (s *site) restoreAt(clock clockwork.Clock, file string, flags ...string) string {
	s.t.Helper()
	s.stop()
	s.moveToEmpty()
	sh := s.shell()
	sh.clock = clock
	printed := sh.prints(append([]string{"restore", file}, flags...)...)
	s.serve()
	return printed
}

// follower is an agent that keeps its cursors, of one request's responses and of its key's events.
type follower struct {
	s                 *site
	c                 wire.Created
	responses, events string
}

func (f *follower) say(words string) {
	f.s.t.Helper()
	for word := range strings.FieldsSeq(words) {
		f.s.answer(f.c.URL, fmt.Sprintf(`{"data":{"answer":%q}}`, word)).is(201)
	}
}

func (f *follower) hears(want string) wire.Status {
	f.s.t.Helper()
	wordOf := func(r wire.Response) string { return tree(f.s.t, []byte(r.Data)).Get("answer").Str() }
	var fromResponses, fromEvents []string
	status := f.s.status(f.c, "cursor="+f.responses)
	for _, r := range status.Responses {
		fromResponses = append(fromResponses, wordOf(r))
	}
	events := decode[wire.Events](f.s.api("GET", "/v1/events?cursor="+f.events, "").is(200))
	for _, e := range events.Events {
		fromEvents = append(fromEvents, wordOf(*e.Data.Response))
	}
	equal(f.s.t, strings.Join(fromResponses, " "), want)
	equal(f.s.t, strings.Join(fromEvents, " "), want)
	f.responses, f.events = status.Cursor, events.Cursor
	return status
}

func TestCursorsSkipNothingAndRepeatNothingAfterRestores(t *testing.T) {
	s := start(t)
	f := &follower{s: s, c: s.create(openToAll)}
	f.say("a")
	f.hears("a")
	behind := *f
	f.say("b")
	first := s.backUp()
	f.say("lost lost")
	f.hears("b lost lost")
	asleep := *f

	s.restoreFrom(first)
	f.say("c d e")
	contains(t, f.hears("c d e").Warnings[0], "numbered above 2")
	equal(t, len(f.hears("").Warnings), 0)
	equal(t, len(behind.hears("b c d e").Warnings), 0)

	s.restoreFrom(first) // the same again
	f.hears("")
	f.say("f")
	f.hears("f")
	ofRestored := s.backUp()
	f.say("lost lost")
	f.hears("lost lost")

	s.restoreFrom(ofRestored)
	f.say("g")
	f.hears("g")
	asleep.hears("f g")

	s.restoreFrom(first) // and back past both
	f.say("h i j k l")
	f.hears("h i j k l")
}

func TestCursorsSkipNothingWhenTheWrongBackupWasRestoredFirst(t *testing.T) {
	s := start(t)
	f := &follower{s: s, c: s.create(openToAll)}
	f.say("a b")
	f.hears("a b")
	older := s.backUp()
	f.say("c d")
	newer := s.backUp()

	s.restoreFrom(older)
	f.say("lost")
	f.hears("lost")
	twiceRemoved := *f
	s.restoreFrom(s.backUp())
	f.say("lost")
	twiceRemoved.hears("lost")

	s.restoreFrom(newer)
	contains(t, f.hears("c d").Warnings[0], "numbered above 2")
	twiceRemoved.hears("c d")
}

func TestCursorsHoldThroughRestoresWithAWrongClock(t *testing.T) {
	s := start(t)
	f := &follower{s: s, c: s.create(openToAll)}
	file := s.backUp()
	s.restoreAt(clockwork.NewFakeClockAt(s.clock.Now().Add(time.Hour)), file)
	f.say("a b")
	f.hears("a b")
	ofRestored := s.backUp()
	f.say("lost")
	f.hears("lost")

	s.restoreFrom(ofRestored) // the clock is behind its data
	f.say("c d")
	f.hears("c d")
	s.restoreFrom(file) // and behind the cursors
	f.say("e f g h i")
	f.hears("e f g h i")
}

func TestWaitsAndTasksWithALostCursorEndAtTheNextAnswer(t *testing.T) {
	s := start(t)
	f := &follower{s: s, c: s.create(openToAll)}
	stored := s.beginTask(f.c, "")
	file := s.backUp()
	f.say("lost lost")
	f.hears("lost lost")
	s.restoreFrom(file)

	begun := s.beginTask(f.c, fmt.Sprintf(`,"cursor":%q`, f.responses))
	equal(t, s.task("get", begun).Result.Status, "working")
	waiting := background(func() wire.Status { return s.status(f.c, "wait=50", "cursor="+f.responses) })
	s.waiters(1)
	f.say("new")
	equal(t, len(waiting().Responses), 1)
	for _, id := range []string{stored, begun} {
		equal(t, len(s.task("get", id).Result.Result.Status.Responses), 1)
	}
}

func TestAResultCutToSizeAfterARestoreGoesOnWhereItEnded(t *testing.T) {
	s := start(t)
	f := &follower{s: s, c: s.create(openToAll)}
	s.restoreFrom(s.backUp())
	f.say(strings.Repeat(strings.Repeat("x", 4000)+" ", 20))
	a := s.agent()
	page := a.status(f.c, "")
	equal(t, page.More, true)
	equal(t, a.status(f.c, `"cursor":%q`, page.Cursor).Responses[0].ResponseID, s.status(f.c).Responses[len(page.Responses)].ResponseID)
}

func TestNothingThatWasGivenOutAfterABackupIsGivenOutAgain(t *testing.T) {
	s := start(t)
	named, open := s.create(`{"title":"a"}`), s.create(openToAll)
	other := s.newKey("other", wire.KeyInput{})
	ofOther := s.as(other).create(openToAll)
	file := s.backUp()
	given := map[string]bool{}
	for range 3 {
		reissued := decode[wire.Status](s.update(named, fmt.Sprintf(`{"reissue":[{"recipientId":%q}]}`, named.Links[0].RecipientID)).is(200))
		s.update(open, `{"title":"reworded"}`).is(200)
		rotated := must(s.Keys.Rotate(t.Context(), operator, "other", false))(t)
		leaked := must(s.Keys.Rotate(t.Context(), operator, "other", true))(t)
		for _, value := range []string{
			reissued.Links[0].URL, rotated.WebhookSecret, leaked.WebhookSecret, s.as(leaked).status(ofOther).URL,
			fmt.Sprint("revision ", s.revisionOf(open.URL)),
			fmt.Sprint("audit entry ", must(s.Operator.Audit(t.Context(), operator, wire.AuditInput{}))(t).Entries[0].ID),
		} {
			if given[value] {
				t.Errorf("%s is given out again", value)
			}
			given[value] = true
		}
		s.restoreFrom(file)
		s.visit(reissued.Links[0].URL).is(404)
		s.visit(named.Links[0].URL).is(200)
		equal(t, s.as(other).status(ofOther).URL, ofOther.URL)
	}
}

func (s *site) revisionOf(link string) int {
	return decode[wire.Page](s.send("GET", link, "", "Accept", "application/json").is(200)).Revision
}

func TestAPageOfALostRevisionIsOutOfDate(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"Pay 10","approval":{}}`)
	file := s.backUp()
	s.update(c, `{"title":"Pay 20"}`).is(200)
	seen := s.revisionOf(c.Links[0].URL)
	s.restoreFrom(file, "--keep-approvals")
	kept := s.visit(c.Links[0].URL).page().Pick("Approve").Submit()
	s.update(c, `{"title":"Pay 30"}`).is(200)
	s.update(c, `{"title":"Pay 1000"}`).is(200)
	s.answer(c.Links[0].URL, fmt.Sprintf(`{"decision":"approved","revision":%d}`, seen)).is(409)
	s.post(c.Links[0].URL, kept).is(409).says("Pay 10 ", "Pay 1000")
}

func TestARotationAfterARestoreOverlapsWithTheRestoredSecret(t *testing.T) {
	s, hooks := start(t, allowLoopback), newReceiver(t)
	c := s.create(fmt.Sprintf(`{"title":"a","webhookUrl":%q}`, hooks.url))
	s.restoreFrom(s.backUp())
	rotated := must(s.Keys.Rotate(t.Context(), operator, "bot", false))(t)
	s.answer(c.Links[0].URL, hello).is(201)
	post := s.awaitPosts(hooks, 2)[0]
	equal(t, signedWith(s.key.WebhookSecret, post), true)
	equal(t, signedWith(rotated.WebhookSecret, post), true)
}

func TestAnOptOutLinkOfALostKeyStopsNoOthersMail(t *testing.T) {
	s, server := startWithMail(t)
	file := s.backUp()
	s.as(s.newKey("lost", wire.KeyInput{})).create(`{"title":"a","sendEmail":true,` + onlyKim + `}`)
	link := regexp.MustCompile(`/opt-out/\w+`).FindString(server.To(kim)[0].Text)
	post := s.visit(link).is(200).page().Submit()
	s.restoreFrom(file)
	s.newKey("new", wire.KeyInput{})
	s.visit(link).is(404)
	s.post(link, post).is(404)
}

func TestARestoreClosesOpenApprovalsAndSaysSo(t *testing.T) {
	s, server := startWithMail(t, allowLoopback)
	hooks, owner := newReceiver(t), "owner@example.com"
	must(s.Keys.Update(t.Context(), operator, "bot", wire.KeyInput{Owner: &owner}))(t)
	declined := s.create(fmt.Sprintf(`{"title":"a","approval":{},"notifyEmail":"complete","webhookUrl":%q}`, hooks.url))
	half := s.create(`{"title":"a","approval":{"policy":"all"},"audience":{"recipients":[{"name":"Ann"},{"name":"Bo"}]}}`)
	brief, decided, form := s.create(`{"title":"a","approval":{},"expiresIn":"1h"}`), s.create(`{"title":"a","approval":{}}`), s.create(`{"title":"a"}`)
	s.answer(half.Links[0].URL, approve).is(201)
	s.answer(decided.Links[0].URL, approve).is(201)
	s.newKey("gone", wire.KeyInput{})
	s.shell().prints("keys", "revoke", "gone")
	file := s.backUp()
	s.answer(declined.Links[0].URL, `{"decision":"declined"}`).is(201)
	s.pass(2*time.Hour, declined)

	printed := s.restoreFrom(file)
	for _, text := range []string{"decided since: 3.", "cannot know what was done after 2027-03-01", "Keys revoked", "In force now: bot.", "People erased"} {
		contains(t, printed, text)
	}
	for _, c := range []wire.Created{declined, half, brief} {
		link := c.Links[len(c.Links)-1].URL
		contains(t, s.answer(link, approve).fails(fault.Closed).Detail, "may have been lost")
		s.visit(link).says("restored from a backup", "may have been lost")
		status := s.status(c)
		equal(t, status.Verdict, wire.VerdictClosed)
		contains(t, status.Warnings[0], "restored from a backup")
		contains(t, status.Next, "any earlier outcome is unknown")
	}
	s.visit(half.Links[0].URL).says("any earlier outcome is unknown")
	equal(t, s.status(decided).Verdict, wire.VerdictApproved)
	s.answer(form.Links[0].URL, hello).is(201)

	post := s.awaitPosts(hooks, 3)[2]
	equal(t, decode[wire.Event](post).Type, wire.EventClosed)
	equal(t, signedWith(s.key.WebhookSecret, post), true)
	s.pass(0, declined)
	contains(t, server.To(owner)[1].Subject(), "closed after a restore")
	var actions []string
	for _, e := range must(s.Operator.Audit(t.Context(), operator, wire.AuditInput{}))(t).Entries {
		if e.Target == declined.RequestID && strings.Contains(e.Cause, "restored") {
			actions = append(actions, e.Action)
		}
	}
	equal(t, strings.Join(actions, ", "), "requests close, approval verdict")
}

func TestOnlyAPlannedMoveKeepsSignIns(t *testing.T) {
	s := start(t)
	c, client := s.create(`{"title":"a","approval":{}}`), s.oauthClient()
	admin, unspent, tokens := s.console(), s.adminLink(), client.signIn()
	file := s.backUp()

	contains(t, s.restoreFrom(file, "--keep-approvals"), "were kept")
	s.answer(c.Links[0].URL, approve).is(201)
	admin.get("/").is(200)
	s.spend(unspent)
	s.ping(tokens.AccessToken).is(200)
	client.refresh(tokens.RefreshToken).is(200)

	s.restoreFrom(file)
	admin.get("/").wantsSignIn()
	equal(t, len(s.post(unspent, nil).header.Values("Set-Cookie")), 0)
	s.ping(tokens.AccessToken).is(401)
	client.refresh(tokens.RefreshToken).refused(400, "invalid_grant")
	s.ping(client.signIn().AccessToken).is(200)
}
