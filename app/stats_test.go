package app_test

import (
	"fmt"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
)

// stats returns them once so many calls have been counted.
func (s *site) stats(calls int) (stats wire.Stats) {
	s.t.Helper()
	s.eventually("the counts", func() bool {
		stats = must(s.Usage.Stats(s.t.Context(), operator, wire.StatsInput{Period: wire.Duration(100 * day)}))(s.t)
		return len(stats.Clients) > 0 && stats.Clients[0].Calls == calls
	})
	return stats
}

func TestStatsCountCallsErrorsAndSizes(t *testing.T) {
	s := start(t)
	a := s.agent()
	a.call("createRequest", `{"titel":"a"}`).is(422)
	created := a.call("createRequest", `{"title":"Secret plans"}`)
	c := decode[wire.Created](created)
	a.status(c, "")
	s.answer(c.Links[0].URL, hello).is(201)
	s.stats(3)
	a.status(c, "")
	s.stats(4)
	a.status(c, "")
	stats := s.stats(5)
	equal(t, stats.Clients[0], wire.ClientUse{Client: "test", Calls: 5, Finished: 1, CallsPerRequest: 3})
	use := stats.Tools[0]
	equal(t, fmt.Sprint(use.Tool, use.Calls, use.Errors, use.MaxBytes), fmt.Sprint("createRequest2 [{unknown_field 1}] ", len(created.body)))
	lacks(t, string(wire.Encode(stats)), "Secret")
}

func TestFeedbackReachesTheOperatorAndIsNotKeptForGood(t *testing.T) {
	s := start(t)
	a := s.agent()
	a.call("sendFeedback", `{"message":" "}`).fails(fault.InvalidRequest, "/message")
	a.call("sendFeedback", `{"message":"Kim@example.com never got it."}`).is(200)
	a.call("sendFeedback", `{"message":"Paging was clear.","tool":"getStatus"}`).is(200)
	must(s.Retention.ErasePerson(t.Context(), operator, kim))(t)
	feedback := s.stats(3).Feedback
	equal(t, len(feedback), 1)
	equal(t, feedback[0], wire.Feedback{At: s.clock.Now(), Key: "bot", Client: "test", Tool: "getStatus", Message: "Paging was clear."})
}

func TestWhatAnAdminChangesIsAuditedAndWhatAKeyChangesIsNot(t *testing.T) {
	s := start(t)
	ctx, c := t.Context(), s.create(`{"title":"a","audience":{"recipients":[{"email":"kim@example.com"}]}}`)
	target := wire.Target{RequestID: c.RequestID}
	s.update(c, `{"title":"b"}`).is(200)
	must(s.Ask.Update(ctx, operator, wire.UpdateInput{Target: target, ExpiresIn: wire.Expiry{After: wire.Duration(day)}}))(t)
	must(s.Notify.Remind(ctx, operator, wire.RemindInput{Target: target}))(t)
	must(s.Ask.Close(ctx, operator, wire.CloseInput{Target: target}))(t)
	must(s.Retention.ErasePerson(ctx, operator, kim))(t)
	must(s.Ask.Close(ctx, operator, wire.CloseInput{Target: target, Erase: true}))(t)
	must(s.Keys.Update(ctx, operator, "bot", wire.KeyInput{NoOpenLinks: new(true)}))(t)
	must(s.Keys.Rotate(ctx, operator, "bot", true))(t)
	must(s.Keys.Revoke(ctx, operator, "bot"))(t)
	_, err := s.Keys.Rotate(ctx, operator, "bot", false)
	equal(t, fault.Is(err, fault.Conflict), true)
	var log string
	for _, e := range must(s.Operator.Audit(ctx, operator, wire.AuditInput{}))(t).Entries {
		equal(t, e.Actor, "a test (command)")
		log = e.Action + " " + e.Target + "; " + log
	}
	equal(t, log, fmt.Sprintf("keys create bot; requests update %s; requests close %[1]s; people erase places: 1; requests delete %[1]s; "+
		"keys update bot; keys rotate --leaked bot; keys revoke bot; ", c.RequestID))
}
