// Package ntfytest runs ntfy on loopback for a test: a stand-in, or the real program.
package ntfytest

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"sayso/delivery/carrier/carriertest"
)

// Token may write to everyone's topic, and read none.
const Token = "tk_writerwriterwriterwriterwrite"

type object = carriertest.Object

// Topics are people's, by address.
type Topics map[string]string

func newTopics(addresses []string) Topics {
	topics := Topics{}
	for i, address := range addresses {
		topics[strings.ToLower(address)] = fmt.Sprint("sayso-", i)
	}
	return topics
}

func (t Topics) env(url string) []string {
	var entries []string
	for address, topic := range t {
		entries = append(entries, address+"="+topic)
	}
	return []string{"SAYSO_CHANNELS_NTFY_URL=" + url, "SAYSO_CHANNELS_NTFY_TOKEN=" + Token, "SAYSO_CHANNELS_NTFY_TOPICS=" + strings.Join(entries, ",")}
}

func (t Topics) owner(topic string) string {
	for address := range t {
		if t[address] == topic {
			return address
		}
	}
	return ""
}

// Notification is one as it is published, and as a subscriber gets it.
type Notification struct {
	Event      string `json:"event"`
	Topic      string `json:"topic"`
	SequenceID string `json:"sequence_id"`
	Title      string `json:"title"`
	Message    string `json:"message"`
	Priority   int    `json:"priority"`
	Click      string `json:"click"`
	Actions    []struct{ Action, Label, URL string }
}

// Server is a stand-in whose default access is deny-all. A person's messages are those that their app would show.
type Server struct {
	*carriertest.Service
	Topics Topics
	public bool
}

// Start returns a stand-in with a topic for each address.
func Start(t testing.TB, addresses ...string) *Server {
	t.Helper()
	s := &Server{Topics: newTopics(addresses)}
	s.Service = carriertest.Start(t, carriertest.API{Serve: s.serve, Limit: limit})
	return s
}

// Env returns the settings that make Sayso use the server.
func (s *Server) Env() []string { return s.Topics.env(s.URL) }

// LetAnyoneRead opens the topics to all.
func (s *Server) LetAnyoneRead() { s.Do(func() { s.public = true }) }

// limit does not say how long to wait, as ntfy does not.
func limit(w http.ResponseWriter, _ time.Duration) { refuse(w, 42901) }

func refuse(w http.ResponseWriter, code int) {
	carriertest.Answer(w, code/100, object{"code": code, "http": code / 100, "error": "Words for a person."})
}

var (
	name     = regexp.MustCompile(`^[\w-]{1,64}$`)
	twoNames = regexp.MustCompile(`^/([\w-]{1,64})/([\w-]{1,64})$`)
)

func (s *Server) serve(w http.ResponseWriter, r *http.Request, body []byte, inbox *carriertest.Inbox) {
	login := r.Header.Get("Authorization")
	path := twoNames.FindStringSubmatch(r.URL.Path)
	switch route := r.Method + " " + r.URL.Path; {
	case login != "" && login != "Bearer "+Token:
		refuse(w, 40101)
	case route == "GET /v1/account":
		carriertest.Answer(w, http.StatusOK, object{"username": "sayso"})
	case route == "POST /":
		s.publish(w, r, body, inbox)
	case path == nil:
		refuse(w, 40401)
	case r.Method == http.MethodGet && path[2] == "auth" && s.public:
		carriertest.Answer(w, http.StatusOK, object{"success": true})
	case r.Method != http.MethodDelete || login == "" || s.Topics.owner(path[1]) == "":
		refuse(w, 40301)
	default:
		if old := inbox.Find(r.URL.Path); old != nil {
			old.Delete()
		}
		carriertest.Answer(w, http.StatusOK, object{"event": "message_delete"})
	}
}

func (s *Server) publish(w http.ResponseWriter, r *http.Request, body []byte, inbox *carriertest.Inbox) {
	var n Notification
	switch {
	case len(body) > 8192:
		refuse(w, 41303)
	case !carriertest.Decode(r, body, &n):
		refuse(w, 40024)
	case r.Header.Get("Authorization") == "" || s.Topics.owner(n.Topic) == "":
		refuse(w, 40301)
	case len(n.Message) > 4096, len(n.Actions) > 3, n.Priority > 5, !name.MatchString(n.SequenceID):
		refuse(w, 40000)
	default:
		s.keep(n, body, inbox)
		carriertest.Answer(w, http.StatusOK, object{"event": "message"})
	}
}

// bareURL finds what the apps make a link of by themselves.
var bareURL = regexp.MustCompile(`https?://\S+`)

func (s *Server) keep(n Notification, body []byte, inbox *carriertest.Inbox) {
	text := n.Title + "\n" + n.Message
	links := bareURL.FindAllString(text, -1)
	for _, action := range n.Actions {
		text, links = text+"\n"+action.Label, append(links, action.URL)
	}
	id := "/" + n.Topic + "/" + n.SequenceID
	if old := inbox.Find(id); old != nil {
		old.Edit(text, links, body)
		return
	}
	inbox.Add(carriertest.Message{ID: id, To: s.Topics.owner(n.Topic), Text: text, Links: links, Body: body})
}
