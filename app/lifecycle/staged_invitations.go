package lifecycle

import (
	"context"
	"errors"
	"time"

	"sayso/app/core"
	"sayso/app/wire"
	"sayso/store"
)

// PromiseInvitation has a staged person's invitation show as queued before its jobs are there.
// Otherwise a reader would take their link for one to pass on, and a reminder could go ahead of it.
func (r *Request) PromiseInvitation(site store.Site, p *store.Recipient) error {
	if !r.SendEmail || !site.CanDeliver() || p.Email == "" {
		return nil
	}
	for _, channel := range site.Channels() {
		p.Reaches = p.Reaches.With(channel, store.Reach{Status: string(wire.EmailQueued)})
	}
	return r.tx.SetReaches(p)
}

// OwesInvitations reports whether a request was stored in several writes, and not all its people have been invited since.
func OwesInvitations(tx *store.Tx, requestSeq int64) (bool, error) {
	_, err := tx.PublishedStaging(requestSeq)
	return err == nil, store.IgnoreMissing(err)
}

// FinishInviting invites those whom a request owes that. On a busy server it leaves some to the sweep, since its caller's client would give up.
func FinishInviting(ctx context.Context, c *core.Core, requestSeq int64) error {
	const patience = 10 * time.Second
	deadline := c.Now().Add(patience)
	var owes bool
	err := c.Read(ctx, func(tx *store.Tx) (err error) {
		owes, err = OwesInvitations(tx, requestSeq)
		return err
	})
	for owes && err == nil && c.Now().Before(deadline) {
		err = c.WriteBatch(ctx, func(tx *store.Tx) (err error) {
			owes, err = InviteSome(c, tx, requestSeq)
			return err
		})
	}
	return err
}

// InviteSome is one write of FinishInviting. It notes in that write how far it came, so whoever goes on invites nobody twice.
func InviteSome(c *core.Core, tx *store.Tx, requestSeq int64) (more bool, err error) {
	staging, err := tx.PublishedStaging(requestSeq)
	if err != nil {
		return false, store.IgnoreMissing(err)
	}
	r, requestErr := LoadBySeq(c, tx, requestSeq)
	site, siteErr := tx.Site()
	content, contentErr := tx.Content(requestSeq)
	if err := errors.Join(requestErr, siteErr, contentErr); err != nil {
		return false, err
	}
	if r.Ended != "" || !r.SendEmail && content.Reminders == "" {
		return false, tx.DeleteStaging(requestSeq)
	}
	staging.InvitedThrough, more, err = r.ForAStint(staging.InvitedThrough, func(p *store.Recipient) error {
		if p.Seq > staging.LastRecipient || p.LinkCounter != 0 { // whatever added them, or replaced their link, has invited them
			return nil
		}
		return r.Invite(site, content, p, r.SendEmail)
	})
	switch {
	case err != nil:
		return false, err
	case more:
		return true, tx.UpdateStaging(staging)
	}
	return false, tx.DeleteStaging(requestSeq)
}
