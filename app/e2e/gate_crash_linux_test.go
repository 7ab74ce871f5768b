package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"sayso/app/upstream/upstreamtest"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

// refunds is agents who try each refund several times at once, and a person who approves each even amount, once.
type refunds struct {
	server  atomic.Pointer[server] // nil while there is none
	smtp    *mailtest.Server
	amounts atomic.Int64
	// giveUpAfter is how long an agent tries one refund.
	giveUpAfter time.Duration
	// approvals has, for each amount, the link at which the person has set out to approve it.
	approvals sync.Map
}

// post returns false if no server answered, or only to say that it cannot just now.
func (r *refunds) post(ctx context.Context, method, path, body string) (reply string, answered bool) {
	s := r.server.Load()
	if s == nil {
		<-time.After(5 * time.Millisecond)
		return "", false
	}
	request := must(http.NewRequestWithContext(ctx, method, s.URL+path, strings.NewReader(body)))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}
	response, err := bearer(s.Key).RoundTrip(request)
	if err != nil {
		return "", false
	}
	defer response.Body.Close()
	text, err := wire.ReadAll(response.Body)
	return string(text), err == nil && response.StatusCode != http.StatusServiceUnavailable && !isCutByProxy(response.StatusCode)
}

// agent gives up on a call that is held for long, as one whose process was killed is until it counts as unknown.
func (r *refunds) agent(ctx context.Context) {
	for ctx.Err() == nil {
		call := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"refund","arguments":{"amount":%d}}}`, r.amounts.Add(1))
		trying, giveUp := context.WithTimeout(ctx, r.giveUpAfter)
		var tries sync.WaitGroup
		for range 4 {
			tries.Go(func() {
				for trying.Err() == nil {
					if _, answered := r.post(trying, http.MethodPost, "/gates/shop/mcp", call); answered {
						return
					}
				}
			})
		}
		tries.Wait()
		giveUp()
	}
}

var shownAmount = regexp.MustCompile(`"arguments":\{"amount":(\d+)`)

func (r *refunds) person(ctx context.Context) {
	for read := 0; ctx.Err() == nil; {
		mails := r.smtp.To("kim@acme.example")
		if read == len(mails) {
			<-time.After(2 * time.Millisecond)
		} else if r.decide(ctx, must(url.Parse(mails[read].Link())).Path) {
			read++
		}
	}
}

// decide returns false if it has to be tried again.
func (r *refunds) decide(ctx context.Context, link string) bool {
	page, answered := r.post(ctx, http.MethodGet, link, "")
	found := shownAmount.FindStringSubmatch(page)
	if found == nil { // it has been decided
		return answered
	}
	decision := `{"decision":"declined"}`
	if amount := must(strconv.Atoi(found[1])); amount%2 == 0 {
		if first, _ := r.approvals.LoadOrStore(amount, link); first == link {
			decision = `{"decision":"approved"}`
		}
	}
	_, answered = r.post(ctx, http.MethodPost, link, decision)
	return answered
}

func TestFaultGateKilledAtRandomMoments(t *testing.T) {
	t.Parallel()
	shop, r := upstreamtest.New(t), &refunds{smtp: mailtest.Start(t, mailtest.Options{}), giveUpAfter: 2 * time.Second}
	in := install(t, append(r.smtp.Env(), refundGate(t, shop), "SAYSO_LIMITS_ENABLED=false")...)
	s := in.serve("bot")
	r.server.Store(s)
	stop := r.begin(t, 6)
	defer stop()

	kills := shortOrLong(8, 200)
	for range kills {
		ran := len(shop.Calls())
		eventually(t, func() error { return wantCount(min(len(shop.Calls()), ran+1), ran+1) })
		<-time.After(rand.N(100 * time.Millisecond)) //nolint:gosec // any moment will do
		r.server.Store(nil)
		s.stop(syscall.SIGKILL)
		p := in.start("serve")
		s = &server{process: p, URL: p.logged(`msg=serving listen=\S+ base_url=(\S+) `)[1], Key: s.Key}
		r.server.Store(s)
	}
	stop()
	s.stop(syscall.SIGTERM)
	t.Logf("%d kills", kills)
	r.balance(t, shop)
}

// refundGate returns the variable that gives a server the gate, for the key "bot".
func refundGate(t *testing.T, shop upstreamtest.Shop) string {
	file := filepath.Join(t.TempDir(), "config.yaml")
	must(0, os.WriteFile(file, []byte("gates: {shop: {keys: [bot], approvers: [kim@acme.example], max_pending: 1000, "+shop.Command()+"}}"), 0o600))
	return "SAYSO_CONFIG=" + file
}

// begin sets the person and some agents to work.
func (r *refunds) begin(t *testing.T, agents int) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var working sync.WaitGroup
	working.Go(func() { r.person(ctx) })
	for range agents {
		working.Go(func() { r.agent(ctx) })
	}
	return func() {
		cancel()
		working.Wait()
	}
}

// balance checks that each refund that ran was approved, and ran once.
func (r *refunds) balance(t *testing.T, shop upstreamtest.Shop) {
	runs := map[int]int{}
	for _, call := range shop.Calls() {
		var amount int
		must(fmt.Sscanf(call, `refund {"amount":%d}`, &amount))
		runs[amount]++
		if _, approved := r.approvals.Load(amount); !approved || runs[amount] > 1 {
			t.Errorf("the refund of %d ran %d times, and was approved: %t", amount, runs[amount], approved)
		}
	}
	t.Logf("of %d refunds, %d ran", r.amounts.Load(), len(runs))
}
