package carrier_test

import (
	"slices"
	"strings"
	"testing"

	"sayso/delivery"
	"sayso/delivery/bridge"
	"sayso/delivery/bridge/bridgetest"
	"sayso/delivery/carrier"
	"sayso/delivery/carrier/carriertest"
	"sayso/delivery/slack"
	"sayso/delivery/slack/slacktest"
)

// rig is a channel with its stand-in, which knows Kim.
type rig struct {
	delivery.Channel
	*carriertest.Service
}

var rigs = map[string]func(testing.TB, carrier.Options) rig{
	"slack": func(t testing.TB, o carrier.Options) rig {
		s := slacktest.Start(t, carriertest.Kim)
		return rig{slack.New(o, s.URL, slacktest.Token), s.Service}
	},
	"bridge": func(t testing.TB, o carrier.Options) rig {
		s := bridgetest.Start(t, carriertest.Kim)
		return rig{bridge.New(o, s.URL, bridgetest.Secret), s.Service}
	},
}

func each(t *testing.T, test func(*testing.T, rig), but ...string) {
	for name, start := range rigs {
		if slices.Contains(but, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			r := start(t, carrier.Options{})
			defer r.Close()
			test(t, r)
		})
	}
}

// only returns the one message that the service has.
func (r rig) only(t *testing.T) carriertest.Message {
	t.Helper()
	messages := r.Messages()
	if len(messages) != 1 {
		t.Fatalf("got %d messages, want 1", len(messages))
	}
	return messages[0]
}

func TestAnEndingTakesTheMessagesPlaceAndLeavesNoLink(t *testing.T) {
	each(t, func(t *testing.T, r rig) {
		n := carriertest.Invitation()
		sent := r.Send(t.Context(), n)
		if m := r.only(t); sent.Err != nil || sent.Handle == "" || m.To != n.Address || m.Link() != n.Link.URL || !strings.Contains(m.Text, n.Title) {
			t.Fatalf("got %+v, %+v", sent, m)
		}
		ending := carriertest.Ending(sent.Handle)
		ended := r.Send(t.Context(), ending)
		if m := r.only(t); ended.Err != nil || ended.Unknown || len(m.Links) > 0 || strings.TrimSpace(m.Text) != ending.Lead {
			t.Errorf("got %+v, %+v", ended, m)
		}
	})
}
