package approval

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
)

var asked = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

// trial is an approval, its key's policy, and the time since it was asked.
type trial struct {
	Approval
	key   KeyPolicy
	after time.Duration
}

// build reads stages such as "any: a b | 2: c d e". Each letter is a seat, whose address is at acme.example.
func build(stages string) *trial {
	t := &trial{Approval: Approval{Terms: Terms{Proof: LinkByMail}, AskedAt: asked, ExpiresAt: asked.Add(24 * time.Hour)}}
	for stage := range strings.SplitSeq(stages, "|") {
		policy, names, _ := strings.Cut(strings.TrimSpace(stage), ":")
		t.Stages = append(t.Stages, Stage{wire.Policy(policy)})
		for name := range strings.FieldsSeq(names) {
			t.Seats = append(t.Seats, Seat{ID: SeatID(name[0]), Turn: Turn{Stage: len(t.Stages)}, Address: name + "@acme.example", Action: "same"})
		}
	}
	return t
}

func (t *trial) seat(name rune) *Seat {
	for i := range t.Seats {
		if t.Seats[i].ID == SeatID(name) {
			return &t.Seats[i]
		}
	}
	panic("no seat " + string(name))
}

// decide reads decisions such as "a+ b-", an hour apart. A ? leaves one unconfirmed, a ~ has it come by a shared link, and a ! makes it fresh.
func (t *trial) decide(decisions string) {
	for text := range strings.FieldsSeq(decisions) {
		d := Decision{Seat: SeatID(text[0]), Choice: wire.DecisionApproved, Evidence: ByMailedLink, Action: t.seat(rune(text[0])).Action, Fresh: strings.Contains(text, "!")}
		d.At = asked.Add(time.Duration(len(t.Decisions)+1) * time.Hour)
		if text[1] == '-' {
			d.Choice = wire.DecisionDeclined
		}
		if strings.Contains(text, "?") {
			d.Evidence = Unconfirmed
		} else if strings.Contains(text, "~") {
			d.Evidence = BySharedLink
		}
		t.Decisions = append(t.Decisions, d)
	}
}

func (t *trial) outcome() string {
	now := asked.Add(t.after)
	for i := range t.Seats {
		t.Seats[i].Asked = t.Seats[i].IsFirst()
	}
	out := Judge(t.Approval, t.key, now)
	for _, call := range out.Calls {
		if !call.At.After(now) || !t.Seat(call.Seat).IsStandIn() {
			out.Deciders = append(out.Deciders, call.Seat)
		}
	}
	switch {
	case out.Verdict == wire.VerdictPending:
		return fmt.Sprintf("stage %d needs %d of %c", out.Stage, out.Needed, out.Deciders)
	case out.Unverified:
		return string(out.Verdict) + ", unverified"
	case out.Obstacle != "":
		return string(out.Obstacle)
	}
	return string(out.Verdict)
}

func TestJudge(t *testing.T) {
	erase := func(name rune) func(*trial) {
		return func(t *trial) { t.seat(name).Address, t.seat(name).Vacancy = "", wire.SeatErased }
	}
	standIn := func(name rune, since time.Duration) func(*trial) {
		return func(t *trial) { t.seat(name).StandInAfter, t.after = 4*time.Hour, since }
	}
	delegated := func(by Evidence, key KeyPolicy) func(*trial) {
		return func(t *trial) {
			t.seat('b').Vacancy, t.seat('b').DelegatedBy, t.seat('c').PassedFrom, t.key = wire.SeatDelegated, by, 'b', key
		}
	}
	key := func(policy KeyPolicy) func(*trial) { return func(t *trial) { t.key = policy } }
	for name, c := range map[string]struct {
		stages, decisions string
		change            func(*trial)
		want              string
	}{
		"nobody yet":                 {"all: a b", "", nil, "stage 1 needs 2 of [a b]"},
		"all":                        {"all: a b", "a+ b+", nil, "approved"},
		"one refusal ends all":       {"all: a b", "a-", nil, "declined"},
		"any outlasts a refusal":     {"any: a b", "a-", nil, "stage 1 needs 1 of [b]"},
		"a tie is no majority":       {"majority: a b c d", "a+ b+ c- d-", nil, "declined"},
		"unconfirmed counts not":     {"any: a b", "a+? b-?", nil, "stage 1 needs 1 of [a b]"},
		"a seat counts once":         {"2: a b", "a+ a+", nil, "stage 1 needs 2 of [b]"},
		"a mailbox counts once":      {"2: a b", "a+ b+", func(t *trial) { t.seat('b').Address = "A+b@acme.example" }, string(TooFewLeft)},
		"one shared link taints it":  {"all: a b", "a+~ b+", nil, "approved, unverified"},
		"unless nothing rests on it": {"any: a b", "a-~ b+", nil, "approved"},
		"a refusal by shared link":   {"all: a b", "a+ b-~", nil, "declined, unverified"},

		"time never approves": {"all: a b", "a+", func(t *trial) { t.after = 24 * time.Hour }, "expired"},
		"too late":            {"any: a", "a+!", func(t *trial) { t.ExpiresAt, t.after = asked.Add(time.Hour), time.Hour }, "expired"},
		"withdrawn":           {"any: a", "", func(t *trial) { t.Withdrawn = true }, "closed"},

		"erasing lowers no bar":   {"all: a b", "a+", erase('b'), string(TooFewLeft)},
		"erased, then a refusal":  {"any: a b", "a-!", erase('b'), "declined"},
		"a refusal, then erased":  {"any: a b", "a-", erase('b'), string(TooFewLeft)},
		"an erased approval":      {"all: a b", "a+ b+", erase('a'), "approved"},
		"removing does lower it":  {"all: a b", "a+", func(t *trial) { t.seat('b').Vacancy = wire.SeatRemoved }, "approved"},
		"locked out for good":     {"all: a b", "", func(t *trial) { t.seat('b').LockedOut = true }, string(TooFewLeft)},
		"a delegate has the seat": {"all: a b c", "a+ c+", func(t *trial) { t.seat('b').Vacancy, t.seat('c').PassedFrom = wire.SeatDelegated, 'b' }, "approved"},

		"delegated by a shared link": {"any: b c", "c+", delegated(BySharedLink, KeyPolicy{}), "approved, unverified"},
		"delegated without a code":   {"any: b c", "", delegated(ByMailedLink, KeyPolicy{RequireCode: true}), string(TooFewLeft)},
		"delegated with a code":      {"any: b c", "", delegated(ByCode, KeyPolicy{RequireCode: true}), "stage 1 needs 1 of [c]"},
		"a higher minimum":           {"any: a b", "a+", key(KeyPolicy{MinApprovals: 2}), "stage 1 needs 2 of [b]"},
		"too high a minimum":         {"any: a b", "a-", key(KeyPolicy{MinApprovals: 2}), string(TooFewLeft)},
		"someone is barred":          {"any: a b", "", key(KeyPolicy{Allow: "b@acme.example"}), "stage 1 needs 1 of [b]"},
		"everyone is barred":         {"any: a b", "", key(KeyPolicy{Allow: "@other.example"}), string(TooFewLeft)},
		"a barred approval":          {"2: a b c", "a+", key(KeyPolicy{Allow: "b@acme.example,c@acme.example"}), string(ForbiddenApproval)},
		"an approval by link":        {"any: a", "a+", key(KeyPolicy{RequireCode: true}), string(ForbiddenApproval)},
		"a revoked key":              {"any: a", "", key(KeyPolicy{Revoked: true}), string(KeyRevoked)},
		"different values":           {"any: a b", "", func(t *trial) { t.seat('b').Action, t.key.MinApprovals = "other", 2 }, string(DifferentActions)},
		"one approver's own":         {"any: a b", "b+", func(t *trial) { t.seat('b').Action = "other" }, "approved"},
		"an edit among several":      {"all: a b", "a+ b+", func(t *trial) { t.Decisions[1].Action = "edited" }, string(DifferentActions)},
		"erased under this list":     {"all: a b", "a+ b+", func(t *trial) { erase('a')(t); t.key.Allow = "@acme.example" }, "approved"},
		"erased under another":       {"all: a b", "a+", func(t *trial) { erase('a')(t); t.key = KeyPolicy{Allow: "@acme.example", AllowEdition: 1} }, string(ForbiddenApproval)},

		"stages go in turn":            {"any: a b | 2: c d e", "", nil, "stage 1 needs 1 of [a b]"},
		"the second stage":             {"any: a b | 2: c d e", "a+ c+", nil, "stage 2 needs 2 of [d e]"},
		"both stages":                  {"any: a b | 2: c d e", "a+ c+ d- e+", nil, "approved"},
		"a refusal in the second":      {"any: a | all: b c", "a+ b-", nil, "declined"},
		"a later stage is hopeless":    {"any: a | all: b", "", erase('b'), string(TooFewLeft)},
		"the minimum spans stages":     {"any: a | any: b c", "a+", key(KeyPolicy{MinApprovals: 3}), "stage 2 needs 2 of [b c]"},
		"a stand-in waits":             {"all: a b", "", standIn('b', 4*time.Hour-1), "stage 1 needs 1 of [a]"},
		"a stand-in is asked":          {"all: a b", "", standIn('b', 4*time.Hour), "stage 1 needs 1 of [a b]"},
		"a stand-in approves":          {"all: a b", "b+", standIn('b', 5*time.Hour), "approved"},
		"no appeal to a stand-in":      {"any: a b", "a-", standIn('b', 5*time.Hour), "declined"},
		"from their stage's own start": {"any: a | any: b c", "a+", standIn('c', 5*time.Hour-1), "stage 2 needs 1 of [b]"},
	} {
		trial := build(c.stages)
		trial.decide(c.decisions)
		if c.change != nil {
			c.change(trial)
		}
		if got := trial.outcome(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyFailedApprovalsLetALockedSeatPassOn(t *testing.T) {
	for decisions, want := range map[string]bool{"a+?": true, "a+? a+?": true, "a-? a+?": false, "a+? b+?": false, "a+? b+": false} {
		trial := build("all: a b")
		trial.decide(decisions)
		if got := trial.MayPassOn('a'); got != want || !trial.Fixed() {
			t.Errorf("after %s: got %t", decisions, got)
		}
	}
}
