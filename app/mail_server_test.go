package app_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"sayso/delivery/mail/mailtest"
)

func TestTheSendersTroubleIsRetriedAndToldToTheOperator(t *testing.T) {
	s, server := startWithMail(t)
	server.RefuseSaying(kim, 554, "5.7.1 <"+kim+">: Relay access denied")
	c := s.create(`{"title":"a","reminders":[],` + toKim + `}`)
	equal(t, c.Links[0].Email, "queued")
	contains(t, s.deliveries(c)[0].Detail, "operator")
	lacks(t, s.deliveries(c)[0].Detail+s.log.String(), kim)
	s.shell(server.Env()...).doctor(1, "--send-to", kim).has("fail mail", "554 5.7.1", "Relay access denied", "smtp.username")

	server.Refuse(kim, 0)
	s.pass(6*time.Second, c)
	equal(t, len(server.To(kim)), 1)
}

func TestMailWithOAuth(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{TLS: "starttls", Issuer: mailtest.StartIssuer(t)})
	file := t.TempDir() + "/secret"
	must(0, os.WriteFile(file, []byte(mailtest.ClientSecret+"\r\n"), 0o600))(t)
	s := start(t, append(server.Env(), "SAYSO_SMTP_OAUTH_CLIENT_SECRET=", "SAYSO_SMTP_OAUTH_CLIENT_SECRET_FILE="+file)...)
	equal(t, s.create(`{"title":"a",` + toKim + `}`).Links[0].Email, "sent")

	with := func(env ...string) shell { return s.shell(append(server.Env(), env...)...) }
	with().doctor(0, "--send-to", kim).has("ok mail", "got a token")
	f := with("SAYSO_SMTP_OAUTH_CLIENT_SECRET=mistaken").doctor(1).has("fail mail", "invalid_client", "AADSTS7000215", "expired")
	lacks(t, strings.Join(f.lines, ""), "mistaken")
	with("SAYSO_SMTP_USERNAME=another").doctor(1).has("fail mail", "535", "smtp.oauth.scopes")
}

func TestSignInsAndJobsShareTheMailServersConnections(t *testing.T) {
	s, server := startWithMail(t, kimIsAdmin)
	s.create(`{"title":"a",` + toKim + `}`)
	s.askForLink(kim).is(200)
	s.mailedLink(server, 2)
	equal(t, server.Connections().Total, 1)
}
