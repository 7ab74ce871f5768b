package ask

import (
	"cmp"
	"strings"
	"time"

	"sayso/app/approval"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// mostBreaches bounds the audit entries that one call can cause.
const mostBreaches = 20

// breach notes a fault that the key's policy finds.
func (v *requestReview) breach(b identity.Breach, pointer, format string, args ...any) {
	v.Faults.AddAs(fault.Forbidden, pointer, format, args...)
	if len(v.breaches) < mostBreaches {
		v.breaches = append(v.breaches, b)
	}
}

func (v *requestReview) breachGroup(pointer, name string) {
	v.breach(identity.Breach{Rule: identity.AllowRecipients}, pointer, "This key may ask only %s, and the group %q has others. %s", allowedIn(v.key), name, v.usableGroups())
}

// allowedIn names a key's groups, and not their members.
func allowedIn(key store.Key) string {
	return strings.Join(wire.AllowList(key.AllowRecipients).Entries(), ", ")
}

// err returns all the faults. If the key's policy found any, it is an identity.Refusal.
func (v *requestReview) err(requestID string) error {
	if v.breaches == nil {
		return v.Faults.Err()
	}
	return &identity.Refusal{Fault: v.Faults.Err(), KeySeq: v.key.Seq, RequestID: requestID, Breaches: v.breaches}
}

// retention raises the server's default to the key's minimum, but refuses a shorter one that was asked for.
func (v *requestReview) retention(given wire.Duration) time.Duration {
	limits, least := v.core.Config.Retention, v.key.MinRetention
	if given != 0 && time.Duration(given) < least {
		v.breach(identity.Breach{Rule: identity.MinRetention}, "/retention",
			"This key's requests must be kept for at least %s. Use that or more, or leave this out.", wire.Duration(least))
	}
	if time.Duration(given) > limits.Max {
		v.Faults.Add("/retention", "The most that this server allows is %s (retention.max).", wire.Duration(limits.Max))
	}
	return cmp.Or(time.Duration(given), max(limits.Default, least))
}

// roster is all the people that a request is to have.
type roster struct {
	people []store.Recipient
	// pointer gives a person's place in the input, or "" if they are not in it.
	pointer func(int) string
	// These are empty for a form.
	proof   approval.Proof
	actions lifecycle.Actions
}

// admit holds the people in an input to the key's policy and to an approval's rules.
func (v *requestReview) admit(r roster) {
	isApproval := r.proof != ""
	taken := map[string]bool{}
	for i, p := range r.people {
		if r.pointer(i) == "" {
			taken[wire.Mailbox(p.Email)] = true
		}
	}
	for i, p := range r.people {
		if r.pointer(i) == "" {
			continue
		}
		switch at := r.pointer(i) + "/email"; {
		case !lifecycle.MayAsk(v.key, isApproval, p.Email):
			v.breach(identity.Breach{Rule: identity.AllowRecipients, Address: p.Email}, at,
				"This key may ask only %s. Give such an address.", allowedIn(v.key))
		case p.Email == "" && r.proof.NeedsSSO():
			v.Faults.Add(at, "Give an address: each approver confirms by signing in with theirs.")
		case p.Email == "" && r.proof.NeedsAddress():
			v.Faults.Add(at, "Give an address: each approver confirms with a code that is mailed to them.")
		case isApproval && p.Email != "" && taken[wire.Mailbox(p.Email)]:
			v.Faults.Add(at, "This is the same mailbox as another approver's, and one person counts once.")
		}
		taken[wire.Mailbox(p.Email)] = true
		if v.locksPrefill && r.actions[p.Prefill] != r.actions[r.people[0].Prefill] {
			v.Faults.Add(r.pointer(i)+"/prefill", "Where several must approve, all approve the same values. Use the request's prefill instead.")
		}
	}
}
