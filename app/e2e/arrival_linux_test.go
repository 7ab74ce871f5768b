package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
)

func TestFaultWriteLockHeldPastADeadline(t *testing.T) {
	t.Parallel()
	in := install(t)
	s := in.serve("Deploys")
	other := in.database()
	c := decode[wire.Created](t, s.call("POST", "/v1/requests", `{"title":"a","approval":{},"expiresIn":3}`))
	lock := must(other.Begin())
	// At full length the lock outlasts the ten seconds that one write waits for it.
	time.AfterFunc(time.Until(c.ExpiresAt)+shortOrLong(200*time.Millisecond, 12*time.Second), func() { _ = lock.Rollback() })

	reply, err := http.Post(c.Links[0].URL, "application/json", strings.NewReader(`{"decision":"approved"}`))
	must(0, err)
	defer reply.Body.Close()
	status := decode[wire.Status](t, s.call("GET", "/v1/requests/"+c.RequestID+"/status", ""))
	if reply.StatusCode != http.StatusCreated || status.Verdict != wire.VerdictApproved || !onlyResponse(t, status).SubmittedAt.Before(c.ExpiresAt) {
		t.Errorf("the link answered %s, and the status is %+v", reply.Status, status)
	}
}
