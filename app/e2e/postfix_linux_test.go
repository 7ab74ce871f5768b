package e2e

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

// postfixSettings deliver into folders, and have no way for a mail to leave.
const postfixSettings = `compatibility_level = 3.6
queue_directory = DIR/queue
data_directory = DIR/data
maillog_file = /dev/stdout
myhostname = mail.acme.example
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
smtpd_peername_lookup = no
mydestination =
mynetworks =
relay_domains =
alias_maps =
default_transport = error
relay_transport = error
local_transport = error
virtual_mailbox_domains = DIR/domains
virtual_mailbox_base = DIR/mail
virtual_mailbox_maps = inline:{ kim@acme.example=kim/, lee@xn--mller-kva.example=lee/, sam@later.example=sam/ }
virtual_minimum_uid = 1
virtual_uid_maps = static:65534
virtual_gid_maps = static:65534
smtpd_tls_security_level = encrypt
smtpd_tls_chain_files = DIR/tls.pem
smtpd_sasl_auth_enable = yes
smtpd_sasl_local_domain = acme.example
cyrus_sasl_config_path = DIR/config/sasl
smtpd_client_restrictions = permit_sasl_authenticated, reject
smtpd_relay_restrictions = reject_unauth_destination
`

// postfixServices lack the smtp and lmtp clients, so nothing can dial.
const postfixServices = `ADDRESS inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
tlsmgr unix - - n 1000? 1 tlsmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
proxymap unix - - n - - proxymap
anvil unix - - n - 1 anvil
error unix - - n - - error
retry unix - - n - - error
virtual unix - n n - - virtual
postlog unix-dgram n - n - 1 postlogd
`

// postfix is an instance of its own on loopback, which wants STARTTLS and a login.
type postfix struct {
	*process
	dir, port string
}

func startPostfix(t *testing.T) *postfix {
	dir := must(os.MkdirTemp("", "sayso-postfix-")) //nolint:usetesting // the test's own is closed to Postfix's user
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	address := free.Addr().String()
	must(0, free.Close())
	p := &postfix{dir: dir}
	_, p.port, _ = net.SplitHostPort(address)
	p.makeFolders()

	lender := httptest.NewTLSServer(nil) // for its certificate, which is good for 127.0.0.1
	lender.Close()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))})
	p.write("ca.pem", string(certificate))
	p.write("tls.pem", string(key)+string(certificate))
	p.write("domains", "acme.example\nxn--mller-kva.example\n")
	p.write("config/main.cf", strings.ReplaceAll(postfixSettings, "DIR", dir))
	p.write("config/master.cf", strings.ReplaceAll(postfixServices, "ADDRESS", address))
	p.write("config/sasl/smtpd.conf", "pwcheck_method: auxprop\nauxprop_plugin: sasldb\nmech_list: PLAIN LOGIN\nsasldb_path: "+dir+"/data/sasldb\n")
	account := exec.Command("saslpasswd2", "-p", "-c", "-f", dir+"/data/sasldb", "-u", "acme.example", "sayso")
	account.Stdin = strings.NewReader("right")
	if out, err := account.CombinedOutput(); err != nil {
		t.Fatalf("saslpasswd2: %v\n%s", err, out)
	}
	must(0, os.Chmod(dir+"/data/sasldb", 0o644)) //nolint:gosec // Postfix's user reads it

	daemons := strings.TrimSpace(string(must(exec.Command("postconf", "-c", dir+"/config", "-h", "daemon_directory").Output())))
	master := exec.CommandContext(t.Context(), filepath.Join(daemons, "master"), "-c", dir+"/config", "-s")
	master.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
	master.Cancel = func() error { return master.Process.Signal(syscall.SIGTERM) } // on which it ends its children
	p.process = startCommand(t, master)
	p.awaitLog("daemon started")
	return p
}

func (p *postfix) makeFolders() {
	uid := must(strconv.Atoi(must(user.Lookup("postfix")).Uid))
	folders := map[string]int{".": 0, "config/sasl": 0, "queue/pid": 0, "data": uid, "mail": 65534}
	for name := range strings.FieldsSeq("incoming active deferred hold corrupt bounce defer trace flush private public") {
		folders["queue/"+name] = uid
	}
	for name, owner := range folders {
		path := filepath.Join(p.dir, name)
		must(0, os.MkdirAll(path, 0o755)) //nolint:gosec // Postfix runs as several users
		must(0, os.Chmod(path, 0o755))    //nolint:gosec // likewise
		must(0, os.Chown(path, owner, -1))
	}
}

func (p *postfix) write(name, content string) {
	path := filepath.Join(p.dir, name)
	must(0, os.WriteFile(path, []byte(content), 0o644)) //nolint:gosec // Postfix's user reads it
	past := time.Now().Add(-time.Minute)                // Postfix waits for a fresh file to settle
	must(0, os.Chtimes(path, past, past))
}

func (p *postfix) awaitLog(text string) {
	p.t.Helper()
	eventually(p.t, func() error { return wantCount(min(strings.Count(p.Stdout.String(), text), 1), 1) })
}

func (p *postfix) env() []string {
	return []string{
		"SAYSO_SMTP_HOST=127.0.0.1", "SAYSO_SMTP_PORT=" + p.port, "SAYSO_SMTP_FROM=ask@acme.example",
		"SAYSO_SMTP_USERNAME=sayso", "SAYSO_SMTP_PASSWORD=right", "SAYSO_TLS_CA_FILE=" + p.dir + "/ca.pem",
	}
}

// onlyMail waits for the one mail in a mailbox.
func (p *postfix) onlyMail(mailbox string) mailtest.Message {
	p.t.Helper()
	var files []string
	eventually(p.t, func() error {
		files = must(filepath.Glob(filepath.Join(p.dir, "mail", mailbox, "new", "*")))
		return wantCount(len(files), 1)
	})
	return must(mailtest.Read(bytes.NewReader(must(os.ReadFile(files[0])))))
}

func TestMailThroughPostfix(t *testing.T) {
	if os.Getenv("SAYSO_POSTFIX") == "" {
		t.Skip("set SAYSO_POSTFIX=1 to run this, as root, with Debian's postfix and sasl2-bin")
	}
	p := startPostfix(t)
	in := install(t, append(p.env(), "SAYSO_LIMITS_ENABLED=false")...)
	s := in.serve("agent")
	// The call returns after the first attempt, so its time holds the commit and Postfix's acceptance.
	ask := func(address, want string) (request, time.Duration) {
		t.Helper()
		began := time.Now()
		reply := s.call(http.MethodPost, "/v1/requests", `{"title":"Deploy?","approval":{},"sendEmail":true,"audience":{"recipients":[{"email":"`+address+`"}]}}`)
		took := time.Since(began)
		created := decode[wire.Created](t, reply)
		if got := string(created.Links[0].Email); got != want {
			t.Fatalf("the mail to %s is %s, want %s", address, got, want)
		}
		return request{server: s, ID: created.RequestID}, took
	}

	r, first := ask("kim@acme.example", "sent")
	m := p.onlyMail("kim")
	wantIn(t, m.Header.Get("Received"), "with ESMTPSA")
	answerByJSON(t, m.Link(), `{"decision":"approved"}`)
	wantIn(t, string(r.status().Verdict), "approved")

	const rounds = 21
	var reused, anew []time.Duration
	for range rounds {
		_, took := ask("kim@acme.example", "sent")
		reused = append(reused, took)
	}
	ask("nobody@acme.example", "failed")
	p.awaitLog("User unknown")
	p.awaitLog(fmt.Sprintf("auth=1 mail=%d ", rounds+2))
	for range rounds {
		_, took := ask("kim@acme.example", "sent")
		anew = append(anew, took)
		ask("nobody@acme.example", "failed") // which ends the connection
	}
	slices.Sort(reused)
	slices.Sort(anew)
	t.Logf("from the create call to its reply that Postfix has the mail: %v with both just started", first)
	t.Logf("on a new connection: median %v, worst %v; on a reused one: median %v, worst %v", anew[rounds/2], anew[rounds-1], reused[rounds/2], reused[rounds-1])

	ask("lee@müller.example", "sent")
	wantIn(t, p.onlyMail("lee").Header.Get("To"), "lee@xn--mller-kva.example")

	r, _ = ask("sam@later.example", "queued")
	p.awaitLog("554 5.7.1 <sam@later.example>: Relay access denied")
	wantIn(t, string(s.call(http.MethodGet, r.path()+"/deliveries", "")), "554 5.7.1", "operator")
	doctor := in.start("doctor", "--send-to", "sam@later.example")
	doctor.wait()
	wantIn(t, doctor.Stdout.String(), "logged in", "Relay access denied")
	p.write("domains", "later.example\n")
	must(0, p.cmd.Process.Signal(syscall.SIGHUP))
	wantIn(t, p.onlyMail("sam").Text, "Deploy?")
}
