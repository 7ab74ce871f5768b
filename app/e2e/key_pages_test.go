package e2e

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"sayso/app/wire"
)

func TestAKeysPagesOffTheHappyPath(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	p := o.signIn(device{})
	const secret = `document.querySelector(".secrets code").textContent`

	p.visit(o.URL + "/admin/keys/new")
	p.fill("Name", "deploys")
	p.fill("Who it may ask", "acme.example\npartner.example")
	p.tap("Create the key")
	p.see("Keep these secrets now")
	created := read[string](p, secret)
	p.reload()
	want(p, created, secret)

	path := o.URL + "/admin/keys/" + decode[wire.Key](t, o.in.run("keys", "update", "deploys", "--min-approvals", "1", "--json")).ID
	p.visit(path)
	p.fill("Owner’s email", "ops@acme.example")
	p.fill("Fewest approvers", "3")
	o.in.run("keys", "update", "deploys", "--require-verify", "--min-approvals", "2", "--allow-recipients", "@acme.example")
	p.tap("Save")
	p.see("Nothing was saved")
	p.inspect("key-overtaken")
	p.tap("Save")
	p.see("Asks only @acme.example · Approvals by email code · Approvals need 3")
	p.settle()
	p.visit(o.URL + "/admin/audit")
	p.see("min-approvals: 2 → 3")
	p.inspect("key-audit")

	p.visit(path + "/rotate")
	o.in.run("keys", "rotate", "deploys")
	p.tap("Rotate the key")
	p.see("Nothing was changed")
	p.inspect("rotate-overtaken")
	p.tap("Rotate the key")
	p.see("Keep these secrets now")
	rotated := read[string](p, secret)
	p.reload()
	want(p, rotated, secret)
}

func TestAClientThatAHostVouchesForIsLetInAndCutOff(t *testing.T) {
	t.Parallel()
	publisher := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"client_id":"https://%s/client.json","client_name":"Desk Agent","redirect_uris":["http://127.0.0.1/back"]}`, r.Host) //nolint:gosec // it is JSON, for the test's own server
	}))
	t.Cleanup(publisher.Close)
	roots := filepath.Join(t.TempDir(), "roots.pem")
	must(0, os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: publisher.Certificate().Raw}), 0o600))
	o := newOffice(t, "SAYSO_TLS_CA_FILE="+roots, "SAYSO_OAUTH_METADATA_HOSTS=127.0.0.1")

	// The pair from RFC 7636, appendix B.
	const verifier, challenge = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk", "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
	id := publisher.URL + "/client.json"
	client := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply, err := http.PostForm(o.URL+"/token", url.Values{"grant_type": {"authorization_code"}, "client_id": {id}, "code": {r.URL.Query().Get("code")}, "code_verifier": {verifier}})
		if err == nil {
			fmt.Fprintf(w, "<!doctype html><p>The token endpoint said %d", reply.StatusCode)
			_ = reply.Body.Close()
		}
	}))
	t.Cleanup(client.Close)
	link := o.URL + "/authorize?" + url.Values{
		"response_type": {"code"}, "client_id": {id}, "redirect_uri": {client.URL + "/back"}, "code_challenge": {challenge}, "code_challenge_method": {"S256"},
	}.Encode()
	for range 2 {
		user := open(t, link)
		user.see("Connect Desk Agent to Sayso?", "Vouched for by")
		user.photograph("consent-vouched")
		user.wantNoViolations()
		user.connect(o.Key, "The token endpoint said 200")
	}

	p := o.signIn(device{})
	p.visit(o.URL + "/admin/keys")
	p.tap("Travel desk")
	p.inspect("key-clients")
	clients := decode[[]wire.KeyClient](t, o.in.run("keys", "clients", "Travel desk", "--json"))
	read[bool](p, `(document.querySelector("button[name=client]").click(), true)`)
	p.see("no longer signed in", clients[1].ID)
	p.miss(clients[0].ID)
}
