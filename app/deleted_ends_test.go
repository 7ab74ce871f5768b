package app_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
)

func TestADeletionGivesAnApprovalNoSecondVerdict(t *testing.T) {
	s := start(t)
	c, admin := s.create(`{"title":"a","mode":"approval"}`), s.console()
	s.answer(c.Links[0].URL, `{"decision":"approved"}`).is(201)
	equal(t, s.status(c, "wait=1").Verdict, wire.VerdictApproved)
	for range 2 {
		admin.post("/requests/"+c.RequestID+"/delete", nil).is(303)
	}
	contains(t, s.api("GET", "/v1/requests/"+c.RequestID+"/status?wait=1", "").fails(fault.NotFound).Detail, "had ended, and has been deleted")
}

func TestACommandThatWaitsForAListEndsAsClosedWhenItsRequestIsDeleted(t *testing.T) {
	s := start(t)
	people := filepath.Join(t.TempDir(), "people.csv")
	writeFile(t, people, "email\n"+addressLines(60))
	ended := background(func() string {
		stdout, stderr := s.shell("SAYSO_API_KEY="+s.key.Key).exits(4, "ask", "Lunch?", "--recipients", people, "--links", people+".links.csv", "--wait", "--url", s.url)
		return stdout + stderr
	})
	s.waiters(1)
	id := decode[wire.List](s.api("GET", "/v1/requests", "")).Requests[0].RequestID
	s.console().post("/requests/"+id+"/delete", nil).is(303)
	contains(t, ended(), "closed")
}

func addressLines(n int) (lines string) {
	for i := range n {
		lines += fmt.Sprintf("p%d@example.com\n", i)
	}
	return lines
}
