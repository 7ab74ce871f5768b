package e2e

import (
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/delivery/ntfy/ntfytest"
)

func TestAnApprovalThroughNtfy(t *testing.T) {
	const kim = "kim@acme.example"
	ntfy := ntfytest.StartReal(t, kim)
	phone := ntfy.Subscribe(t, kim)
	s := install(t, ntfy.Env()...).serve("agent")
	// The call returns after the first attempt, so its time holds the commit and ntfy's acceptance.
	ask := func(approval string) (request, ntfytest.Notification, time.Duration) {
		t.Helper()
		began := time.Now()
		reply := s.call(http.MethodPost, "/v1/requests", `{"title":"Deploy?","approval":`+approval+`,"sendEmail":true,"audience":{"recipients":[{"email":"`+kim+`"}]}}`)
		pushed := phone()
		took := time.Since(began)
		created := decode[wire.Created](t, reply)
		wantIn(t, string(created.Links[0].Channels.Ntfy), "sent")
		return request{server: s, ID: created.RequestID}, pushed, took
	}

	r, invitation, first := ask(`{"verify":"email"}`)
	wantIn(t, invitation.Title+invitation.Message, "Deploy?", "agent")
	reply, err := http.Post(invitation.Click, "application/json", strings.NewReader(`{"decision":"approved"}`))
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	held := decode[wire.Confirmation](t, must(io.ReadAll(reply.Body)))
	codeNotice := phone()
	code := regexp.MustCompile(`\d{8}`).FindString(codeNotice.Title + codeNotice.Message)
	answerByJSON(t, invitation.Click, `{"confirmationId":"`+held.ConfirmationID+`","code":"`+code+`"}`)
	wantIn(t, string(r.status().Verdict), "approved")
	ending := phone()
	wantIn(t, ending.Event+" "+ending.SequenceID, "message_delete "+invitation.SequenceID)

	const rounds = 21
	var times []time.Duration
	for range rounds {
		_, _, took := ask(`{}`)
		times = append(times, took)
	}
	slices.Sort(times)
	t.Logf("from the create call to the subscriber having the message: %v at first, then median %v, worst %v", first, times[rounds/2], times[rounds-1])
}
