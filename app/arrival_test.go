package app_test

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/receipt"
	"sayso/app/wire"
	"sayso/store"
)

// holdWriter keeps every write of the site waiting until release.
func (s *site) holdWriter() (release func()) {
	held, released := make(chan struct{}), make(chan struct{})
	done := background(func() error {
		return s.Core().Write(s.t.Context(), func(*store.Tx) error {
			close(held)
			select {
			case <-released:
			case <-s.t.Context().Done():
			}
			return nil
		})
	})
	<-held
	return func() {
		close(released)
		must(0, done())(s.t)
	}
}

func (s *site) row(c wire.Created) store.Request {
	return must(s.Operator.Inspect(s.t.Context(), operator, c.RequestID, ""))(s.t).Request
}

// whileHeldUp sends something, and lets a time pass and others call before the writer gets to it.
func (s *site) whileHeldUp(c wire.Created, wait time.Duration, send func() reply, others ...func() reply) (replies []reply) {
	seq, release := s.row(c).Seq, s.holdWriter()
	calls := []func() reply{background(send)}
	s.eventually("its arrival", func() bool { return s.Core().EarliestArrival(seq) != nil })
	s.clock.Advance(wait)
	for _, other := range others {
		calls = append(calls, background(other))
	}
	release()
	for _, call := range calls {
		replies = append(replies, call())
	}
	return replies
}

func (s *site) eventTimes() (list []string) {
	for _, e := range s.events() {
		list = append(list, string(e.Type)+" "+e.Timestamp.Format(time.TimeOnly))
	}
	return list
}

func TestADecisionCountsByWhenItArrived(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","expiresIn":60,"approval":{}}`)
	link := c.Links[0].URL
	s.clock.Advance(59 * time.Second)
	arrived := s.clock.Now()
	replies := s.whileHeldUp(c, 34*time.Second,
		func() reply { return s.answer(link, approve) },
		func() reply { return s.api("GET", "/v1/requests/"+c.RequestID+"/status", "") },
		func() reply { return s.api("GET", "/v1/requests", "") },
		func() reply { return s.visit(link) },
		func() reply { return s.answer(link, decline) },
	)
	equal(t, decode[wire.Sent](replies[0].is(201)).SubmittedAt, arrived)
	equal(t, decode[wire.Status](replies[1]).Verdict, wire.VerdictApproved)
	equal(t, decode[wire.List](replies[2]).Requests[0].Verdict, wire.VerdictApproved)
	replies[3].is(200)
	replies[4].fails(fault.AlreadyAnswered)

	status := s.status(c, "receipt=true")
	claims := must(receipt.Verify(status.Receipt, receipt.Demands{Now: s.clock.Now(), MaxAge: day, AllowUnverified: true, JWKS: []byte(s.visit("/.well-known/jwks.json").body)}))(t)
	equal(t, s.row(c).EndedAt, arrived)
	equal(t, claims.IssuedAt, arrived.Unix())
	equal(t, claims.Decisions[0].SubmittedAt, arrived)
	equal(t, fmt.Sprint(s.eventTimes()), "[response.submitted 12:00:59 request.completed 12:00:59]")
}

func TestAnAnswerInTimeComesBeforeTheExpiryThatFollowsIt(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","expiresIn":60,"audience":{"kind":"open"}}`)
	answer := func() reply { return s.answer(c.URL, hello) }
	replies := s.whileHeldUp(c, time.Minute, answer, answer)
	replies[0].is(201)
	replies[1].fails(fault.Expired)
	status := s.status(c)
	equal(t, fmt.Sprint(status.Status, len(status.Responses), s.row(c).EndedAt.Equal(c.ExpiresAt)), "expired1 true")
	equal(t, fmt.Sprint(s.eventTimes()), "[response.submitted 12:00:00 request.expired 12:01:00]")
}

func TestACodeCountsByWhenItArrived(t *testing.T) {
	s, server, c, link := verified(t)
	id, code := s.hold(server, approver, link, approve)
	s.clock.Advance(10*time.Minute - time.Millisecond)
	arrived := s.clock.Now()
	entered := s.whileHeldUp(c, time.Minute, func() reply { return s.enter(link, id, code) })[0]
	equal(t, decode[wire.Sent](entered.is(201)).SubmittedAt, arrived)
	equal(t, s.status(c).Verdict, wire.VerdictApproved)
}

func TestAWaitForTheWriterTakesNothingFromANewCode(t *testing.T) {
	s, _, c, link := verified(t)
	held := s.whileHeldUp(c, time.Minute, func() reply { return s.answer(link, approve) })[0]
	equal(t, decode[wire.Confirmation](held.is(202)).ExpiresAt, s.clock.Now().Add(10*time.Minute))
}

func TestNothingExpiresARequestOverAnAnswerThatIsBeingValidated(t *testing.T) {
	s := start(t)
	const body = `{"title":"a","expiresIn":60,"idempotencyKey":"k","approval":{"policy":"any"},"audience":{"recipients":[{"email":"` + kim + `"},{}]}}`
	c := s.create(body)
	arrival := s.Core().Arrive(s.row(c).Seq)
	s.clock.Advance(time.Hour)
	status := background(func() wire.Status { return s.status(c) })

	must(s.Retention.ErasePerson(t.Context(), operator, kim))(t)
	must(s.Keys.Update(t.Context(), operator, "bot", wire.KeyInput{NoOpenLinks: new(true)}))(t)
	equal(t, s.create(body).Status, wire.StatusPending)
	lacks(t, s.update(c, `{"expiresIn":60}`).fails(fault.Conflict).Detail, "expired")
	equal(t, len(s.events()), 0)

	arrival.Done()
	equal(t, status().Verdict, wire.VerdictExpired)
}

func TestAnAnswerThatIsOvertakenTakesTheTimeOfTheOneBefore(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","audience":{"kind":"open"}}`)
	slow := s.Core().Arrive(s.row(c).Seq)
	defer slow.Done()
	s.clock.Advance(time.Second)
	quick := decode[wire.Sent](s.answer(c.URL, hello).is(201))
	equal(t, slow.Stamp(), quick.SubmittedAt)
}

func TestAnExpiryThatAnotherProcessRecordedFirstHolds(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","expiresIn":60}`)
	link := must(s.Ask.Link(t.Context(), path.Base(c.Links[0].URL)))(t)
	s.stop()
	late, other := s.open(), s.open()
	defer late.Close()
	defer other.Close()

	s.clock.Advance(time.Minute)
	status := must(other.Presenter().Status(t.Context(), operator, wire.StatusInput{Target: wire.Target{RequestID: c.RequestID}}))(t)
	equal(t, status.Status, wire.StatusExpired)
	s.clock.Advance(-time.Second) // so that it has arrived in time
	_, err := late.Ask.Submit(t.Context(), link, ask.Submission{Decision: wire.DecisionDeclined})
	equal(t, fault.From(err).Code, fault.Expired)
}

func TestAPostThatIsBegunInTimeAndFinishedLateIsLate(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","expiresIn":60,"approval":{}}`)
	link := must(url.Parse(c.Links[0].URL))(t)
	conn := must(net.Dial("tcp", link.Host))(t)
	defer conn.Close()
	replies := bufio.NewReader(conn)
	status := func() int {
		response, err := http.ReadResponse(replies, nil)
		must(0, err)(t)
		defer response.Body.Close()
		return response.StatusCode
	}
	must(fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n",
		link.Path, link.Host, len(approve)))(t)
	equal(t, status(), 100) // the link has been found open
	s.clock.Advance(time.Minute)
	must(fmt.Fprint(conn, approve))(t)
	equal(t, status(), 410)
	equal(t, s.status(c).Verdict, wire.VerdictExpired)
}

func TestAnAgentInAnotherProcessDoesNotExpireAnApprovalOverItsDecision(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","approval":{},"expiresIn":"1h"}`)
	// To the agent the time is up, and the server is about to record a decision that came before that.
	agent := s.open()
	defer agent.Close()
	agent.Core().Clock = clockwork.NewFakeClockAt(s.clock.Now().Add(time.Hour))
	anotherServes, decided := agent.Core().AnotherServes, func() reply { return reply{} }
	agent.Core().AnotherServes = func(ctx context.Context) (bool, error) {
		decided = background(func() reply { return s.answer(c.Links[0].URL, `{"decision":"approved"}`) })
		return anotherServes(ctx)
	}
	told := must(agent.Presenter().Status(t.Context(), operator, wire.StatusInput{Target: wire.Target{RequestID: c.RequestID}}))(t)
	equal(t, told.Verdict, "approved")
	decided().is(201)
}
