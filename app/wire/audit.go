package wire

import (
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
}

// AuditChange is one setting that an action changed. From or To is empty where it was not set.
type AuditChange struct {
	Setting string `json:"setting"`
	From    string `json:"from"`
	To      string `json:"to"`
}

// AuditChanges are all that one action changed.
type AuditChanges []AuditChange

// Stored returns them as the store keeps them.
func (c AuditChanges) Stored() []byte {
	text, _ := json.Marshal(c) // text always can be
	return text
}

// Particulars returns in a few words what the entry has besides its actor, action and target.
func (e AuditEntry) Particulars() []string {
	var words []string
	add := func(holds bool, text string) {
		if holds {
			words = append(words, text)
		}
	}
	add(e.Email != "", e.Email)
	add(e.Decision != "", string(e.Decision))
	add(e.Verified == VerifyEmail, "by code")
	add(e.Verified == VerifyLink, "by link")
	add(e.Verified == VerifyNone, "not confirmed")
	add(e.Verdict != "", string(e.Verdict))
	add(e.Unverified, "unverified")
	add(e.Cause != "", e.Cause)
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
