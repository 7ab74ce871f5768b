package app_test

import (
	"flag"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
	"sayso/delivery/webhook"
)

var long = flag.Bool("long", false, "run the fault tests at full length")

// relay stands before a server, and can play one that is down or one that never says a word.
type relay struct {
	port       string
	down, mute atomic.Bool
	mu         sync.Mutex
	hanging    []net.Conn
}

func newRelay(t *testing.T, target string) *relay {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	r := &relay{}
	_, r.port, _ = net.SplitHostPort(listener.Addr().String())
	t.Cleanup(func() { _ = listener.Close(); r.hangUp() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go r.carry(conn, target)
		}
	}()
	return r
}

func (r *relay) carry(conn net.Conn, target string) {
	if r.mute.Load() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.hanging = append(r.hanging, conn)
		return
	}
	defer conn.Close()
	if r.down.Load() {
		return
	}
	if onward, err := net.Dial("tcp", target); err == nil {
		go func() { _, _ = io.Copy(onward, conn); _ = onward.Close() }() // either side may end it
		_, _ = io.Copy(conn, onward)
	}
}

func (r *relay) held() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.hanging)
}

func (r *relay) hangUp() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.hanging {
		_ = conn.Close()
	}
}

func TestFaultMailServerAndReceiverDownSlowAndBack(t *testing.T) {
	server, r := mailtest.Start(t, mailtest.Options{}), newReceiver(t)
	smtp, hooks := newRelay(t, fmt.Sprint("127.0.0.1:", server.Port)), newRelay(t, strings.TrimPrefix(r.url, "http://"))
	s := start(t, append(server.Env(), allowLoopback, "SAYSO_SMTP_PORT="+smtp.port)...)
	const people = 40
	ordinaryConnections := s.config.SMTP.Connections - 1 // the last is kept for approvals and codes
	var addresses []string
	for i := range people {
		addresses = append(addresses, fmt.Sprintf("p%d@example.com", i))
	}
	smtp.down.Store(true)
	hooks.down.Store(true)
	invited := s.create(`{"title":"a","sendEmail":true,"reminders":[],"audience":{"recipients":[{"email":"` + strings.Join(addresses, `"},{"email":"`) + `"}]}}`)
	survey := s.create(`{"title":"b","audience":{"kind":"open"},"webhookUrl":"http://127.0.0.1:` + hooks.port + `"}`)
	answer := func() {
		equal(t, together(people/2, func(int) reply { return s.answer(survey.URL, hello) })[201], people/2)
	}
	answer()
	s.pass(0, survey)
	equal(t, string(s.status(invited).Pending[0].EmailStatus)+" "+string(s.status(survey).Webhook.State), "queued retrying")

	smtp.mute.Store(true)
	hooks.mute.Store(true)
	s.clock.Advance(6 * time.Second)
	s.eventually("the retries", func() bool { return smtp.held() >= ordinaryConnections && hooks.held() >= webhook.PerDestination })
	answer()
	equal(t, fmt.Sprint(smtp.held(), hooks.held()), fmt.Sprint(ordinaryConnections, webhook.PerDestination))
	if *long { // timeouts go by the real clock
		<-time.After(65 * time.Second)
		for _, c := range []wire.Created{invited, survey} {
			i := slices.IndexFunc(s.deliveries(c), func(d wire.Delivery) bool { return len(d.Attempts) == 2 })
			if i < 0 {
				t.Fatal("no attempt has timed out")
			}
			t.Log(s.deliveries(c)[i].Detail)
		}
	}

	for _, each := range []*relay{smtp, hooks} {
		each.down.Store(false)
		each.mute.Store(false)
		each.hangUp()
	}
	for _, d := range []time.Duration{0, 6 * time.Minute} {
		s.pass(d, invited)
		s.pass(0, survey)
	}
	for _, address := range addresses {
		equal(t, len(server.To(address)), 1)
	}
	equal(t, len(r.got()), people)
	equal(t, string(s.status(invited).Pending[0].EmailStatus)+" "+string(s.status(survey).Webhook.State), "sent delivered")
	lacks(t, s.log.String(), "example.com")
}
