package identity

import (
	"cmp"
	"context"
	"errors"

	"sayso/app/core"
	"sayso/store"
)

// Rule is one part of a key's policy.
type Rule string

// The rules.
const (
	AllowRecipients Rule = "allow-recipients"
	RequireVerify   Rule = "require-verify"
	RequireSSO      Rule = "require-sso"
	MinApprovals    Rule = "min-approvals"
	NoOpenLinks     Rule = "no-open-links"
	MinRetention    Rule = "min-retention"
)

// PolicyRefusal is the action of the audit entry for a Breach.
const PolicyRefusal = "policy refusal"

// Breach is something that a key's policy forbids. Address is the one at fault, if any.
type Breach struct {
	Rule    Rule
	Address string
}

// Refusal is an error for a call that breaches a key's policy.
type Refusal struct {
	// Fault is what the caller is told.
	Fault     error
	KeySeq    int64
	RequestID string // "" where none was made
	Breaches  []Breach
}

func (r *Refusal) Error() string { return r.Fault.Error() }

func (r *Refusal) Unwrap() error { return r.Fault }

// LogRefusal writes an error to the audit log if it is a Refusal, and returns what the caller is to be told.
// A refused call has changed nothing, so the entries are a transaction of their own. Hanging up does not avoid them.
func LogRefusal(ctx context.Context, c *core.Core, actor string, err error) error {
	refusal, ok := errors.AsType[*Refusal](err)
	if !ok {
		return err
	}
	err = c.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		for _, breach := range refusal.Breaches {
			err := tx.InsertAuditEntry(store.AuditEntry{
				At: c.Now(), Actor: actor, Action: PolicyRefusal, Target: refusal.RequestID, KeySeq: refusal.KeySeq,
				Email: breach.Address, EmailHash: c.Keyring.EmailHash(breach.Address), Cause: string(breach.Rule),
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	return cmp.Or(err, refusal.Fault)
}
