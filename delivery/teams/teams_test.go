package teams

import (
	"strings"
	"testing"

	"sayso/delivery/carrier"
	"sayso/delivery/carrier/carriertest"
	"sayso/delivery/teams/teamstest"
)

func TestAFlowAcceptsWhatItCannotPost(t *testing.T) {
	server := teamstest.Start(t)
	channel := New(carrier.Options{}, server.URL)
	if err := channel.Check(t.Context()); err != nil || server.FailedRuns() > 0 {
		t.Errorf("the check gave %v, and ran the flow %d times", err, server.FailedRuns())
	}
	if o := channel.Send(t.Context(), carriertest.Invitation()); o.Err != nil || o.Unknown || o.Handle != "" || server.FailedRuns() != 1 {
		t.Errorf("got %+v", o)
	}
	calls := server.Calls()
	if o := channel.Send(t.Context(), carriertest.Ending("")); o.Skip == "" || server.Calls() != calls {
		t.Errorf("for an ending, got %+v", o)
	}
}

func TestAWrongAddressIsRetriedAndNotRepeated(t *testing.T) {
	server := teamstest.Start(t, carriertest.Kim)
	for _, url := range []string{server.URL + "x", strings.Replace(server.URL, "/1/", "/2/", 1)} {
		o := New(carrier.Options{}, url).Send(t.Context(), carriertest.Invitation())
		if o.Err == nil || o.Final || !strings.Contains(o.Err.Error(), "channels.teams.url") || strings.Contains(o.Err.Error(), teamstest.Signature) {
			t.Errorf("got %+v", o)
		}
	}
}

func TestAFlowThatPostsAttachmentsToATeamGetsNone(t *testing.T) {
	body := string(carrier.JSON(newRequest(carriertest.Invitation())))
	if !strings.HasPrefix(body, `{"type":"message","attachments":[],"recipient":"kim@acme.example","card":{"type":"AdaptiveCard"`) {
		t.Errorf("got %s", body)
	}
}

func FuzzACardsWords(f *testing.F) {
	for _, seed := range carriertest.Tricks() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, words string) {
		c := newRequest(carriertest.Saying(words)).Card
		for _, b := range c.Body {
			for _, live := range []string{"{{", "@{", "](", "<at>", "&#", "://"} {
				if strings.Contains(b.Inlines[0].Text, live) || len(carrier.JSON(c)) > maxCard {
					t.Errorf("%q became %q", words, b.Inlines[0].Text)
				}
			}
		}
	})
}
