package ntfy_test

import (
	"strings"
	"testing"
	"time"

	"sayso/delivery"
	"sayso/delivery/carrier"
	"sayso/delivery/carrier/carriertest"
	"sayso/delivery/ntfy"
	"sayso/delivery/ntfy/ntfytest"
)

func TestTheRealServer(t *testing.T) {
	server := ntfytest.StartReal(t, carriertest.Kim)
	trusting := carrier.Options{Roots: server.Roots}
	channel := ntfy.New(trusting, server.URL, ntfytest.Token, server.Topics)
	next := server.Subscribe(t, carriertest.Kim)
	n := carriertest.Invitation()
	if err := channel.Check(t.Context()); err != nil {
		t.Error(err)
	}

	sent := channel.Send(t.Context(), n)
	got := next()
	if sent.Err != nil || got.Title != n.Title || got.Click != n.Link.URL || got.Priority != 4 || len(got.Actions) != 2 || got.Actions[1].URL != n.OptOut.URL {
		t.Fatalf("got %+v, %+v", sent, got)
	}
	if channel.Send(t.Context(), n); next().SequenceID != got.SequenceID {
		t.Error("a repeat is a notification of its own")
	}
	for range 2 { // the second time it is gone already
		ended := channel.Send(t.Context(), carriertest.Ending(sent.Handle))
		if deleted := next(); ended.Err != nil || deleted.Event != "message_delete" || deleted.SequenceID != got.SequenceID {
			t.Errorf("got %+v, %+v", ended, deleted)
		}
	}

	// The server passes a title on as a header, and would decode the first of these.
	for _, title := range []string{"=?utf-8?q?a=0Ahttps=3A//evil=2Eexample?=", `{{.x}} \n "ü", 承認; **b**`, strings.Repeat("😀", 1000)} {
		n.Title, n.Lead, n.Link.Label = title, title, `Prüfen, "jetzt"; 承認`
		sent = channel.Send(t.Context(), n)
		if sent.Err != nil {
			t.Fatal(sent.Err)
		}
		got = next()
		shown := strings.TrimSuffix(carriertest.Visible(got.Title), "…")
		if !strings.HasPrefix(title, shown) || len(shown) < 20 || got.Click != n.Link.URL || got.Actions[0].Label != n.Link.Label {
			t.Errorf("%q became %+v", title, got)
		}
	}

	for mend, c := range map[string]*ntfy.Channel{
		"tls.ca_file":         ntfy.New(carrier.Options{}, server.URL, ntfytest.Token, server.Topics),
		"refused the token":   ntfy.New(trusting, server.URL, "tk_wrongwrongwrongwrongwrongwron", server.Topics),
		"needs write access":  ntfy.New(trusting, server.URL, ntfytest.ReaderToken, server.Topics),
		"channels.ntfy.token": ntfy.New(trusting, server.URL, "", server.Topics),
		"channels.ntfy.url":   ntfy.New(trusting, server.URL+"/sayso-0", ntfytest.Token, server.Topics),
	} {
		if o := c.Send(t.Context(), n); o.Err == nil || o.Final || !strings.Contains(o.Err.Error(), mend) {
			t.Errorf("got %+v, want %q in it", o, mend)
		}
	}

	var last delivery.Outcome
	for i := 0; i < 200 && last.Err == nil; i++ {
		last = channel.Send(t.Context(), n)
	}
	if last.Code != 429 || last.Pause != 5*time.Second {
		t.Errorf("past its rate limit, got %+v", last)
	}
}
