package app_test

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"sayso/app/keys"
	"sayso/app/wire"
)

func (s *site) keyNamed(name string) (found wire.Key) {
	for _, key := range must(s.Keys.List(s.t.Context(), operator))(s.t) {
		if key.Name == name {
			found = key
		}
	}
	return found
}

// shownSecrets returns the API key and the webhook secret on a page.
func (r reply) shownSecrets() (shown wire.Key) {
	r.t.Helper()
	text := r.is(200).page().Text()
	return wire.Key{Key: regexp.MustCompile(`sayso_\w{26}`).FindString(text), WebhookSecret: regexp.MustCompile(`whsec_\S+=`).FindString(text)}
}

func TestAnOlderKeyFormUndoesNothing(t *testing.T) {
	s := start(t)
	admin, path := s.console(), "/keys/"+s.key.ID
	s.tighten(wire.KeyInput{AllowRecipients: &[]string{"@acme.example", "@partner.example"}})
	form := admin.get(path).page().Fill("Owner’s email", "lee").Fill("Fewest approvers", "3")
	s.tighten(wire.KeyInput{AllowRecipients: &[]string{"@acme.example"}, RequireVerify: new(true), MinApprovals: new(2)})
	tightened := fmt.Sprint(s.keyNamed("bot").Settings())

	// A refusal for another reason does not make the form forget how old it is.
	form = admin.post(path, form.Press("Save")).is(422).page().Fill("Owner’s email", "lee@acme.example")
	again := admin.post(path, form.Press("Save")).is(409).says(
		"Nothing was saved", "Who it may ask went from “@acme.example, @partner.example” to “@acme.example”.",
		"Confirm approvals by email code went from “off” to “on”.", "Fewest approvers went from “not set” to “2”. You changed this too",
	)
	equal(t, strings.Count(again.body, "You changed this too"), 1)
	equal(t, fmt.Sprint(s.keyNamed("bot").Settings()), tightened)

	admin.post(path, again.page().Press("Save")).is(303)
	key := s.keyNamed("bot")
	equal(t, fmt.Sprint(key.Owner, key.AllowRecipients, key.RequireVerify, key.MinApprovals), "lee@acme.example[@acme.example] true 3")
}

func TestEverySettingOfAKeySurvivesItsFormAndIsNoticedWhenChanged(t *testing.T) {
	s := start(t)
	admin, path := s.console(), "/keys/"+s.key.ID
	values := map[string]string{
		wire.KeyOwner: "lee@acme.example", wire.KeyWebhookURL: "https://127.0.0.1/a,b", wire.KeyAllowRecipients: "o'neil@acme.example,@acme.example",
		wire.KeyMinApprovals: "2", wire.KeyMinRetention: "36h",
	}
	for _, name := range wire.KeySettingNames() {
		older := admin.get(path).page().Press("Save")
		flag := "--" + name
		if values[name] != "" {
			flag += "=" + values[name]
		}
		s.shell().prints("keys", "update", "bot", flag)
		contains(t, admin.post(path, older).is(409).body, `href="#`+name+`"`)
		admin.post(path, admin.get(path).page().Press("Save")).is(303)
	}
	equal(t, strings.Count(s.auditTrail(), "keys update"), len(wire.KeySettingNames()))
}

func TestSavingOrRevokingTwiceEndsOnTheSamePage(t *testing.T) {
	s := start(t)
	admin, path := s.console(), "/keys/"+s.key.ID
	s.create(`{"title":"Lunch poll","audience":{"kind":"open"}}`)
	s.create(`{"title":"For one"}`)
	save := admin.get(path).page().Pick("Forbid open links It may ask only named people.").Fill("Who it may ask", "").Press("Save")
	for range 2 {
		equal(t, admin.follow(admin.post(path, save)).says("The key is saved", "This closed 1 open request").listed(), "Lunch poll")
	}
	revoke := admin.get(path + "/revoke").page().Press("Revoke the key")
	for range 2 {
		equal(t, admin.follow(admin.post(path+"/revoke", revoke)).says("The key is revoked").listed(), "For one")
	}
	equal(t, strings.Count(s.auditTrail(), "keys update")+strings.Count(s.auditTrail(), "keys revoke"), 2)

	successor := s.newKey("bot", wire.KeyInput{})
	admin.post(path+"/revoke", revoke).is(303)
	s.ping(successor.Key).is(200)
}

// sentFiveTimes posts a form four times at once and then again, and returns the secrets that each page shows.
func (c console) sentFiveTimes(path string, form url.Values) wire.Key {
	t := c.s.t
	t.Helper()
	pages := make([]reply, 4)
	together(len(pages), func(i int) reply {
		pages[i] = c.post(path, form)
		return pages[i]
	})
	c.s.clock.Advance(14 * time.Minute)
	shown := c.post(path, form).shownSecrets()
	for _, page := range pages {
		equal(t, fmt.Sprint(page.shownSecrets()), fmt.Sprint(shown))
	}
	return shown
}

func TestCreatingAKeyTwiceShowsItsSecretTwice(t *testing.T) {
	s := start(t)
	admin := s.console()
	page := admin.get("/keys/new").page().Fill("Name", "new").Fill("Fewest approvers", "2")
	form := page.Press("Create the key")
	shown := admin.sentFiveTimes("/keys", form)
	s.ping(shown.Key).is(200)
	equal(t, strings.Count(s.auditTrail(), "keys create"), 2) // with the harness's own

	s.console().post("/keys", form).is(422).says("already a key named")
	admin.post("/keys", page.Fill("Fewest approvers", "3").Press("Create the key")).is(422).says("has made the key")
	other := admin.post("/keys", page.Fill("Name", "newer").Press("Create the key")).shownSecrets()
	equal(t, other.Key != shown.Key, true)

	s.stop()
	kept := s.log.String() + string(s.seize().Bytes)
	lacks(t, kept, shown.Key)
	lacks(t, kept, form.Get("nonce"))
	s.serve()
	equal(t, admin.post("/keys", form).shownSecrets().Key, shown.Key)
	s.clock.Advance(time.Minute)
	lacks(t, admin.post("/keys", form).is(422).says("has made the key").body, shown.Key)
}

func TestAFormDoesNotBringBackASecretThatWasEnded(t *testing.T) {
	s := start(t)
	admin := s.console()
	form := admin.get("/keys/new").page().Fill("Name", "new").Press("Create the key")
	first := admin.post("/keys", form).shownSecrets()
	must(s.Keys.Rotate(t.Context(), operator, "new", true))(t)
	admin.post("/keys", form).is(422)
	must(s.Keys.Revoke(t.Context(), operator, "new"))(t)
	again := admin.post("/keys", form).is(422)
	s.ping(first.Key).is(401)
	equal(t, admin.post("/keys", again.page().Press("Create the key")).shownSecrets().Key != first.Key, true)
}

const tickLeaked = "It has leaked Also end the old webhook secret now, and replace every link that is still open."

func TestRotatingTwiceRotatesOnce(t *testing.T) {
	for name, c := range map[string]struct{ builtIn, leaked bool }{"plain": {}, "leaked": {leaked: true}, "built in": {builtIn: true}} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			request := s.create(`{"title":"a"}`)
			admin, path := s.console(), "/keys/"+s.key.ID+"/rotate"
			if c.builtIn {
				path = "/keys/" + s.keyNamed("local").ID + "/rotate"
			}
			page := admin.get(path).page()
			if c.leaked {
				page.Pick(tickLeaked)
			}
			form := page.Press("Rotate the key")
			shown := admin.sentFiveTimes(path, form)
			equal(t, shown.WebhookSecret != "" && (shown.Key == "") == c.builtIn, true)
			equal(t, s.visit(request.Links[0].URL).status == 200, !c.leaked)

			lacks(t, s.console().post(path, form).is(409).body, "whsec_")
			s.clock.Advance(time.Minute)
			lacks(t, admin.post(path, form).is(409).says("Nothing was changed").body, "whsec_")
			equal(t, strings.Count(s.auditTrail(), "keys rotate"), 1)
			if !c.builtIn {
				s.ping(shown.Key).is(200)
				s.ping(s.key.Key).is(401)
			}
		})
	}
}

func TestAnOlderFormEndsNoNewerSecretUnasked(t *testing.T) {
	s := start(t)
	admin, path := s.console(), "/keys/"+s.key.ID
	rotate := admin.get(path + "/rotate").page().Pick(tickLeaked).Press("Rotate the key")
	revoke := admin.get(path + "/revoke").page().Press("Revoke the key")
	newer := must(s.Keys.Rotate(t.Context(), operator, "bot", false))(t)

	admin.post(path+"/revoke", revoke).is(409).says("Nothing was changed", "got new secrets on")
	again := admin.post(path+"/rotate", rotate).is(409).says("Nothing was changed")
	s.ping(newer.Key).is(200)

	newest := admin.post(path+"/rotate", again.page().Press("Rotate the key")).shownSecrets()
	contains(t, s.auditTrail(), "keys rotate --leaked")
	s.ping(newer.Key).is(401)
	admin.post(path+"/revoke", admin.post(path+"/revoke", revoke).is(409).page().Press("Revoke the key")).is(303)
	s.ping(newest.Key).is(401)
}

func TestALeakedKeysLinksAreReplacedThoughTheBrowserHangsUp(t *testing.T) {
	s := start(t)
	request := s.create(`{"title":"a"}`)
	hungUp, hangUp := context.WithCancel(t.Context())
	hangUp()
	must(s.Keys.RotateByForm(hungUp, operator, keys.Form{Nonce: keys.NewNonce()}, s.key.ID, true))(t)
	equal(t, s.visit(request.Links[0].URL).status != 200, true)
}

func TestRequiringSingleSignOnWithoutAProviderWarns(t *testing.T) {
	s := start(t)
	out, warning := s.shell().exits(0, "keys", "update", "bot", "--require-sso", "--json")
	contains(t, out, `"requireSso": true`)
	contains(t, warning, "oidc.issuer")
	contains(t, s.shell().prints("keys", "list"), "--require-sso")
	s.console().get("/keys/" + s.key.ID).says("oidc.issuer")
	_, warning = s.shell().exits(0, "keys", "update", "bot", "--require-sso=false")
	equal(t, warning, "")
}
