package app_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"sayso/app/wire"
)

func (s *site) clientsOf(key string) (clients []wire.KeyClient) {
	s.t.Helper()
	must(0, json.Unmarshal([]byte(s.shell().prints("keys", "clients", key, "--json")), &clients))(s.t)
	return clients
}

func TestTwoPeopleWithOneClientAndOneKeyAreCutOffOneByOne(t *testing.T) {
	s, p := startWithPublisher(t)
	equal(t, strings.TrimSpace(s.shell().prints("keys", "clients", "bot", "--json")), "[]")
	c, began := s.clientAt(p.URL+"/client.json"), s.clock.Now()
	ava := c.signIn()
	s.clock.Advance(time.Minute)
	ben := c.signIn()
	s.clock.Advance(time.Minute)
	ava = c.refreshed(ava.RefreshToken)
	c.code() // someone who has not got as far as tokens
	other := s.as(s.newKey("other", wire.KeyInput{}))
	other.oauthClient().signIn()

	listed := s.clientsOf("bot")
	equal(t, len(listed), 2)
	equal(t, listed[1], wire.KeyClient{
		ID: listed[1].ID, Name: "Desk Agent", ClientID: c.ID, VouchedBy: p.host(), RedirectURI: callback, Endpoint: s.url + "/mcp",
		SignedInAt: began, RefreshedAt: s.clock.Now(),
	})
	equal(t, listed[0].RefreshedAt.IsZero(), true)
	contains(t, s.shell().prints("keys", "clients", "bot"), listed[0].ID+"  Desk Agent  "+p.host())

	for _, args := range [][]string{{"other", "--revoke", listed[1].ID}, {"bot", "--revoke", "grant_a"}} {
		_, complaint := s.shell().exits(1, append([]string{"keys", "clients"}, args...)...)
		contains(t, complaint, "no client with the id")
	}
	s.ping(ava.AccessToken).is(200)

	s.shell().prints("keys", "clients", "bot", "--revoke", listed[1].ID)
	s.ping(ava.AccessToken).is(401)
	c.refresh(ava.RefreshToken).refused(400, "invalid_grant")
	s.ping(ben.AccessToken).is(200)
	contains(t, s.shell().prints("audit"), "client: "+listed[1].ID+" (Desk Agent) → (none)")

	must(s.Keys.Rotate(t.Context(), operator, "bot", false))(t)
	equal(t, len(s.clientsOf("bot")), 0)
	equal(t, len(s.clientsOf("other")), 1)
	s.clock.Advance(90 * day)
	equal(t, len(s.clientsOf("other")), 0)
}

func TestCuttingAClientOffEndsItsWait(t *testing.T) {
	for name, cutOff := range map[string]func(s *site, id string){
		"by command": func(s *site, id string) { s.shell().prints("keys", "clients", "bot", "--revoke", id) },
		"on the key's page": func(s *site, id string) {
			admin, path := s.console(), "/keys/"+s.key.ID
			click := admin.get(path).says("Helper", "Its own claim", id, "/mcp", "Not yet").page().Press("Cut off")
			for range 2 {
				to := must(url.Parse(admin.post(path+"/clients/revoke", click).is(303).header.Get("Location")))(s.t)
				admin.get(path+"?"+to.RawQuery).says("no longer signed in", "There are none")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			request, tokens := s.create(`{"title":"a"}`), s.oauthClient().signIn()
			call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"getStatus","arguments":{"requestId":"` + request.RequestID + `","wait":30}}}`
			wait := background(func() reply {
				return s.send("POST", "/mcp", call, "Authorization", "Bearer "+tokens.AccessToken, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
			})
			s.waiters(1)
			cutOff(s, s.clientsOf("bot")[0].ID)
			contains(t, wait().body, "has been revoked")
			equal(t, strings.Count(s.auditTrail(), "keys clients --revoke"), 1)
			s.ping(s.key.Key).is(200)
		})
	}
}
