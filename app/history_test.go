package app_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/keyring"
	"sayso/app/wire"
)

// TestRandomHistoriesEndRightly judges by what the replies said, and by nothing of the model in app/approval.
func TestRandomHistoriesEndRightly(t *testing.T) {
	s, _ := startWithMail(t)
	secrets := must(keyring.Load(s.config.SecretKeyPath()))(t)
	seeds, verdicts := uint64(120), map[wire.Verdict]int{}
	if fewHistories() {
		seeds = 25
	}
	for seed := range seeds {
		h := &history{site: s.as(s.newKey(fmt.Sprint("key ", seed), wire.KeyInput{})), Rand: rand.New(rand.NewPCG(seed, 14)), seed: seed, secrets: secrets} //nolint:gosec // seeded
		h.begin()
		for range 25 {
			if h.verdict != wire.VerdictPending {
				break
			}
			h.step()
			h.check()
		}
		h.finish()
		verdicts[h.verdict]++
	}
	t.Log(verdicts)
	if len(verdicts) < 4 && !fewHistories() {
		t.Errorf("the histories reach only %v", verdicts)
	}
}

// fewHistories is true on PostgreSQL too, where each takes several times as long to try the same rules.
func fewHistories() bool { return testing.Short() || *onPostgres }

// history is one approval, with all that is known to have happened to it.
type history struct {
	*site
	*rand.Rand
	seed    uint64
	secrets *keyring.Keyring
	steps   []string

	created wire.Created
	policy  wire.Policy
	title   string
	people  []*person // all who count toward the policy
	born    int
	verdict wire.Verdict
	// The key's policy:
	allowed      []string
	minApprovals int
	requireCode  bool
}

type person struct {
	id, address string
	links       int // reissues
	amount      int // their prefill
	erased      bool
	// held waits for the code of confirmation, and counted was accepted with 201.
	held, counted *vote
	confirmation  string
	sentDecline   bool
}

type vote struct {
	approves, byCode bool
	action           string
}

func (h *history) note(format string, args ...any) {
	h.steps = append(h.steps, fmt.Sprintf(format, args...))
}

func (h *history) fail(format string, args ...any) {
	h.t.Helper()
	h.t.Fatalf("seed %d: %s\n%s", h.seed, fmt.Sprintf(format, args...), strings.Join(h.steps, "\n"))
}

func (h *history) newAddress() string {
	h.born++
	return fmt.Sprintf("s%d.%d@%s", h.seed, h.born, []string{"a.example", "a.example", "b.example"}[h.IntN(3)])
}

func (h *history) begin() {
	size := 1 + h.IntN(4)
	h.policy = []wire.Policy{"any", "any", "all", "majority", wire.Policy(fmt.Sprint(1 + h.IntN(size)))}[h.IntN(5)]
	h.title, h.verdict = "Pay", wire.VerdictPending
	var recipients []string
	for range size {
		p := &person{address: h.newAddress(), amount: 120}
		if h.policy == "any" && h.IntN(3) == 0 {
			p.amount = 10_000
		}
		h.people, recipients = append(h.people, p), append(recipients, fmt.Sprintf(`{"email":%q,"prefill":{"amount":%d}}`, p.address, p.amount))
	}
	body := fmt.Sprintf(`{"title":"Pay","expiresIn":"3d","sendEmail":%t,"reminders":[],"approval":{"policy":%q%s},%s,"audience":{"recipients":[%s]}}`,
		h.IntN(2) == 0, h.policy, []string{"", `,"verify":"none"`, `,"verify":"email"`}[h.IntN(3)], refund, strings.Join(recipients, ","))
	h.note("%s", body)
	h.created = h.create(body)
	for i, link := range h.created.Links {
		h.people[i].id = link.RecipientID
	}
}

func (h *history) linkOf(p *person) string { return "/r/" + h.secrets.LinkToken(p.id, p.links) }

func (h *history) step() {
	p := h.people[h.IntN(len(h.people))]
	switch n := h.IntN(100); {
	case n < 20:
		h.decide(p, h.IntN(3) > 0, []int{p.amount, p.amount, 80}[h.IntN(3)])
	case n < 35:
		h.enterCode(p)
	case n < 40:
		h.lockOut(p)
	case n < 70:
		h.change(p)
	case n < 76:
		h.note("erase %s", p.address)
		must(h.Retention.ErasePerson(h.t.Context(), operator, p.address))(h.t)
		p.erased = true
	case n < 90:
		h.changeKey(p)
	default:
		gap := []time.Duration{time.Minute, 11 * time.Minute, time.Hour, 2 * day}[h.IntN(4)]
		h.note("%s pass", gap)
		h.clock.Advance(gap)
	}
}

func (h *history) decide(p *person, approves bool, amount int) {
	body := decline
	if approves {
		body = fmt.Sprintf(`{"decision":"approved","data":{"amount":%d}}`, amount)
	}
	r, v := h.answer(h.linkOf(p), body), &vote{approves: approves, action: fmt.Sprint(h.title, amount)}
	h.note("%s sends %s: %d", p.address, body, r.status)
	switch r.status {
	case 201:
		p.counted = v
	case 202:
		v.byCode, p.held, p.confirmation = true, v, decode[wire.Confirmation](r).ConfirmationID
	default:
		return
	}
	p.sentDecline = p.sentDecline || !approves
}

func (h *history) enterCode(p *person) {
	if p.held == nil {
		return
	}
	r := h.enter(h.linkOf(p), p.confirmation, h.secrets.Code(p.confirmation))
	h.note("%s enters the code: %d", p.address, r.status)
	if r.status == 201 {
		p.counted = p.held
	}
}

func (h *history) lockOut(p *person) {
	h.note("%s guesses five times", p.address)
	for i := 0; p.held != nil && i < 5; i++ {
		h.enter(h.linkOf(p), p.confirmation, "wrong")
	}
}

// change tries an update, and follows it if it is taken.
func (h *history) change(p *person) {
	address, title := h.newAddress(), fmt.Sprint("Pay ", h.born)
	updates := []struct {
		body  string
		taken func(wire.Status)
	}{
		{`{"title":"` + title + `"}`, func(wire.Status) { h.title = title }},
		{`{"addRecipients":[{"email":"` + address + `"}]}`, func(s wire.Status) {
			h.people = append(h.people, &person{id: s.Links[0].RecipientID, address: address, amount: 120})
		}},
		{`{"removeRecipientIds":["` + p.id + `"]}`, func(wire.Status) {
			h.wantNoRefusalOf(p)
			h.people = slices.DeleteFunc(h.people, func(other *person) bool { return other == p })
		}},
		{`{"reissue":[{"recipientId":"` + p.id + `"}]}`, func(wire.Status) { p.links++ }},
		{`{"reissue":[{"recipientId":"` + p.id + `","email":"` + address + `"}]}`, func(wire.Status) {
			h.wantNoRefusalOf(p)
			p.links, p.address = p.links+1, address
		}},
	}
	update := updates[h.IntN(len(updates))]
	r := h.update(h.created, update.body)
	h.note("%s: %d", update.body, r.status)
	if r.status == 200 {
		update.taken(decode[wire.Status](r))
	}
}

func (h *history) wantNoRefusalOf(p *person) {
	if p.sentDecline {
		h.fail("%s had declined, and has lost their seat", p.address)
	}
}

func (h *history) changeKey(p *person) {
	switch h.IntN(3) {
	case 0:
		h.allowed = [][]string{nil, {"@a.example"}, {"@a.example", "@b.example"}, {"@b.example", p.address}}[h.IntN(4)]
	case 1:
		h.minApprovals = h.IntN(3)
	default:
		h.requireCode = !h.requireCode
	}
	h.note("the key allows %v, needs %d, requires codes %t", h.allowed, h.minApprovals, h.requireCode)
	h.tighten(wire.KeyInput{AllowRecipients: &h.allowed, MinApprovals: &h.minApprovals, RequireVerify: &h.requireCode})
}

func (h *history) allows(address string) bool {
	_, domain, _ := strings.Cut(address, "@")
	return h.allowed == nil || slices.Contains(h.allowed, address) || slices.Contains(h.allowed, "@"+domain)
}

// check holds after every step.
func (h *history) check() {
	status := h.status(h.created)
	h.verdict = status.Verdict
	var refusals int
	var actions []string
	for _, p := range h.people {
		switch v := p.counted; {
		case v == nil:
		case !v.approves:
			refusals++
		case h.allows(p.address) && (v.byCode || !h.requireCode):
			actions = append(actions, v.action)
		}
	}
	needed := max(h.policy.Needs(len(h.people)), h.minApprovals)
	switch {
	case status.Counts.Declined != refusals:
		h.fail("%d declined, and the status counts %d", refusals, status.Counts.Declined)
	case h.verdict == wire.VerdictApproved && (len(actions) < needed || len(slices.Compact(slices.Clone(actions))) != 1):
		h.fail("it is approved, with %q of the %d that are needed", actions, needed)
	case h.verdict == wire.VerdictDeclined && refusals == 0:
		h.fail("it is declined, and nobody declined")
	case h.verdict == wire.VerdictPending && !slices.ContainsFunc(h.people, h.mayStillDecide):
		h.fail("it is pending, and nobody can decide")
	}
}

func (h *history) mayStillDecide(p *person) bool {
	return p.counted == nil && !p.erased && h.allows(p.address)
}

// finish has everyone approve who still may. An approval that is pending must then pass, and every refusal be on record.
func (h *history) finish() {
	if h.verdict == wire.VerdictPending {
		h.update(h.created, `{"expiresIn":"3d"}`).is(200)
		h.clock.Advance(time.Hour) // for lock-outs, and the limit on codes
		for _, p := range h.people {
			h.decide(p, true, p.amount)
			h.enterCode(p)
		}
		h.check()
		if h.verdict != wire.VerdictApproved {
			h.fail("it was pending, and is %s once all have approved", h.verdict)
		}
	}
	claims, entries := h.claims(h.created), h.auditOf(h.created.RequestID)
	for _, p := range h.people {
		inReceipt := slices.ContainsFunc(claims.Asked, func(seat wire.ReceiptSeat) bool {
			return seat.RecipientID == p.id && (seat.Decision == wire.DecisionDeclined || slices.Contains(seat.Unconfirmed, wire.DecisionDeclined))
		})
		inAudit := slices.ContainsFunc(entries, func(e wire.AuditEntry) bool { return e.RecipientID == p.id && e.Decision == wire.DecisionDeclined })
		if inReceipt != p.sentDecline || inAudit != p.sentDecline {
			h.fail("%s declined: %t, by the receipt: %t, by the audit log: %t", p.address, p.sentDecline, inReceipt, inAudit)
		}
	}
	verdicts := slices.DeleteFunc(entries, func(e wire.AuditEntry) bool { return e.Verdict == "" })
	if claims.Verdict != h.verdict || len(verdicts) != 1 || verdicts[0].Verdict != h.verdict {
		h.fail("it is %s, by the receipt %s, and by the audit log %v", h.verdict, claims.Verdict, verdicts)
	}
}
