// Package carriertest has what the channels' stand-ins share: a server on loopback that
// keeps people's messages, and can be told to hang, fail or limit its rate.
package carriertest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"sayso/delivery/carrier"
)

// Message is one that a person has, as it stands now.
type Message struct {
	// ID is the service's own, and To the person's address.
	ID, To string
	// Text is what they read, and Links what they can tap.
	Text  string
	Links []string
	// Edits is how often it was changed. Deleted says that it was taken back.
	Edits   int
	Deleted bool
	// Body is the request that wrote it last.
	Body []byte
}

// Link returns the first link, or "".
func (m Message) Link() string {
	if len(m.Links) == 0 {
		return ""
	}
	return m.Links[0]
}

// API is what is particular to a service. Only one of its functions runs at a time.
type API struct {
	Serve func(w http.ResponseWriter, r *http.Request, body []byte, inbox *Inbox)
	// Limit answers as the service does past its rate limit.
	Limit func(w http.ResponseWriter, wait time.Duration)
}

// Inbox holds everyone's messages, the oldest first.
type Inbox []*Message

// Add keeps a new message.
func (in *Inbox) Add(m Message) {
	m.Text = Visible(m.Text)
	*in = append(*in, &m)
}

// Find returns the message with an ID, or nil.
func (in *Inbox) Find(id string) *Message {
	i := slices.IndexFunc(*in, func(m *Message) bool { return m.ID == id && !m.Deleted })
	if i < 0 {
		return nil
	}
	return (*in)[i]
}

// Edit changes what a message shows.
func (m *Message) Edit(text string, links []string, body []byte) {
	m.Text, m.Links, m.Body = Visible(text), links, body
	m.Edits++
}

// Delete takes a message back.
func (m *Message) Delete() { m.Text, m.Links, m.Deleted = "", nil, true }

// Visible returns a text without the joiners, which nobody sees.
func Visible(text string) string { return strings.ReplaceAll(text, carrier.Joiner, "") }

// Service is a running stand-in.
type Service struct {
	URL string
	api API

	mu      sync.Mutex
	inbox   Inbox
	calls   int
	held    chan struct{}
	failure int
	wait    time.Duration
	losing  bool
}

// Start returns a service that runs until the test ends.
func Start(t testing.TB, api API) *Service {
	t.Helper()
	s := &Service{api: api}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		server.CloseClientConnections() // which ends the calls that hang
		server.Close()
	})
	s.URL = server.URL
	return s
}

func (s *Service) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || !s.admit(r) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.failure != 0:
		http.Error(w, http.StatusText(s.failure), s.failure)
	case s.wait != 0:
		s.api.Limit(w, s.wait)
	case s.losing:
		s.serveLosing(w, r, body)
	default:
		s.api.Serve(w, r, body, &s.inbox)
	}
}

// admit counts a call and keeps it waiting while the service is held. It reports whether the caller is still there.
func (s *Service) admit(r *http.Request) bool {
	s.mu.Lock()
	s.calls++
	held := s.held
	s.mu.Unlock()
	if held == nil {
		return true
	}
	select {
	case <-held:
		return true
	case <-r.Context().Done():
		return false
	}
}

func (s *Service) serveLosing(w http.ResponseWriter, r *http.Request, body []byte) {
	before, reply := len(s.inbox), httptest.NewRecorder()
	s.api.Serve(reply, r, body, &s.inbox)
	if len(s.inbox) > before {
		s.losing = false
		w.WriteHeader(http.StatusGatewayTimeout)
		return
	}
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w)
}

// Do runs a change while no call is being served.
func (s *Service) Do(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// Hold makes every call hang until release is called.
func (s *Service) Hold() (release func()) {
	held := make(chan struct{})
	s.Do(func() { s.held = held })
	return sync.OnceFunc(func() { close(held) })
}

// Fail makes the service answer every call with a status. With 0 it works again.
func (s *Service) Fail(status int) { s.Do(func() { s.failure = status }) }

// RateLimit makes the service refuse every call, and ask for a wait. With 0 it works again.
func (s *Service) RateLimit(wait time.Duration) { s.Do(func() { s.wait = wait }) }

// LoseReply makes the service keep the next message, and answer 504 as a proxy before it might.
func (s *Service) LoseReply() { s.Do(func() { s.losing = true }) }

// Forget drops all messages, as a retention rule would.
func (s *Service) Forget() { s.Do(func() { s.inbox = nil }) }

// Calls returns how many have arrived, those that hang included.
func (s *Service) Calls() (calls int) {
	s.Do(func() { calls = s.calls })
	return calls
}

// Messages returns everyone's, the oldest first.
func (s *Service) Messages() (messages []Message) {
	s.Do(func() {
		for _, m := range s.inbox {
			messages = append(messages, *m)
		}
	})
	return messages
}

// To returns one person's messages.
func (s *Service) To(address string) []Message {
	return slices.DeleteFunc(s.Messages(), func(m Message) bool { return !strings.EqualFold(m.To, address) })
}

// Object is JSON that a stand-in answers with.
type Object = map[string]any

// Answer writes JSON.
func Answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(carrier.JSON(body))
}

// Decode reports whether a request is JSON with no field but those of a struct.
func Decode(r *http.Request, body []byte, into any) bool {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") && decoder.Decode(into) == nil
}

// RetryAfter is an API's Limit that answers 429 with that header.
func RetryAfter(w http.ResponseWriter, wait time.Duration) {
	w.Header().Set("Retry-After", Seconds(wait))
	w.WriteHeader(http.StatusTooManyRequests)
}

// Seconds writes a wait for a header.
func Seconds(wait time.Duration) string { return strconv.Itoa(int(wait.Seconds())) }
