package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// AuditEntry is one thing that happened: an admin's action, a step of an approval, or a refusal by a key's policy.
// An admin's Action is named like the command that does it.
type AuditEntry struct {
	ID     int64     `json:"id"`
	At     time.Time `json:"at"`
	Actor  string    `json:"actor"`
	Action string    `json:"action"`
	Target string    `json:"target,omitzero"`

	KeyID       string `json:"keyId,omitzero"`
	Key         string `json:"key,omitzero"`
	RecipientID string `json:"recipientId,omitzero"`
	Email       string `json:"email,omitzero"`

	Decision   Decision     `json:"decision,omitzero"`
	Verified   Verification `json:"verified,omitzero"`
	Verdict    Verdict      `json:"verdict,omitzero"`
	Unverified bool         `json:"unverified,omitzero"`
	// Cause is the rule of a key's policy that refused something, or why a request could not go on.
	Cause        string `json:"cause,omitzero"`
	ActionSHA256 string `json:"actionSha256,omitzero"`

	Changes AuditChanges `json:"changes,omitempty"`
}

// AuditChange is one setting that an action changed. From or To is empty where it was not set.
type AuditChange struct {
	Setting string `json:"setting"`
	From    string `json:"from"`
	To      string `json:"to"`
}

// Words returns the change in short. Of a long list they name only what is not on both sides.
func (c AuditChange) Words() string {
	const long = 5
	from, to := strings.Split(c.From, ","), strings.Split(c.To, ",")
	removed, added := without(from, to), without(to, from)
	kept := len(from) - len(removed)
	if kept < long {
		return fmt.Sprintf("%s: %s → %s", c.Setting, cmp.Or(c.From, "(none)"), cmp.Or(c.To, "(none)"))
	}
	rest := fmt.Sprintf("(%d unchanged)", kept)
	return fmt.Sprintf("%s: %s → %s", c.Setting, strings.Join(append(removed, rest), ","), strings.Join(append(added, rest), ","))
}

// without takes one item out of a list for each like it in another. Erased addresses are all alike.
func without(list, other []string) []string {
	counts := map[string]int{}
	for _, item := range other {
		counts[item]++
	}
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool {
		counts[item]--
		return counts[item] >= 0
	})
}

// AuditChanges are all that one action changed.
type AuditChanges []AuditChange

// Stored returns them as the store keeps them.
func (c AuditChanges) Stored() []byte {
	text, _ := json.Marshal(c) // text always can be
	return text
}

// What follows a recipient's id in an Actor, where they were signed in, and where their absence passed their seat on.
const (
	SignedInSuffix = " (sign-in)"
	AbsentSuffix   = " (absence)"
)

// Particulars returns in a few words what the entry has besides its actor, action and target.
func (e AuditEntry) Particulars() []string {
	var words []string
	add := func(holds bool, text string) {
		if holds {
			words = append(words, text)
		}
	}
	byLink := !strings.HasSuffix(e.Actor, SignedInSuffix) && !strings.HasSuffix(e.Actor, AbsentSuffix)
	add(e.Email != "", e.Email)
	add(e.Decision != "", string(e.Decision))
	add(e.Verified == VerifyEmail && byLink, "by code")
	add(e.Verified == VerifyEmail && !byLink, "by sign-in")
	add(e.Verified == VerifySSO, "by single sign-on")
	add(e.Verified == VerifyLink, "by link")
	add(e.Verified == VerifyNone, "not confirmed")
	add(e.Verdict != "", string(e.Verdict))
	add(e.Unverified, "unverified")
	add(e.Cause != "", e.Cause)
	for _, change := range e.Changes {
		words = append(words, change.Words())
	}
	add(e.Key != "", "key "+e.Key)
	add(e.ActionSHA256 != "", "action "+e.ActionSHA256[:min(12, len(e.ActionSHA256))])
	return words
}

// AuditInput asks for a page of the audit log. Since, unless it is zero, leaves out what is older.
type AuditInput struct {
	PageInput
	Since time.Time
}

// Audit is a page of the audit log, the newest first.
type Audit struct {
	Entries []AuditEntry `json:"entries"`
	Cursor  string       `json:"cursor,omitzero"`
	More    bool         `json:"more"`
}
