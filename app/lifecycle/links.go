package lifecycle

import (
	"errors"

	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// Retirement is why a link no longer works.
type Retirement string

// The retirements.
const (
	LinkReplaced   Retirement = "replaced"
	LinkRemoved    Retirement = "removed"
	LinkDelegated  Retirement = "delegated"
	LinkReassigned Retirement = "reassigned"
)

// InsertRecipient adds a recipient with their first link.
func (r *Request) InsertRecipient(p *store.Recipient) error {
	p.RequestSeq = r.Seq
	return r.tx.InsertRecipient(p, r.hashesOf(p))
}

func (r *Request) hashesOf(p *store.Recipient) store.RecipientHashes {
	return store.RecipientHashes{Link: r.core.LinkHash(p.ID, p.LinkCounter), Email: r.core.Keyring.EmailHash(p.Email)}
}

func (r *Request) retire(id string, counter int, why Retirement, locale string) error {
	return r.tx.InsertRetiredLink(store.RetiredLink{RequestSeq: r.Seq, Reason: string(why), Locale: locale}, r.core.LinkHash(id, counter))
}

// RemoveRecipient deletes someone who has not responded. Their link will say so.
func (r *Request) RemoveRecipient(p *store.Recipient) error {
	return errors.Join(r.retire(p.ID, p.LinkCounter, LinkRemoved, p.Locale), r.DeleteRecipient(p, outbox.Unneeded))
}

// DeleteRecipient deletes someone with their link and the notices that wait for them, and has their chat messages changed.
func (r *Request) DeleteRecipient(p *store.Recipient, why outbox.Ending) error {
	return errors.Join(r.withdrawNotices(p, why), r.tx.DeleteRecipient(p.Seq))
}

// withdrawNotices is for a link that no longer works.
func (r *Request) withdrawNotices(p *store.Recipient, why outbox.Ending) error {
	return errors.Join(r.tx.DropNotices(p.Seq, outbox.RecipientPurposes()...), outbox.EndMessagesOf(r.tx, r.Seq, p.Seq, why, r.Now))
}

// ReplaceOpenLink gives a request a new open link.
func (r *Request) ReplaceOpenLink() error {
	if err := r.retire(r.ID, r.LinkCounter, LinkReplaced, ""); err != nil {
		return err
	}
	counter, err := r.tx.NextCount(r.LinkCounter)
	if err != nil {
		return err
	}
	r.LinkCounter = counter
	return errors.Join(r.tx.ReissueOpenLink(&r.Request, r.core.LinkHash(r.ID, r.LinkCounter)), r.tx.MarkUnsentLeft(r.Seq))
}

// IsSamePerson reports whether a link that goes from one address, or none, to another stays with its person.
func IsSamePerson(from, to string) bool { return from == "" || wire.Mailbox(from) == wire.Mailbox(to) }

// ReplaceLink gives a recipient a new link, and saves their name and address. formerAddress is the one that they had.
func (r *Request) ReplaceLink(p *store.Recipient, formerAddress string) error {
	if err := r.retire(p.ID, p.LinkCounter, LinkReplaced, p.Locale); err != nil {
		return err
	}
	counter, err := r.tx.NextCount(p.LinkCounter)
	if err != nil {
		return err
	}
	stored, err := r.tx.Recipient(p.Seq) // a notice may have gone since the caller read them
	if err != nil {
		return err
	}
	p.LinkCounter, p.Reaches = counter, stored.Reaches
	samePerson := IsSamePerson(formerAddress, p.Email)
	p.ReplacesLink = samePerson && BestStatus(p) != wire.EmailLater
	confirmation, err := r.tx.Confirmation(p.Seq)
	if err != nil {
		return err
	}
	// Nothing that the old link's holder entered may pass to the new one's. Wrong codes and reminders count against one mailbox.
	confirmation.Held = store.Held{}
	if !samePerson {
		confirmation = store.Confirmation{RecipientSeq: p.Seq}
		p.Reaches = nil
	}
	return errors.Join(
		r.tx.Reissue(p, r.hashesOf(p)),
		r.tx.SetConfirmation(&confirmation),
		r.tx.DeleteDraftVersionsOf(p.Seq),
		r.tx.DeleteUnsentFiles(p.Seq),
		r.withdrawOldLink(p, samePerson),
	)
}

// withdrawOldLink promises no new link to someone whose place has gone to another, and keeps that other's name out of their messages.
func (r *Request) withdrawOldLink(p *store.Recipient, samePerson bool) error {
	if samePerson {
		return r.withdrawNotices(p, outbox.Replaced)
	}
	return errors.Join(r.withdrawNotices(p, outbox.Unneeded), r.tx.PartEndingMessages(p.Seq))
}
