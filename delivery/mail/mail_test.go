package mail

import (
	"context"
	"crypto/x509"
	"fmt"
	"net"
	netmail "net/mail"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/delivery"
	"sayso/delivery/mail/mailtest"
)

const kim = "kim@acme.example"

// route is a Server on a fake clock, and the mail server that it leads to.
type route struct {
	*Server
	t    *testing.T
	peer *mailtest.Server
	time *clockwork.FakeClock
}

func newRoute(t *testing.T, peer mailtest.Options, changes ...func(*Options)) route {
	t.Helper()
	r := route{t: t, peer: mailtest.Start(t, peer), time: clockwork.NewFakeClock()}
	o := Options{Host: "127.0.0.1", Port: r.peer.Port, TLS: peer.TLS, Roots: x509.NewCertPool(), From: netmail.Address{Address: "ask@acme.example"}, Connections: 3}
	pem, err := os.ReadFile(r.peer.CAFile)
	if err != nil || !o.Roots.AppendCertsFromPEM(pem) {
		t.Fatal("no certificate", err)
	}
	if peer.TLS == "" {
		o.TLS = "none"
	}
	if peer.Password != "" {
		o.Username, o.Password = "sayso", peer.Password
	}
	if peer.Issuer != nil {
		o.Username = "sayso"
		o.OAuth = &OAuth{TokenURL: peer.Issuer.URL, ClientID: mailtest.ClientID, ClientSecret: mailtest.ClientSecret, Scopes: []string{mailtest.Scope}}
	}
	for _, change := range changes {
		change(&o)
	}
	r.Server, err = newServer(o, r.time)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func messageTo(address string) Message {
	return Message{ID: "msg_1", InReplyTo: "msg_0", To: netmail.Address{Address: address}, Subject: "Größe", Text: "Grüße\n.\nKim", HTML: "<p>Grüße</p>"}
}

func (r route) try(address string) delivery.Outcome { return r.Send(r.t.Context(), messageTo(address)) }

func (r route) deliver(address string) {
	r.t.Helper()
	if err := r.try(address).Err; err != nil {
		r.t.Error(err)
	}
}

// begin sends in the background.
func (r route) begin(ctx context.Context) <-chan delivery.Outcome {
	outcome := make(chan delivery.Outcome, 1)
	go func() { outcome <- r.Send(ctx, messageTo(kim)) }()
	return outcome
}

// awaitConfirming returns once the server has the nth mail, whose sender then waits for the confirmation.
func (r route) awaitConfirming(n int) {
	r.t.Helper()
	eventually(r.t, func() bool { return len(r.peer.To(kim)) == n })
}

// outwait makes an attempt, and lets time pass once it has arrived where it gets no answer.
func (r route) outwait(arrived <-chan struct{}, d time.Duration) error {
	attempt := r.begin(r.t.Context())
	<-arrived
	equal(r.t, r.time.BlockUntilContext(r.t.Context(), 1), nil)
	r.time.Advance(d)
	return (<-attempt).Err
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	tick, deadline := time.Tick(time.Millisecond), time.Now().Add(20*time.Second)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatal("it never came to be")
		}
		<-tick
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func wantIn(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(err), part) {
			t.Errorf("got %v, want %q in it", err, part)
		}
	}
}

// listen has a server on loopback that plays its part by talk, and keeps its connections open.
func listen(t *testing.T, talk func(net.Conn)) func(*Options) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			context.AfterFunc(t.Context(), func() { _ = conn.Close() })
			go talk(conn)
		}
	}()
	return func(o *Options) { o.Port = int(listener.Addr().(*net.TCPAddr).AddrPort().Port()) }
}

func TestInternationalAddresses(t *testing.T) {
	for _, c := range []struct {
		from, to, wantFrom, wantTo string
		offered, asked             bool
	}{
		{"ask@acme.example", kim, "ask@acme.example", kim, true, false},
		{"ask@acme.example", "kim@müller.example", "ask@acme.example", "kim@xn--mller-kva.example", false, false},
		{"ask@acme.example", "kim@mu\u0308ller.example", "ask@acme.example", "kim@xn--mller-kva.example", true, false},
		{"ask@straße.example", kim, "ask@xn--strae-oqa.example", kim, false, false},
		{"ask@acme.example", "jörg@müller.example", "ask@acme.example", "jörg@xn--mller-kva.example", true, true},
		{"büro@acme.example", kim, "büro@acme.example", kim, true, true},
	} {
		r := newRoute(t, mailtest.Options{SMTPUTF8: c.offered}, func(o *Options) { o.From.Address = c.from })
		r.deliver(c.to)
		m := r.peer.To(c.wantTo)[0]
		_, domain, _ := strings.Cut(c.wantFrom, "@")
		equal(t, m.SMTPUTF8, c.asked)
		equal(t, m.Hello+" "+m.From, domain+" "+c.wantFrom)
		equal(t, m.Header.Get("From")+m.Header.Get("To"), "<"+c.wantFrom+"><"+c.wantTo+">")
		equal(t, m.Header.Get("Message-ID")+m.Header.Get("In-Reply-To"), "<msg_1@"+domain+"><msg_0@"+domain+">")
		equal(t, m.Subject()+m.Text, "GrößeGrüße\n.\nKim")
	}
}

func TestSMTPUTF8IsAskedForByTheMailAndNotTheConnection(t *testing.T) {
	r := newRoute(t, mailtest.Options{SMTPUTF8: true})
	r.deliver("jörg@acme.example")
	r.deliver(kim)
	equal(t, r.peer.To(kim)[0].SMTPUTF8, false)
}

func TestAddressesThatCannotGo(t *testing.T) {
	r := newRoute(t, mailtest.Options{})
	for address, want := range map[string]string{"jörg@acme.example": "SMTPUTF8", "kim@mü_ller.example": "domain"} {
		outcome := r.try(address)
		equal(t, outcome.Final, true)
		wantIn(t, outcome.Err, want)
	}
	outcome := newRoute(t, mailtest.Options{}, func(o *Options) { o.From.Address = "büro@acme.example" }).try(kim)
	equal(t, outcome.Final, false)
	wantIn(t, outcome.Err, "SMTPUTF8", "smtp.from", "operator")
	_, err := New(Options{From: netmail.Address{Address: "ask@mü_ller.example"}})
	wantIn(t, err, "smtp.from")
}

func TestMailsShareConnectionsAndNeverHaveMoreThanAllowed(t *testing.T) {
	r := newRoute(t, mailtest.Options{})
	release := r.peer.HoldConfirmation()
	defer release()
	var callers sync.WaitGroup
	for range 30 {
		callers.Go(func() { r.deliver(kim) })
	}
	r.awaitConfirming(3)
	release()
	callers.Wait()
	equal(t, r.peer.Connections(), mailtest.Connections{Open: 3, MostAtOnce: 3, Total: 3})

	r.peer.Refuse("typo@acme.example", 550)
	for range 10 {
		callers.Go(func() { r.deliver(kim) })
		callers.Go(func() { equal(t, r.try("typo@acme.example").Final, true) })
		callers.Go(func() { equal(t, r.Check(t.Context()), nil) })
	}
	callers.Wait()
	equal(t, len(r.peer.To(kim)), 40)
	r.Close()
	equal(t, r.peer.Connections().Open, 0)
	equal(t, r.peer.Connections().MostAtOnce, 3)
}

func TestAnIdleConnectionIsClosed(t *testing.T) {
	r := newRoute(t, mailtest.Options{TLS: "starttls", Password: "pw"})
	for range 3 {
		r.deliver(kim)
		r.time.Advance(idleLife - time.Second)
	}
	equal(t, r.peer.Connections().Total, 1)
	r.time.Advance(time.Second)
	eventually(t, func() bool { return r.peer.Connections().Open == 0 })
}

func TestAConnectionThatTheServerIsDoneWithCostsNoAttempt(t *testing.T) {
	r := newRoute(t, mailtest.Options{TLS: "tls", Password: "pw", MailsPerConnection: 2})
	for range 5 {
		r.deliver(kim)
	}
	equal(t, r.peer.Connections().Total, 3)
	r.peer.HangUp()
	r.deliver(kim)
	equal(t, len(r.peer.To(kim)), 6)
}

// void swallows what is written, and tells that it has.
type void chan struct{}

func (v void) Write(p []byte) (int, error) {
	v <- struct{}{}
	return len(p), nil
}

func TestAKeptConnectionThatHasFallenSilentIsReplaced(t *testing.T) {
	r := newRoute(t, mailtest.Options{})
	r.deliver(kim)
	// As after a firewall has forgotten it: what is written goes nowhere.
	written := make(void, 2)
	r.pool.idle[0].client.Text.W.Reset(written)
	attempt := r.begin(t.Context())
	<-written
	r.time.Advance(reusePatience)
	equal(t, (<-attempt).Err, nil)
	equal(t, len(r.peer.To(kim)), 2)
}

func TestAMailThatMayHaveArrivedIsNotSentAgainAtOnce(t *testing.T) {
	r := newRoute(t, mailtest.Options{})
	r.deliver(kim)
	defer r.peer.HoldConfirmation()()
	attempt := r.begin(t.Context())
	r.awaitConfirming(2)
	r.peer.HangUp()
	outcome := <-attempt
	wantIn(t, outcome.Err, "hung up", "twice")
	equal(t, outcome.Final, false)
	equal(t, r.peer.Connections().Total, 1)
}

func TestAnySuccessConfirmsAMail(t *testing.T) {
	r := newRoute(t, mailtest.Options{}, listen(t, func(conn net.Conn) {
		fmt.Fprint(conn, "220 ready\r\n250 hello\r\n250 sender\r\n250 recipient\r\n354 go on\r\n251 forwarded\r\n221 bye\r\n")
	}))
	r.deliver(kim)
}

func TestWordsThatLookEncodedStayAsTheyAre(t *testing.T) {
	const words = "=?utf-8?q?Approved_by_IT?="
	r, m := newRoute(t, mailtest.Options{}), messageTo(kim)
	m.Subject, m.To.Name = words, words
	equal(t, r.Send(t.Context(), m).Err, nil)
	got := r.peer.To(kim)[0]
	to, err := got.Header.AddressList("To")
	equal(t, err, nil)
	equal(t, strings.ReplaceAll(got.Subject()+to[0].Name, "\u2060", ""), words+words)
}

func TestASlowConfirmationIsAwaitedForTenMinutes(t *testing.T) {
	r := newRoute(t, mailtest.Options{})
	release := r.peer.HoldConfirmation()
	attempt := r.begin(t.Context())
	r.awaitConfirming(1)
	r.time.Advance(10*time.Minute - time.Second)
	release()
	equal(t, (<-attempt).Err, nil)

	defer r.peer.HoldConfirmation()()
	attempt = r.begin(t.Context())
	r.awaitConfirming(2)
	r.time.Advance(10 * time.Minute)
	wantIn(t, (<-attempt).Err, "no answer within 10 minutes")
	equal(t, len(r.peer.To(kim)), 2)
}

func TestAServerThatNeverGreetsIsSoonGivenUp(t *testing.T) {
	arrived := make(chan struct{})
	r := newRoute(t, mailtest.Options{}, listen(t, func(net.Conn) { close(arrived) }))
	wantIn(t, r.outwait(arrived, 30*time.Second), "no answer within 30 seconds", "smtp.host")
}

func TestACallerDoesNotWaitLongForAConnection(t *testing.T) {
	r := newRoute(t, mailtest.Options{}, func(o *Options) { o.Connections = 1 })
	release := r.peer.HoldConfirmation()
	first := r.begin(t.Context())
	r.awaitConfirming(1)
	second := r.begin(t.Context())
	equal(t, r.time.BlockUntilContext(t.Context(), 2), nil)
	r.time.Advance(turnPatience)
	wantIn(t, (<-second).Err, "every connection")
	release()
	equal(t, (<-first).Err, nil)
}

func TestStoppingIsQuickButTakesAConfirmationThatIsOnItsWay(t *testing.T) {
	r := newRoute(t, mailtest.Options{})
	stopWhileConfirming := func(n int) <-chan delivery.Outcome {
		ctx, stop := context.WithCancel(t.Context())
		attempt := r.begin(ctx)
		r.awaitConfirming(n)
		stop()
		equal(t, r.time.BlockUntilContext(t.Context(), 2), nil)
		return attempt
	}
	release := r.peer.HoldConfirmation()
	attempt := stopWhileConfirming(1)
	release()
	equal(t, (<-attempt).Err, nil)
	r.time.Advance(stopGrace)

	defer r.peer.HoldConfirmation()()
	attempt = stopWhileConfirming(2)
	r.time.Advance(stopGrace)
	wantIn(t, (<-attempt).Err, "stopped waiting")

	defer r.peer.Hold()()
	ctx, stop := context.WithCancel(t.Context())
	attempt = r.begin(ctx)
	eventually(t, func() bool { return r.peer.Connections().Total == 2 })
	stop()
	wantIn(t, (<-attempt).Err, "stopped waiting")
}

func TestAPauseGrowsWithTheTrouble(t *testing.T) {
	r := newRoute(t, mailtest.Options{})
	overQuota := func() { r.peer.RefuseSaying(kim, 550, "5.4.5 Daily sending limit exceeded for "+kim) }
	overQuota()
	var pauses []time.Duration
	for range 16 {
		outcome := r.try(kim)
		equal(t, outcome.Final, false)
		equal(t, strings.Contains(outcome.Err.Error(), "kim"), false)
		pauses = append(pauses, outcome.Pause)
		r.time.Advance(outcome.Pause)
	}
	equal(t, fmt.Sprint(pauses[:5]), "[2s 2s 2s 3s 4.5s]")
	equal(t, r.try(kim).Pause, 5*time.Minute)
	r.time.Advance(time.Hour)
	equal(t, r.try(kim).Pause, 2*time.Second)

	r.time.Advance(time.Minute)
	r.peer.Refuse(kim, 0)
	r.deliver(kim)
	overQuota()
	equal(t, r.try(kim).Pause, 2*time.Second)
}

func TestWhatIsNoMailServerIsNotQuoted(t *testing.T) {
	r := newRoute(t, mailtest.Options{}, listen(t, func(conn net.Conn) { fmt.Fprint(conn, "* OK ready for "+kim+"\r\n") }))
	err := r.try(kim).Err
	wantIn(t, err, "cannot be understood", "smtp.port")
	equal(t, strings.Contains(err.Error(), "kim"), false)
}

func TestNoLoginGoesWhereSTARTTLSIsMissing(t *testing.T) {
	r := newRoute(t, mailtest.Options{Password: "pw"}, func(o *Options) { o.TLS = "starttls" })
	wantIn(t, r.try(kim).Err, "does not offer STARTTLS")
}
