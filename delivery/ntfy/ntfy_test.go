package ntfy_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"sayso/delivery/carrier"
	"sayso/delivery/carrier/carriertest"
	"sayso/delivery/ntfy"
	"sayso/delivery/ntfy/ntfytest"
)

func TestOnlyWhatIsUrgentHasAHighPriority(t *testing.T) {
	for urgent, want := range map[bool]int{true: 4, false: 0} {
		server := ntfytest.Start(t, carriertest.Kim)
		n := carriertest.Invitation()
		n.Urgent = urgent
		ntfy.New(carrier.Options{}, server.URL, ntfytest.Token, server.Topics).Send(t.Context(), n)
		var got ntfytest.Notification
		err := json.Unmarshal(server.Messages()[0].Body, &got)
		if err != nil || got.Priority != want || got.Click != n.Link.URL || strings.Contains(got.Message, n.Link.URL) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestCheckFindsAWrongTokenAndAnOpenTopic(t *testing.T) {
	server := ntfytest.Start(t, carriertest.Kim)
	server.LetAnyoneRead()
	wrong := ntfy.New(carrier.Options{}, server.URL, "tk_wrong", server.Topics).Check(t.Context())
	if wrong == nil || !strings.Contains(wrong.Error(), "channels.ntfy.token") {
		t.Errorf("got %v", wrong)
	}
	open := ntfy.New(carrier.Options{}, server.URL, ntfytest.Token, server.Topics).Check(t.Context())
	if caution, _ := errors.AsType[carrier.Caution](open); !strings.Contains(string(caution), "deny-all") {
		t.Errorf("got %v", open)
	}
}
