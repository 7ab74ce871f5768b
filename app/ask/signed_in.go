package ask

import (
	"errors"

	"sayso/app/approval"
	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// Why an approver must sign in before they can decide.
var (
	ErrOtherPerson = fault.New(fault.Forbidden, "This browser is signed in as someone other than this link's approver.")
	ErrNeedsSSO    = fault.New(fault.Forbidden, "This approval takes a decision only on its page, from an approver who has just signed in at the provider.")
)

// person returns whom the bearer is signed in as, or nil. An open link is the same for all, and does not ask.
func (b bearer) person(c *core.Core, tx *store.Tx, p *store.Recipient) (*identity.Person, error) {
	if p == nil {
		return nil, nil
	}
	return identity.PersonOf(c, tx, b.cookie)
}

// IsOwn reports whether the browser is signed in as the link's recipient.
func (l *Link) IsOwn() bool { return isRecipient(l.Person, l.Recipient) }

// isRecipient takes only the very address, since a provider may keep kim and kim+ops as two people.
func isRecipient(person *identity.Person, p *store.Recipient) bool {
	return person != nil && person.Address() == p.Email
}

// signInRefusal says why an approver cannot decide as this browser is signed in, or returns nil.
// Someone who is known to be another is refused even where the link would do, since the record would name the wrong person.
func signInRefusal(r *lifecycle.Request, p *store.Recipient, person *identity.Person) error {
	switch {
	case r.Preview:
		return nil
	case person != nil && p.Email != "" && wire.Mailbox(person.Address()) != wire.Mailbox(p.Email):
		return ErrOtherPerson
	case !r.NeedsSSO():
		return nil
	case person != nil && !isRecipient(person, p):
		return ErrOtherPerson
	case person == nil || evidenceOf(r, person) == approval.Unconfirmed:
		return ErrNeedsSSO
	}
	return nil
}

func evidenceOf(r *lifecycle.Request, person *identity.Person) approval.Evidence {
	return r.Approval.Proof.EvidenceOfSignIn(person.RecentAtProvider(r.Now))
}

// decideSignedIn records the decision of an approver who is signed in, and so needs no code.
func (t *turn) decideSignedIn(person *identity.Person) error {
	if t.sub.Revision == nil { // no code page follows to show them what they decide on, so they must have had it before them
		return ErrUpdated
	}
	err := errors.Join(t.dropHeld(), t.request.NoteAccount(t.recipient, wire.ProviderAccount{Issuer: person.Issuer, Subject: person.Subject}))
	if err != nil {
		return err
	}
	return t.decide(evidenceOf(t.request, person))
}

// dropHeld ends a decision that was waiting for its code.
func (t *turn) dropHeld() error {
	c, err := t.tx.Confirmation(t.recipient.Seq)
	if err != nil || c.Decision == "" {
		return err
	}
	c.Held = store.Held{}
	return errors.Join(t.tx.SetConfirmation(&c), t.tx.HoldFiles(t.recipient.Seq, nil), t.tx.DropNotices(t.recipient.Seq, outbox.Code))
}
