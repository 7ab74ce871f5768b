package carrier_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/delivery"
	"sayso/delivery/bridge"
	"sayso/delivery/bridge/bridgetest"
	"sayso/delivery/carrier"
	"sayso/delivery/carrier/carriertest"
	"sayso/delivery/mattermost"
	"sayso/delivery/mattermost/mattermosttest"
	"sayso/delivery/ntfy"
	"sayso/delivery/ntfy/ntfytest"
	"sayso/delivery/slack"
	"sayso/delivery/slack/slacktest"
	"sayso/delivery/teams"
	"sayso/delivery/teams/teamstest"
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
	"mattermost": func(t testing.TB, o carrier.Options) rig {
		s := mattermosttest.Start(t, carriertest.Kim)
		return rig{mattermost.New(o, s.URL, mattermosttest.Token), s.Service}
	},
	"teams": func(t testing.TB, o carrier.Options) rig {
		s := teamstest.Start(t, carriertest.Kim)
		s.TellOfUnknown()
		return rig{teams.New(o, s.URL), s.Service}
	},
	"ntfy": func(t testing.TB, o carrier.Options) rig {
		s := ntfytest.Start(t, carriertest.Kim)
		return rig{ntfy.New(o, s.URL, ntfytest.Token, s.Topics), s.Service}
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

// isDiscreet fails if an error, which is stored and logged, has anything personal or secret in it.
func isDiscreet(t *testing.T, err error) {
	t.Helper()
	for _, secret := range []string{"kim", "acme", "http://", "made", "tk_", "whsec", "sayso-0", "Words for a person"} {
		if err != nil && strings.Contains(err.Error(), secret) {
			t.Errorf("%q is in: %v", secret, err)
		}
	}
}

func TestAMessageGoesToItsPersonWithEveryPart(t *testing.T) {
	each(t, func(t *testing.T, r rig) {
		n := carriertest.Invitation()
		n.Code, n.Address = "123 456", "Kim@Acme.example"
		checked, sent := r.Check(t.Context()), r.Send(t.Context(), n)
		m := r.only(t)
		if checked != nil || sent.Err != nil || sent.Unknown || !strings.EqualFold(m.To, n.Address) || !slices.Equal(m.Links, []string{n.Link.URL, n.OptOut.URL}) {
			t.Errorf("got %v, %+v, %+v", checked, sent, m)
		}
		for _, part := range []string{n.Lead, n.Title, "Answer by: 4 March, 03:30 UTC", n.Code, n.Fine} {
			if !strings.Contains(m.Text, part) {
				t.Errorf("%q is not in %q", part, m.Text)
			}
		}
		if strings.Contains(sent.Handle, "acme") {
			t.Errorf("the handle is %q", sent.Handle)
		}
	})
}

func TestAnUnknownAddressIsNoError(t *testing.T) {
	each(t, func(t *testing.T, r rig) {
		for _, address := range []string{"lee@acme.example", "kim+x@acme.example", "kim@acme.example?x=/#@acme.example"} {
			n := carriertest.Invitation()
			n.Address = address
			if o := r.Send(t.Context(), n); !o.Unknown || o.Err != nil || o.Handle != "" || len(r.Messages()) > 0 {
				t.Errorf("%s: got %+v", address, o)
			}
		}
	})
}

func TestAnEndingTakesTheMessagesPlaceAndLeavesNoLink(t *testing.T) {
	each(t, func(t *testing.T, r rig) {
		ending := carriertest.Ending(r.Send(t.Context(), carriertest.Invitation()).Handle)
		ended := r.Send(t.Context(), ending)
		if m := r.only(t); ended.Err != nil || ended.Unknown || len(m.Links) > 0 || !m.Deleted && strings.TrimSpace(m.Text) != ending.Lead {
			t.Errorf("got %+v, %+v", ended, m)
		}
		r.Forget()
		if o := r.Send(t.Context(), ending); o.Err != nil || o.Unknown || len(r.Messages()) > 0 {
			t.Errorf("for a message that is gone, got %+v", o)
		}
	}, "teams")
}

func TestARetryAfterALostReplyBringsNoSecondMessage(t *testing.T) {
	each(t, func(t *testing.T, r rig) {
		r.LoseReply()
		lost, retried := r.Send(t.Context(), carriertest.Invitation()), r.Send(t.Context(), carriertest.Invitation())
		r.Send(t.Context(), carriertest.Ending(retried.Handle))
		if lost.Err == nil || lost.Final || retried.Err != nil || len(r.only(t).Links) > 0 {
			t.Errorf("got %+v, then %+v", lost, retried)
		}
	}, "slack", "teams")
}

func TestAStatusAloneIsAlwaysRetried(t *testing.T) {
	each(t, func(t *testing.T, r rig) {
		for _, status := range []int{301, 307, 400, 401, 403, 404, 410, 500, 503} {
			r.Fail(status)
			o := r.Send(t.Context(), carriertest.Invitation())
			if o.Err == nil || o.Final || o.Unknown || o.Pause != 0 || o.Code != status || status < 500 && !strings.Contains(o.Err.Error(), "channels.") {
				t.Errorf("%d: got %+v", status, o)
			}
			isDiscreet(t, o.Err)
		}
	})
}

func TestAWebPageIsNotTakenForTheService(t *testing.T) {
	each(t, func(t *testing.T, r rig) {
		r.Fail(http.StatusOK)
		if o := r.Send(t.Context(), carriertest.Invitation()); o.Err == nil || o.Final || !strings.Contains(o.Err.Error(), ".url") || r.Check(t.Context()) == nil {
			t.Errorf("got %+v", o)
		}
	}, "teams", "bridge")
}

func TestARateLimitPausesTheChannel(t *testing.T) {
	each(t, func(t *testing.T, r rig) {
		want := 42 * time.Second
		if _, isNtfy := r.Channel.(*ntfy.Channel); isNtfy { // it does not say
			want = 5 * time.Second
		}
		r.RateLimit(42 * time.Second)
		if o := r.Send(t.Context(), carriertest.Invitation()); o.Pause != want || o.Err == nil || o.Final || o.Code != http.StatusTooManyRequests {
			t.Errorf("got %+v", o)
		}
	})
}

func TestAHangEndsAtTheTimeOutOrWithItsContext(t *testing.T) {
	for name, start := range rigs {
		hasty, patient := start(t, carrier.Options{Timeout: 10 * time.Millisecond}), start(t, carrier.Options{Timeout: time.Hour})
		hasty.Hold()
		patient.Hold()
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		for _, o := range []delivery.Outcome{hasty.Send(t.Context(), carriertest.Invitation()), patient.Send(ctx, carriertest.Invitation())} {
			if o.Err == nil || o.Final || !strings.Contains(o.Err.Error(), "did not answer in time") {
				t.Errorf("%s: got %+v", name, o)
			}
		}
		cancel()
	}
}

func TestTheLongestWordsAreCutAndNeverTheLink(t *testing.T) {
	each(t, func(t *testing.T, r rig) {
		for _, unit := range []string{"😀", "&", "<a.b", `"`} {
			long := strings.Repeat(unit, 1001)
			n := carriertest.Invitation()
			n.Title, n.Subject, n.Lead, n.Fine, n.Code = long, long, long, long, "123456"
			n.Facts = slices.Repeat([]delivery.Fact{{Label: long, Value: unit}}, 3)
			n.OptOut.URL += strings.Repeat("x", 500)
			r.Forget()
			sent := r.Send(t.Context(), n)
			if m := r.only(t); sent.Err != nil || !strings.Contains(m.Text, "…") || !strings.Contains(m.Text, n.Code) || !slices.Equal(m.Links, []string{n.Link.URL, n.OptOut.URL}) {
				t.Errorf("%s: got %+v, with the links %q", unit, sent, m.Links)
			}
		}
	})
}
