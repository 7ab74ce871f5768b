// Package mattermosttest stands in for a Mattermost server on loopback, as its API reference and its source describe it.
package mattermosttest

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"sayso/delivery/carrier/carriertest"
)

// Token is the bot's.
const Token = "madeupmadeupmadeupmadeup00"

const botID = "bot00000000000000000000000"

type object = carriertest.Object

// Person is an account. The server also finds it by its Alias, as a lax collation would.
type Person struct {
	Address, Alias   string
	Deactivated, Bot bool
}

// Settings are the server's. The zero ones are its defaults.
type Settings struct {
	HideAddresses bool
	// PastEditTime says that posts are too old to be edited, and ForbidEdits that the bot may edit none.
	PastEditTime, ForbidEdits bool
	// PersonalToken makes Token a person's.
	PersonalToken bool
	// DatabaseDown makes reading a user or a post fail.
	DatabaseDown bool
}

// Server is one installation.
type Server struct {
	*carriertest.Service
	settings Settings
	people   []Person
	opened   map[string]string // addresses, by the ID of their direct channel
	pending  map[string]string // posts' IDs, by their pending ID
	posted   int
}

// Start returns a server with people at these addresses.
func Start(t testing.TB, addresses ...string) *Server {
	t.Helper()
	s := &Server{opened: map[string]string{}, pending: map[string]string{}}
	s.Service = carriertest.Start(t, carriertest.API{Serve: s.serve, Limit: limit})
	for _, address := range addresses {
		s.Add(Person{Address: address})
	}
	return s
}

// Env returns the settings that make Sayso use the server.
func (s *Server) Env() []string {
	return []string{"SAYSO_CHANNELS_MATTERMOST_URL=" + s.URL, "SAYSO_CHANNELS_MATTERMOST_TOKEN=" + Token}
}

// Add makes an account.
func (s *Server) Add(p Person) { s.Do(func() { s.people = append(s.people, p) }) }

// Set changes the server's settings.
func (s *Server) Set(settings Settings) { s.Do(func() { s.settings = settings }) }

func limit(w http.ResponseWriter, wait time.Duration) {
	w.Header().Set("X-Ratelimit-Remaining", "0")
	w.Header().Set("X-Ratelimit-Reset", carriertest.Seconds(wait))
	w.Header().Set("Retry-After", carriertest.Seconds(wait))
	http.Error(w, "limit exceeded", http.StatusTooManyRequests)
}

func refusal(status int, id string) (int, object) {
	return status, object{"id": id, "message": "Words for a person.", "status_code": status}
}

func idOf(kind string, i int) string { return fmt.Sprintf("%s%022d", kind, i) }

func (s *Server) serve(w http.ResponseWriter, r *http.Request, body []byte, inbox *carriertest.Inbox) {
	status, answer := s.answer(r, body, inbox)
	carriertest.Answer(w, status, answer)
}

func (s *Server) answer(r *http.Request, body []byte, inbox *carriertest.Inbox) (int, object) {
	path, isAPI := strings.CutPrefix(r.URL.Path, "/api/v4/")
	route := r.Method + " " + path
	switch {
	case !isAPI:
	case r.Header.Get("Authorization") != "Bearer "+Token:
		return refusal(http.StatusUnauthorized, "api.context.session_expired.app_error")
	case route == "GET users/me":
		return http.StatusOK, object{"id": botID, "email": "sayso@localhost", "is_bot": !s.settings.PersonalToken}
	case strings.HasPrefix(route, "GET users/") && s.settings.DatabaseDown:
		return refusal(http.StatusInternalServerError, "app.user.missing_account.const")
	case strings.HasPrefix(route, "GET posts/") && s.settings.DatabaseDown:
		return refusal(http.StatusInternalServerError, "app.post.get.app_error")
	case strings.HasPrefix(route, "GET users/email/"):
		return s.lookUp(strings.TrimPrefix(path, "users/email/"))
	case route == "POST channels/direct":
		return s.open(r, body)
	case route == "POST posts":
		return s.create(r, body, inbox)
	case strings.HasPrefix(route, "PUT posts/") && strings.HasSuffix(path, "/patch"):
		return s.patch(r, body, inbox.Find(strings.Split(path, "/")[1]))
	case strings.HasPrefix(route, "GET posts/"), strings.HasPrefix(route, "DELETE posts/"):
		return getOrDelete(r, inbox.Find(strings.TrimPrefix(path, "posts/")))
	}
	return refusal(http.StatusNotFound, "api.context.404.app_error")
}

func (s *Server) lookUp(address string) (int, object) {
	if s.settings.HideAddresses {
		return refusal(http.StatusForbidden, "api.user.get_user_by_email.permissions.app_error")
	}
	for i, p := range s.people {
		if strings.EqualFold(p.Address, address) || p.Alias == address {
			deleted := map[bool]int64{true: 1_700_000_000_000}[p.Deactivated]
			return http.StatusOK, object{"id": idOf("user", i), "email": strings.ToLower(p.Address), "delete_at": deleted, "is_bot": p.Bot}
		}
	}
	return refusal(http.StatusNotFound, "app.user.missing_account.const")
}

func (s *Server) open(r *http.Request, body []byte) (int, object) {
	var pair []string
	if carriertest.Decode(r, body, &pair) && len(pair) == 2 && !slices.Contains(pair, botID) {
		return refusal(http.StatusForbidden, "api.context.permissions.app_error")
	}
	for i, p := range s.people {
		if len(pair) == 2 && slices.Contains(pair, idOf("user", i)) {
			s.opened[idOf("chan", i)] = p.Address
			return http.StatusCreated, object{"id": idOf("chan", i), "type": "D"}
		}
	}
	return refusal(http.StatusBadRequest, "api.context.invalid_body_param.app_error")
}

func (s *Server) create(r *http.Request, body []byte, inbox *carriertest.Inbox) (int, object) {
	var p struct {
		ChannelID string `json:"channel_id"`
		Message   string `json:"message"`
		PendingID string `json:"pending_post_id"`
	}
	switch {
	case !carriertest.Decode(r, body, &p):
		return refusal(http.StatusBadRequest, "api.context.invalid_body_param.app_error")
	case s.opened[p.ChannelID] == "":
		return refusal(http.StatusForbidden, "api.context.permissions.app_error")
	case utf8.RuneCountInString(p.Message) > 4000:
		return refusal(http.StatusBadRequest, "model.post.is_valid.message_length.app_error")
	case p.PendingID != "" && inbox.Find(s.pending[p.PendingID]) != nil:
		return http.StatusCreated, object{"id": s.pending[p.PendingID]}
	}
	s.posted++
	id := idOf("post", s.posted)
	s.pending[p.PendingID] = id
	text, links := read(p.Message)
	inbox.Add(carriertest.Message{ID: id, To: s.opened[p.ChannelID], Text: text, Links: links, Body: body})
	return http.StatusCreated, object{"id": id}
}

func (s *Server) patch(r *http.Request, body []byte, old *carriertest.Message) (int, object) {
	var p struct{ Message string }
	switch {
	case !carriertest.Decode(r, body, &p):
		return refusal(http.StatusBadRequest, "api.context.invalid_body_param.app_error")
	case old == nil, s.settings.ForbidEdits, s.settings.DatabaseDown:
		return refusal(http.StatusForbidden, "api.context.permissions.app_error")
	case s.settings.PastEditTime:
		return refusal(http.StatusBadRequest, "api.post.update_post.permissions_time_limit.app_error")
	}
	text, links := read(p.Message)
	old.Edit(text, links, body)
	return http.StatusOK, object{"id": old.ID}
}

func getOrDelete(r *http.Request, m *carriertest.Message) (int, object) {
	switch {
	case m == nil && r.Method == http.MethodGet:
		return refusal(http.StatusNotFound, "app.post.get.app_error")
	case m == nil:
		return refusal(http.StatusForbidden, "api.context.permissions.app_error")
	case r.Method == http.MethodGet:
		return http.StatusOK, object{"id": m.ID}
	}
	m.Delete()
	return http.StatusOK, object{"status": "OK"}
}

// linked finds a Markdown link, or what the apps make a link of by themselves.
var linked = regexp.MustCompile(`\[([^\]]*)\]\(([^)]*)\)|(?i:https?:[/\d]|www\d{0,3}\.)\S+`)

// read returns roughly what a person sees of a message.
func read(message string) (text string, links []string) {
	text = linked.ReplaceAllStringFunc(message, func(found string) string {
		parts := linked.FindStringSubmatch(found)
		if parts[2] == "" {
			parts[1], parts[2] = found, found
		}
		links = append(links, parts[2])
		return parts[1]
	})
	return html.UnescapeString(strings.ReplaceAll(text, "**", "")), links
}
