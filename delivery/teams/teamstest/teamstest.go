// Package teamstest stands in for the flow that docs/channels.md describes, on loopback.
package teamstest

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sayso/delivery/carrier"
	"sayso/delivery/carrier/carriertest"
)

// Signature is the secret in the flow's address.
const Signature = "made-up-signature"

const (
	path    = "/workflows/1/triggers/manual/paths/invoke"
	maxCard = 28_000
)

type object = carriertest.Object

// Server is a flow. As the real one does, it accepts a request whose card it then cannot post.
type Server struct {
	*carriertest.Service
	people  []string
	answers bool
	failed  int
}

// Start returns a flow in a tenant with people at these addresses.
func Start(t testing.TB, addresses ...string) *Server {
	t.Helper()
	s := &Server{people: addresses}
	s.Service = carriertest.Start(t, carriertest.API{Serve: s.serve, Limit: carriertest.RetryAfter})
	s.URL += path + "?api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig=" + Signature
	return s
}

// Env returns the settings that make Sayso use the server.
func (s *Server) Env() []string { return []string{"SAYSO_CHANNELS_TEAMS_URL=" + s.URL} }

// TellOfUnknown gives the flow a step that answers when it does not know an address.
func (s *Server) TellOfUnknown() { s.Do(func() { s.answers = true }) }

// FailedRuns returns how many requests were accepted and led to no card.
func (s *Server) FailedRuns() (runs int) {
	s.Do(func() { runs = s.failed })
	return runs
}

func refuse(w http.ResponseWriter, status int, code string) {
	carriertest.Answer(w, status, object{"error": object{"code": code, "message": "Words for a person."}})
}

type request struct {
	Type, Recipient string
	Attachments     []json.RawMessage
	Card            struct {
		Type, Version, Lang string
		Body                []struct {
			Type    string
			Inlines []struct {
				Type, Text, Size, Weight string
				IsSubtle                 bool
			}
		}
		Actions []struct{ Type, Title, URL string }
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, body []byte, inbox *carriertest.Inbox) {
	var got request
	switch {
	case r.URL.Path != path:
		refuse(w, http.StatusNotFound, "WorkflowNotFound")
	case r.URL.Query().Get("sig") != Signature:
		refuse(w, http.StatusUnauthorized, "AuthorizationFailed")
	case r.Method != http.MethodPost:
		refuse(w, http.StatusBadRequest, "TriggerRequestMethodNotValid")
	case !carriertest.Decode(r, body, &got) || got.Type != "message" || got.Attachments == nil:
		refuse(w, http.StatusBadRequest, "TriggerInputSchemaMismatch")
	default:
		s.run(w, got, body, inbox)
	}
}

func (s *Server) run(w http.ResponseWriter, got request, body []byte, inbox *carriertest.Inbox) {
	known := slices.ContainsFunc(s.people, func(address string) bool { return strings.EqualFold(address, got.Recipient) })
	m, valid := read(got)
	switch {
	case !known && s.answers:
		carriertest.Answer(w, http.StatusOK, object{"result": carrier.UnknownAddress})
		return
	case !known, !valid, len(body) > maxCard:
		s.failed++
	default:
		m.ID, m.To, m.Body = strconv.Itoa(len(*inbox)), got.Recipient, body
		inbox.Add(m)
	}
	w.WriteHeader(http.StatusAccepted)
}

// read takes only the elements in which no markup is read.
func read(got request) (m carriertest.Message, valid bool) {
	valid = got.Card.Type == "AdaptiveCard" && got.Card.Version == "1.2" && len(got.Card.Body) > 0
	for _, block := range got.Card.Body {
		for _, run := range block.Inlines {
			valid = valid && block.Type == "RichTextBlock" && run.Type == "TextRun" && run.Text != ""
			m.Text += run.Text + "\n"
		}
	}
	for _, action := range got.Card.Actions {
		valid = valid && action.Type == "Action.OpenUrl" && action.Title != "" && action.URL != ""
		m.Text, m.Links = m.Text+action.Title+"\n", append(m.Links, action.URL)
	}
	return m, valid
}
