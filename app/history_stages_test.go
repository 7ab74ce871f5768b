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
	"sayso/delivery/mail/mailtest"
)

// TestRandomStagedHistoriesEndRightly keeps its own books by the manual's rules, and holds every reply and every status to them exactly.
func TestRandomStagedHistoriesEndRightly(t *testing.T) {
	s, server := startWithMail(t)
	secrets := must(keyring.Load(s.config.SecretKeyPath()))(t)
	seeds, reached := uint64(80), map[string]int{}
	if fewHistories() {
		seeds = 15
	}
	for seed := range seeds {
		h := &history{site: s.as(s.newKey(fmt.Sprint("key ", seed), wire.KeyInput{})), Rand: rand.New(rand.NewPCG(seed, 17)), seed: seed, secrets: secrets} //nolint:gosec // seeded
		b := &books{history: h, reached: reached}
		b.open()
		for range 30 {
			if b.verdict != wire.VerdictPending && (b.IntN(2) == 0 || !b.revise()) {
				break
			}
			b.step()
			b.compare()
		}
		b.audit(server)
		reached[string(b.verdict)]++
	}
	t.Log(reached)
	for _, outcome := range []string{"approved", "declined", "expired", "closed", "stage 3", "stand-in decides", "delegate decides", "reassigned", "revised"} {
		if reached[outcome] == 0 && !fewHistories() {
			t.Errorf("no history reaches %q", outcome)
		}
	}
}

// books is how an approval with stages must stand.
type books struct {
	*history
	reached map[string]int

	policies      []wire.Policy
	seats, former []*seat
	stage         int
	began, ends   time.Time
	code          bool
	// told has the addresses whose turn has ever come.
	told map[string]bool
}

type seat struct {
	person
	stage  int
	after  time.Duration
	passes int
	asked  bool
	choice string // approved, declined or changes
}

func (b *books) open() {
	var recipients, policies []string
	for stage := range 1 + b.IntN(3) {
		size := 1 + b.IntN(3)
		policy := []wire.Policy{"any", "any", "all", "majority", wire.Policy(fmt.Sprint(1 + b.IntN(size)))}[b.IntN(5)]
		b.policies, policies = append(b.policies, policy), append(policies, fmt.Sprintf("%q", policy))
		for i := range size + b.IntN(3) {
			s := &seat{person: person{address: b.newAddress()}, stage: stage + 1}
			turn := fmt.Sprintf(`"stage":%d`, s.stage)
			if i >= size {
				s.after = time.Duration(1+b.IntN(5)) * time.Hour
				turn += fmt.Sprintf(`,"after":%q`, wire.Duration(s.after))
			}
			b.seats, recipients = append(b.seats, s), append(recipients, fmt.Sprintf(`{"email":%q,%s}`, s.address, turn))
		}
	}
	b.code, b.told = b.IntN(4) == 0, map[string]bool{}
	verify := map[bool]string{true: `,"verify":"email"`}[b.code]
	body := fmt.Sprintf(`{"title":"Pay","expiresIn":"20h","sendEmail":true,"reminders":[],"approval":{"stagePolicies":[%s]%s},"audience":{"recipients":[%s]}}`,
		strings.Join(policies, ","), verify, strings.Join(recipients, ","))
	b.note("%s", body)
	b.start(b.create(body))
}

func (b *books) start(created wire.Created) {
	b.created, b.verdict, b.stage, b.began, b.ends = created, wire.VerdictPending, 1, b.clock.Now(), created.ExpiresAt
	b.learnIDs()
	b.settle(false)
}

func (b *books) learnIDs() {
	status := b.status(b.created)
	for _, p := range slices.Concat(status.Pending, status.Upcoming) {
		if i := slices.IndexFunc(b.seats, func(s *seat) bool { return s.address == p.Email }); i >= 0 {
			b.seats[i].id = p.RecipientID
		}
	}
}

// count returns how many of a stage's seats something holds of.
func (b *books) count(stage int, holds func(*seat) bool) (n int) {
	for _, s := range b.seats {
		if s.stage == stage && holds(s) {
			n++
		}
	}
	return n
}

func (b *books) size(stage int) int {
	return b.count(stage, func(s *seat) bool { return s.after == 0 })
}

func (b *books) needed(stage int) int {
	own := b.policies[stage-1].Needs(b.size(stage))
	if stage < len(b.policies) {
		return own
	}
	earlier := 0
	for s := 1; s < stage; s++ {
		earlier += b.needed(s)
	}
	return max(own, b.minApprovals-earlier)
}

func (b *books) approvals(stage int) int {
	return b.count(stage, func(s *seat) bool { return s.choice == "approved" })
}

func (b *books) refusals(stage int) int {
	return b.count(stage, func(s *seat) bool { return s.choice != "" && s.choice != "approved" })
}

func (b *books) hopeless(stage int) bool {
	able := b.count(stage, func(s *seat) bool { return s.choice == "" && !s.erased })
	return b.approvals(stage)+able < b.needed(stage) || b.refusals(stage) > b.size(stage)-b.needed(stage)
}

// settle works out what follows from the last step, which may have been a refusal.
func (b *books) settle(refusal bool) {
	if b.verdict != wire.VerdictPending {
		return
	}
	now := b.clock.Now()
	passed := b.approvals(b.stage) >= b.needed(b.stage)
	switch {
	case !now.Before(b.ends):
		b.verdict = wire.VerdictExpired
	case passed && b.stage == len(b.policies):
		b.verdict = wire.VerdictApproved
	case passed:
		b.stage, b.began = b.stage+1, now
		b.reached[fmt.Sprint("stage ", b.stage)]++
	case refusal && b.hopeless(b.stage):
		b.verdict = wire.VerdictDeclined
	}
	for stage := b.stage; stage <= len(b.policies) && b.verdict == wire.VerdictPending; stage++ {
		if b.hopeless(stage) {
			b.verdict = wire.VerdictClosed
		}
	}
	for _, s := range b.seats {
		if b.verdict == wire.VerdictPending && s.stage == b.stage && !s.erased && !now.Before(b.began.Add(s.after)) {
			s.asked, b.told[s.address] = true, true
		}
	}
}

func (b *books) canDecide(s *seat) bool {
	return b.verdict == wire.VerdictPending && slices.Contains(b.seats, s) && s.stage == b.stage && s.asked && s.choice == "" && !s.erased
}

// anyone picks mostly those who can decide, so that histories get somewhere.
func (b *books) anyone() *seat {
	everyone := slices.Concat(b.seats, b.former)
	deciders := slices.DeleteFunc(slices.Clone(b.seats), func(s *seat) bool { return !b.canDecide(s) })
	if len(deciders) > 0 && b.IntN(3) > 0 {
		return deciders[b.IntN(len(deciders))]
	}
	return everyone[b.IntN(len(everyone))]
}

func (b *books) step() {
	s := b.anyone()
	switch n := b.IntN(100); {
	case n < 36:
		b.choose(s, "approved", approve)
	case n < 40:
		b.choose(s, "declined", decline)
	case n < 44:
		b.choose(s, "changes", halveIt)
	case n < 60:
		b.delegate(s)
	case n < 67:
		b.reassign(s)
	case n < 70:
		b.revise()
	case n < 73:
		b.erase(s)
	case n < 76:
		b.minApprovals++
		b.note("the key needs %d", b.minApprovals)
		b.tighten(wire.KeyInput{MinApprovals: &b.minApprovals})
		b.settle(false)
	default:
		gap := []time.Duration{time.Hour, time.Hour, 3 * time.Hour, 9 * time.Hour}[b.IntN(4)]
		b.note("%s pass", gap)
		b.run(gap)
		b.settle(false)
	}
}

// send posts to a seat's link, with the code where one is needed, and checks whether that is taken.
func (b *books) send(s *seat, body string, wanted bool) {
	link := b.linkOf(&s.person)
	r := b.answer(link, body)
	if r.status == 202 {
		id := decode[wire.Confirmation](r).ConfirmationID
		r = b.enter(link, id, b.secrets.Code(id))
	} else if b.code && r.status < 300 {
		b.fail("%s was taken without a code", body)
	}
	b.note("%s sends %s: %d", s.address, body, r.status)
	if taken := r.status < 300; taken != wanted {
		b.fail("taken: %t, with %s", taken, r.body)
	}
}

func (b *books) choose(s *seat, choice, body string) {
	can := b.canDecide(s)
	b.send(s, body, can)
	if !can {
		return
	}
	s.choice = choice
	if s.after > 0 {
		b.reached["stand-in decides"]++
	}
	if s.passes > 0 {
		b.reached["delegate decides"]++
	}
	b.settle(choice != "approved")
}

// newHolder picks an address, which may be one that has or had a seat, and reports whether a seat may go to it.
func (b *books) newHolder(from *seat) (address string, free bool) {
	address = b.newAddress()
	if other := b.anyone(); b.IntN(3) == 0 && !other.erased {
		address = other.address
	}
	inTheWay := func(s *seat) bool {
		waitsToStandIn := s != from && s.stage == from.stage && s.after > 0 && !s.asked
		return s.address == address && !s.erased && !waitsToStandIn || s.erased && s.choice != ""
	}
	return address, !slices.ContainsFunc(b.seats, inTheWay)
}

func (b *books) delegate(s *seat) {
	to, free := b.newHolder(s)
	ownDomain := strings.Split(to, "@")[1] == strings.Split(s.address, "@")[1]
	can := b.canDecide(s) && free && ownDomain && s.passes < 5
	b.send(s, delegateTo(to), can)
	if can {
		b.pass(s, to)
	}
}

func (b *books) reassign(s *seat) {
	to, free := b.newHolder(s)
	can := b.verdict == wire.VerdictPending && slices.Contains(b.seats, s) && s.stage >= b.stage && s.choice == "" && !s.erased && free
	_, err := b.Ask.Reassign(b.t.Context(), operator, b.created.RequestID, s.id, to)
	b.note("the seat of %s is to go to %s: %v", s.address, to, err)
	if (err == nil) != can {
		b.fail("it could: %t", can)
	}
	if can {
		b.reached["reassigned"]++
		b.pass(s, to)
	}
}

func (b *books) pass(s *seat, to string) {
	if i := slices.IndexFunc(b.seats, func(standIn *seat) bool { return standIn.address == to && !standIn.erased }); i >= 0 {
		b.former = append(b.former, b.seats[i])
		b.seats = slices.Delete(b.seats, i, i+1)
	}
	b.seats[slices.Index(b.seats, s)] = &seat{person: person{address: to}, stage: s.stage, after: s.after, passes: s.passes + 1}
	b.former = append(b.former, s)
	b.learnIDs()
	b.settle(false)
}

func (b *books) erase(s *seat) {
	b.note("erase %s", s.address)
	must(b.Retention.ErasePerson(b.t.Context(), operator, s.address))(b.t)
	for _, other := range slices.Concat(b.seats, b.former) {
		other.erased = other.erased || other.address == s.address
	}
	b.settle(false)
}

// revise asks those who have the seats again, from the first stage and with no decisions.
func (b *books) revise() bool {
	r := b.api("POST", "/v1/requests", fmt.Sprintf(`{"revises":%q,"expiresIn":"20h","approval":{"details":{"step":%d}}}`, b.created.RequestID, len(b.steps)))
	b.note("revise: %d", r.status)
	if r.status != 201 {
		if b.minApprovals < 2 && !slices.ContainsFunc(b.seats, func(s *seat) bool { return s.erased }) {
			b.fail("nothing stood in the way of the revision: %s", r.body)
		}
		return false
	}
	if b.verdict == wire.VerdictPending {
		b.verdict = wire.VerdictClosed
	}
	b.compare()
	b.reached["revised"]++
	earlier := b.seats
	b.former, b.seats = append(b.former, earlier...), nil
	for _, s := range earlier {
		if !s.erased {
			b.seats = append(b.seats, &seat{person: person{address: s.address}, stage: s.stage, after: s.after})
		}
	}
	b.policies = b.policies[:slices.MaxFunc(b.seats, func(x, y *seat) int { return x.stage - y.stage }).stage]
	b.start(decode[wire.Created](r))
	return true
}

// compare holds the status to the books.
func (b *books) compare() {
	status := b.status(b.created)
	addresses := func(people []wire.Pending) (list []string) {
		for _, p := range people {
			list = append(list, p.Email)
		}
		return slices.Sorted(slices.Values(list))
	}
	var pending, upcoming []wire.Pending
	for _, s := range b.seats {
		if b.canDecide(s) {
			pending = append(pending, wire.Pending{Email: s.address})
		} else if !s.asked && !s.erased && s.stage >= b.stage {
			upcoming = append(upcoming, wire.Pending{Email: s.address})
		}
	}
	changes := b.verdict == wire.VerdictDeclined && b.count(b.stage, func(s *seat) bool { return s.choice == "changes" }) > 0
	got, want := fmt.Sprintln(status.Verdict, status.ChangesRequested), fmt.Sprintln(b.verdict, changes)
	if b.verdict == wire.VerdictPending {
		got += fmt.Sprint(max(1, status.Stage), addresses(status.Pending), addresses(status.Upcoming))
		want += fmt.Sprint(b.stage, addresses(pending), addresses(upcoming))
	}
	if got != want {
		b.fail("the status has %s\nand the books %s", got, want)
	}
}

// audit checks that nobody was mailed before their turn, and that the receipt has each decision, with no mailbox twice.
func (b *books) audit(server *mailtest.Server) {
	b.close(b.created, "").is(200)
	for _, s := range slices.Concat(b.seats, b.former) {
		if !b.told[s.address] && len(server.To(s.address)) > 0 {
			b.fail("%s was mailed, and their turn never came", s.address)
		}
	}
	var got, want []string
	for _, d := range b.claims(b.created).Decisions {
		got = append(got, fmt.Sprint(d.Email, " ", map[bool]string{false: string(d.Decision), true: "changes"}[d.ChangesRequested]))
	}
	for _, s := range b.seats {
		if s.choice != "" {
			want = append(want, fmt.Sprint(map[bool]string{false: s.address}[s.erased], " ", s.choice))
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		b.fail("the receipt has %q, and the books %q", got, want)
	}
}
