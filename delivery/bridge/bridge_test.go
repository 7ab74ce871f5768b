package bridge_test

import (
	"strings"
	"testing"

	"sayso/delivery/bridge"
	"sayso/delivery/bridge/bridgetest"
	"sayso/delivery/carrier"
	"sayso/delivery/carrier/carriertest"
)

func TestTheBodyOfANoticeAndOfItsEnding(t *testing.T) {
	server := bridgetest.Start(t, carriertest.Kim)
	channel := bridge.New(carrier.Options{}, server.URL, bridgetest.Secret)
	sent := channel.Send(t.Context(), carriertest.Invitation())
	want := `{"type":"notice.invitation","timestamp":"2030-03-04T03:00:00Z","data":{"email":"kim@acme.example","name":"Kim Lee","lang":"en","urgent":true,` +
		`"text":"Night shift asks for your approval.\nRestart the database\nAnswer by: 4 March, 03:30 UTC\nhttps://ask.acme.example/r/a_b-c",` +
		`"lead":"Night shift asks for your approval.","title":"Restart the database","facts":[{"label":"Answer by","value":"4 March, 03:30 UTC"}],` +
		`"url":"https://ask.acme.example/r/a_b-c","note":"This link is only for you.","optOutUrl":"https://ask.acme.example/stop/x?l=en&r=1",` +
		`"requestId":"req_1","recipientId":"rcp_1","mode":"approval","requester":"Night shift","expiresAt":"2030-03-04T03:30:00Z"}}`
	if got := string(server.Messages()[0].Body); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	channel.Send(t.Context(), carriertest.Ending(sent.Handle))
	want = `{"type":"notice.ended","timestamp":"2030-03-04T03:00:00Z","data":{"urgent":false,"lead":"This request is closed.","replaces":"dlv_1","reason":"closed"}}`
	if got := string(server.Messages()[0].Body); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAWrongSecretOrPathIsNoUnknownAddress(t *testing.T) {
	server := bridgetest.Start(t, carriertest.Kim)
	for mend, channel := range map[string]*bridge.Channel{
		"channels.webhook.secret": bridge.New(carrier.Options{}, server.URL, "whsec_"+strings.Repeat("A", 32)),
		"channels.webhook.url":    bridge.New(carrier.Options{}, server.URL+"s", bridgetest.Secret),
	} {
		if o := channel.Send(t.Context(), carriertest.Invitation()); o.Err == nil || !strings.Contains(o.Err.Error(), mend) || o.Final || o.Unknown {
			t.Errorf("got %+v, want %q in it", o, mend)
		}
	}
}
