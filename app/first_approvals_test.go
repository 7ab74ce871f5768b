package app_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

// firstApprovals is what the people in testdata/first_approvals/backup know. Release 1 wrote that backup,
// with approvals that it kept as counters only, or would have got wrong. Each has two approvers.
type firstApprovals struct {
	Requests map[string]struct {
		ID    string   `json:"id"`
		Links []string `json:"links"`
	} `json:"requests"` // by title
	// These confirm the refusal that waits in "held".
	ConfirmationID string `json:"confirmationId"`
	Code           string `json:"code"`
}

func TestTheFirstReleasesApprovalsAreJudgedAnew(t *testing.T) {
	var known firstApprovals
	must(0, json.Unmarshal([]byte(readFile(t, "testdata/first_approvals/known.json")), &known))(t)
	dir := dirToRestoreInto(t)
	shellIn(t, dir).prints("restore", "testdata/first_approvals/backup", "--keep-approvals")
	s := releaseSite(t, dir, mailtest.Start(t, mailtest.Options{}).Env()...)
	s.clock.Advance(time.Minute)
	must(0, s.Keys.ResumeEnforcing(t.Context()))(t) // as the leader is doing, in its own time
	must(s.Retention.Sweep(t.Context()))(t)

	const yes = `{"decision":"approved","data":{"amount":120}}`
	s.answer(known.Requests["approved, then erased"].Links[1], yes).is(201)
	s.answer(known.Requests["two amounts"].Links[1], `{"decision":"approved","data":{"amount":10000}}`).fails(fault.Closed)

	held := known.Requests["held"]
	update := wire.UpdateInput{Target: wire.Target{RequestID: held.ID}, Title: new("Another")}
	_, err := s.Ask.Update(t.Context(), operator, update)
	contains(t, fmt.Sprint(err), "decision")
	s.enter(held.Links[0], known.ConfirmationID, known.Code).is(201)

	for title, want := range map[string]string{
		"erased, then declined": "closed",
		"approved, then erased": "approved",
		"ended, then erased":    "declined",
		"held":                  "declined",
		"two amounts":           "closed",
		"nobody allowed":        "closed",
	} {
		in := wire.StatusInput{Target: wire.Target{RequestID: known.Requests[title].ID}}
		status := must(s.Ask.Status(t.Context(), operator, in, nil))(t)
		equal(t, title+": "+string(status.Verdict), title+": "+want)
		equal(t, status.Counts.Asked, 2)
	}
	equal(t, story(s.auditOf(known.Requests["ended, then erased"].ID)), "approval ask\napproval ask\n"+
		"approval decide: approved, by link, unverified\napproval decide: declined, by link, unverified\napproval verdict: declined, unverified")
}
