// Package bridgetest runs a bridge on loopback, which verifies what it gets with the specification's own library.
package bridgetest

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"sayso/delivery/bridge"
	"sayso/delivery/carrier"
	"sayso/delivery/carrier/carriertest"
)

// Secret is what the bridge verifies with.
const Secret = "whsec_bWFkZS11cC1mb3ItdGhlLXRlc3RzLW9ubHk="

// Server keeps each notice as a message. One that has ended is edited to the ending's lead and title.
type Server struct {
	*carriertest.Service
	people   []string
	verifier *standard.Webhook
	events   []bridge.Event
}

// Start returns a bridge that knows these addresses.
func Start(t testing.TB, addresses ...string) *Server {
	t.Helper()
	verifier, err := standard.NewWebhook(Secret)
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{people: addresses, verifier: verifier}
	s.Service = carriertest.Start(t, carriertest.API{Serve: s.serve, Limit: carriertest.RetryAfter})
	s.URL += "/notices"
	return s
}

// Env returns the settings that make Sayso use the server.
func (s *Server) Env() []string {
	return []string{"SAYSO_CHANNELS_WEBHOOK_URL=" + s.URL, "SAYSO_CHANNELS_WEBHOOK_SECRET=" + Secret}
}

// Events returns all that were well signed, repeats and those for unknown people included.
func (s *Server) Events() (events []bridge.Event) {
	s.Do(func() { events = slices.Clone(s.events) })
	return events
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, body []byte, inbox *carriertest.Inbox) {
	var event bridge.Event
	switch {
	case r.Method != http.MethodPost || r.URL.Path != "/notices":
		http.NotFound(w, r)
	case s.verifier.VerifyIgnoringTimestamp(body, r.Header) != nil: // a test's clock is not this machine's
		w.WriteHeader(http.StatusUnauthorized)
	case !carriertest.Decode(r, body, &event):
		w.WriteHeader(http.StatusBadRequest)
	default:
		s.events = append(s.events, event)
		carriertest.Answer(w, http.StatusOK, s.take(r.Header.Get(standard.HeaderWebhookID), event, body, inbox))
	}
}

func (s *Server) take(id string, event bridge.Event, body []byte, inbox *carriertest.Inbox) carriertest.Object {
	data := event.Data
	links := slices.DeleteFunc([]string{data.URL, data.OptOutURL}, func(link string) bool { return link == "" })
	switch {
	case event.Type == "notice.ended":
		if old := inbox.Find(data.Replaces); old != nil {
			old.Edit(data.Lead+"\n"+data.Title, links, body)
		}
	case !slices.ContainsFunc(s.people, func(address string) bool { return strings.EqualFold(address, data.Email) }):
		return carriertest.Object{"result": carrier.UnknownAddress}
	case inbox.Find(id) == nil:
		inbox.Add(carriertest.Message{ID: id, To: data.Email, Text: data.Text, Links: links, Body: body})
	}
	return carriertest.Object{}
}
