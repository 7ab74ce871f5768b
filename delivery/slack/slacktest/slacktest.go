// Package slacktest stands in for Slack's Web API on loopback, as its documentation describes it.
package slacktest

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"sayso/delivery/carrier/carriertest"
)

// Token is the bot's. PersonToken is a person's own.
const (
	Token       = "xoxb-made-up"
	PersonToken = "xoxp-made-up"
)

type object = carriertest.Object

// Person is an account.
type Person struct {
	Address          string
	Deactivated, Bot bool
}

// Server is a workspace.
type Server struct {
	*carriertest.Service
	people   []Person
	scopes   []string
	refusals map[string]string
	posted   int
}

// Start returns a workspace with people at these addresses.
func Start(t testing.TB, addresses ...string) *Server {
	t.Helper()
	s := &Server{scopes: []string{"chat:write", "users:read", "users:read.email"}, refusals: map[string]string{}}
	s.Service = carriertest.Start(t, carriertest.API{Serve: s.serve, Limit: limit})
	s.URL += "/api"
	for _, address := range addresses {
		s.Add(Person{Address: address})
	}
	return s
}

// Env returns the settings that make Sayso use the server.
func (s *Server) Env() []string {
	return []string{"SAYSO_CHANNELS_SLACK_URL=" + s.URL, "SAYSO_CHANNELS_SLACK_TOKEN=" + Token}
}

// Add makes an account.
func (s *Server) Add(p Person) { s.Do(func() { s.people = append(s.people, p) }) }

// Grant sets the token's scopes.
func (s *Server) Grant(scopes ...string) { s.Do(func() { s.scopes = scopes }) }

// Refuse makes a method answer with one of Slack's errors. With "" it works again.
func (s *Server) Refuse(method, name string) { s.Do(func() { s.refusals[method] = name }) }

func limit(w http.ResponseWriter, wait time.Duration) {
	w.Header().Set("Retry-After", carriertest.Seconds(wait))
	carriertest.Answer(w, http.StatusTooManyRequests, refusal("ratelimited"))
}

func refusal(name string) object { return object{"ok": false, "error": name} }

var neededScopes = map[string]string{"users.lookupByEmail": "users:read.email", "chat.postMessage": "chat:write", "chat.update": "chat:write", "chat.delete": "chat:write"}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, body []byte, inbox *carriertest.Inbox) {
	method, isAPI := strings.CutPrefix(r.URL.Path, "/api/")
	if !isAPI {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("X-Oauth-Scopes", strings.Join(s.scopes, ","))
	carriertest.Answer(w, http.StatusOK, s.answer(method, r, body, inbox))
}

func (s *Server) answer(method string, r *http.Request, body []byte, inbox *carriertest.Inbox) object {
	token, hasToken := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	switch needed := neededScopes[method]; {
	case !hasToken:
		return refusal("not_authed")
	case token != Token && token != PersonToken:
		return refusal("invalid_auth")
	case needed != "" && !slices.Contains(s.scopes, needed):
		return refusal("missing_scope")
	case s.refusals[method] != "":
		return refusal(s.refusals[method])
	case method == "auth.test" && token == PersonToken:
		return object{"ok": true, "user": "ava", "user_id": "UAVA"}
	case method == "auth.test":
		return object{"ok": true, "user": "sayso", "user_id": "UBOT", "bot_id": "BBOT"}
	case method == "users.lookupByEmail":
		return s.lookUp(r, body)
	case method == "chat.delete":
		return remove(body, inbox)
	case method == "chat.postMessage", method == "chat.update":
		return s.write(method, r, body, inbox)
	}
	return refusal("unknown_method")
}

func (s *Server) lookUp(r *http.Request, body []byte) object {
	form, err := url.ParseQuery(string(body))
	if err != nil || r.Header.Get("Content-Type") != "application/x-www-form-urlencoded" || !form.Has("email") {
		return refusal("invalid_arguments")
	}
	for i, p := range s.people {
		if strings.EqualFold(p.Address, form.Get("email")) && !p.Deactivated {
			return object{"ok": true, "user": object{"id": fmt.Sprint("U", i), "deleted": false, "is_bot": p.Bot, "profile": object{"email": p.Address}}}
		}
	}
	return refusal("users_not_found")
}

func remove(body []byte, inbox *carriertest.Inbox) object {
	form, _ := url.ParseQuery(string(body))
	old := inbox.Find(form.Get("channel") + "/" + form.Get("ts"))
	if old == nil {
		return refusal("message_not_found")
	}
	old.Delete()
	return object{"ok": true}
}

type message struct {
	Channel, TS, Text, Parse string
	Blocks                   []element
	Markup                   *bool `json:"mrkdwn"`
	UnfurlLinks              *bool `json:"unfurl_links"`
	UnfurlMedia              *bool `json:"unfurl_media"`
}

type element struct {
	Type, Text, URL string
	Elements        []element
	Style           struct{ Bold, Italic, Strike, Code bool }
}

// parsed finds what Slack makes a link or a mention of in a message's text.
var parsed = regexp.MustCompile(`<[^>]*>|https?://\S+`)

func (s *Server) write(method string, r *http.Request, body []byte, inbox *carriertest.Inbox) object {
	var m message
	if !carriertest.Decode(r, body, &m) {
		return refusal("invalid_arguments")
	}
	text, links, valid := read(m.Blocks, "rich_text")
	links = append(links, parsed.FindAllString(m.Text, -1)...)
	switch {
	case !valid || len(m.Blocks) > 50:
		return refusal("invalid_blocks")
	case utf8.RuneCountInString(m.Text) > 4000:
		return refusal("msg_too_long")
	case method == "chat.update":
		old := inbox.Find(m.Channel + "/" + m.TS)
		if old == nil {
			return refusal("message_not_found")
		}
		old.Edit(text, links, body)
		return object{"ok": true, "channel": m.Channel, "ts": m.TS}
	}
	for i, p := range s.people {
		if m.Channel == fmt.Sprint("U", i) {
			s.posted++
			channel, ts := fmt.Sprint("D", i), fmt.Sprintf("1700000000.%06d", s.posted)
			inbox.Add(carriertest.Message{ID: channel + "/" + ts, To: p.Address, Text: text, Links: links, Body: body})
			return object{"ok": true, "channel": channel, "ts": ts}
		}
	}
	return refusal("channel_not_found")
}

// read returns what elements show. They are valid if there are some, none is empty, and each is of the types that may stand there.
func read(elements []element, types ...string) (text string, links []string, valid bool) {
	for _, e := range elements {
		shown, inner, ok := e.Text, []string(nil), e.Text != ""
		switch e.Type {
		case "rich_text":
			shown, inner, ok = read(e.Elements, "rich_text_section")
		case "rich_text_section":
			shown, inner, ok = read(e.Elements, "text", "link")
			shown += "\n"
		case "link":
			inner, ok = []string{e.URL}, e.URL != ""
		}
		if !ok || !slices.Contains(types, e.Type) {
			return "", nil, false
		}
		text, links = text+shown, append(links, inner...)
	}
	return text, links, len(elements) > 0
}
