package ask

import (
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

func (s *Service) describeSilent(tx *store.Tx, site store.Site, r *lifecycle.Request, p *store.Recipient, ended bool) (wire.Pending, error) {
	entry := wire.Pending{Position: p.Seq, RecipientID: p.ID, Name: p.Name, Email: p.Email, RemindedAt: lifecycle.RemindedAt(p), OptedOut: p.OptedOut}
	entry.EmailStatus, entry.Reach = lifecycle.DescribeReach(&r.Request, p)
	if !ended {
		entry.URL, entry.Barred = s.shownURL(site, r, p), r.Bars(p) != ""
	}
	if r.Approval != nil {
		entry.OnBehalfOf = r.Approval.OnBehalfOf(r.Approval.RowOf(p))
	}
	if !r.NeedsCode(p) {
		return entry, nil
	}
	c, err := tx.Confirmation(p.Seq)
	describeCode(&entry, r, &c, ended)
	return entry, err
}

func describeCode(entry *wire.Pending, r *lifecycle.Request, c *store.Confirmation, ended bool) {
	if !ended || lifecycle.LockedForGood(c) { // that may be why it has ended
		entry.LockedUntil = r.LockedUntil(c)
	}
	if status := wire.EmailStatus(c.EmailStatus); !ended && (status == wire.EmailFailed || r.AwaitsCode(c)) {
		entry.CodeStatus = status
	}
}
