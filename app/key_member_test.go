package app_test

import (
	"net/url"
	"path/filepath"
	"testing"

	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

func TestAMemberSeesOnlyThePolicyOfTheirOwnKeys(t *testing.T) {
	config := filepath.Join(t.TempDir(), "config.yaml")
	writeFile(t, config, "admin: {roles: [{role: member, who: ["+kim+"], keys: [bot]}]}")
	s, server := startWithMail(t, "SAYSO_CONFIG="+config)
	s.tighten(wire.KeyInput{MinApprovals: new(2), Owner: new("owner@acme.example"), WebhookURL: new("https://127.0.0.1:9/hushhush")})
	s.oauthClient().signIn()
	other, client := s.newKey("payroll", wire.KeyInput{}), s.clientsOf("bot")[0].ID
	s.askForLink(kim)
	member, path := s.spend(s.mailedLink(server, 1)), "/keys/"+s.key.ID

	for _, page := range []reply{member.get("/keys"), member.get(path)} {
		page.is(200).says("Approvals need 2")
		for _, hidden := range []string{"payroll", "owner@", "hushhush", client, "/keys/new", "/rotate", "Save"} {
			lacks(t, page.body, hidden)
		}
	}
	member.get("/keys/" + other.ID).is(404)
	for _, page := range []string{"/keys/new", path + "/rotate", path + "/revoke"} {
		member.get(page).is(403)
	}
	for _, action := range []string{"/keys", path, path + "/rotate", path + "/revoke", path + "/clients/revoke"} {
		member.post(action, url.Values{"client": {client}}).is(403)
	}
}

func TestAMemberDoesNotSeeAKeyWhoseNameDiffersOnlyOutsideASCII(t *testing.T) {
	for name, startOn := range map[string]func(testing.TB, ...string) *site{"SQLite": startOnSQLite, "PostgreSQL": startOnPostgres} {
		t.Run(name, func(t *testing.T) {
			config, server := filepath.Join(t.TempDir(), "config.yaml"), mailtest.Start(t, mailtest.Options{})
			writeFile(t, config, "admin: {roles: [{role: member, who: ["+kim+"], keys: [üBER]}]}")
			s := startOn(t, append(server.Env(), "SAYSO_CONFIG="+config)...)
			ours, theirs := s.newKey("über", wire.KeyInput{}), s.newKey("Über", wire.KeyInput{})
			own, other := s.as(ours).create(`{"title":"qqours"}`), s.as(theirs).create(`{"title":"qqtheirs"}`)
			s.askForLink(kim)
			member := s.spend(s.mailedLink(server, 1))

			member.get("/keys/" + ours.ID).is(200)
			member.get("/requests/" + own.RequestID).is(200)
			member.get("/keys/" + theirs.ID).is(404)
			member.get("/requests/" + other.RequestID).is(404)
			lacks(t, member.get("/keys").is(200).says("über").body, "Über")
			lacks(t, member.get("/requests").is(200).says("qqours").body, "qqtheirs")
		})
	}
}
