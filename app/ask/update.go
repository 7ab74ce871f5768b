package ask

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/notify"
	"sayso/app/paging"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

// Update changes a request, and returns its status.
func (s *Service) Update(ctx context.Context, p identity.Principal, in wire.UpdateInput) (out wire.Status, err error) {
	var ch *change
	err = untilFresh(func() (err error) {
		ch, err = s.reviewChange(ctx, p, in)
		if err != nil {
			return err
		}
		return identity.Do(ctx, s.core, p, identity.RequestsUpdate, func(act *identity.Act) error { return s.apply(act, ch) })
	})
	if err != nil {
		return out, err
	}
	linked := append(ch.linked(), ch.deputies...)
	notify.AwaitInvitations(ctx, s.core, linked)
	err = results.ReadSettled(ctx, s.core, p, in.RequestID, func(act *identity.Act, row *store.Request) error {
		r, loadErr := lifecycle.Load(s.core, act.Tx, *row)
		linked, rereadErr := reread(act.Tx, linked)
		if err := errors.Join(loadErr, rereadErr); err != nil {
			return err
		}
		out, err = s.describe(act, r, results.Page{Limit: paging.MaxItems}, 0)
		out.Links = s.links(ch.before.site, r, linked)
		out.Warnings = slices.Concat(out.Warnings, ch.warnings, notify.Warnings(s.core.Config, ch.before.site, r, linked, ch.sendEmail, nil), deputyWarnings(r, linked))
		return err
	})
	return out, err
}

// snapshot is an open request with all that an update is reviewed against.
type snapshot struct {
	*lifecycle.Request
	site    store.Site
	content store.Content
	roster  store.Roster
	// A form's recipients are read only for a review that depends on them.
	recipients []store.Recipient
	// lockedOut has the seqs of the recipients whose lock-out is in force.
	lockedOut []int64
}

func (s *Service) snapshot(act *identity.Act, id string) (*snapshot, error) {
	r, err := lifecycle.FindOpen(s.core, act, id)
	if err != nil {
		return nil, err
	}
	site, siteErr := act.Tx.Site()
	content, contentErr := act.Tx.Content(r.Seq)
	roster, rosterErr := act.Tx.Roster(r.Seq)
	now := &snapshot{Request: r, site: site, content: content, roster: roster}
	if err := errors.Join(siteErr, contentErr, rosterErr); err != nil || r.Approval == nil {
		return now, err
	}
	var recipientsErr error
	now.recipients, recipientsErr = act.Tx.Recipients(r.Seq)
	now.lockedOut, err = r.LockedOut()
	return now, errors.Join(recipientsErr, err)
}

// sameAs reports whether a review would come out the same against both, if those whom it is about are as they were.
func (a *snapshot) sameAs(b *snapshot) bool {
	sameDecisions := a.Approval == nil || len(a.Approval.Decisions) == len(b.Approval.Decisions)
	return sameDecisions && a.Fixed() == b.Fixed() && a.Key.Policy == b.Key.Policy && a.content == b.content && a.roster == b.roster
}

// concerned returns, as the review found them, those on whom a change rests. A form's others may answer and be mailed meanwhile.
func (ch *change) concerned() []store.Recipient {
	if ch.before.Approval != nil {
		return ch.before.recipients
	}
	people := slices.Clone(ch.removed)
	for _, re := range ch.reissued {
		people = append(people, re.was)
	}
	return people
}

func (s *Service) apply(act *identity.Act, ch *change) error {
	now, err := s.snapshot(act, ch.before.ID)
	if err != nil {
		return err
	}
	were := ch.concerned()
	are, err := reread(act.Tx, were)
	if err != nil {
		return err
	}
	if !now.sameAs(ch.before) || !slices.EqualFunc(are, were, store.Recipient.SameAs) {
		return errStale
	}
	r, reworded := now.Request, ch.content != now.content
	if reworded || r.Approval != nil && ch.changesPeople() {
		if err := r.Revise(now.content); err != nil {
			return err
		}
	}
	if reworded {
		if err := act.Tx.UpdateContent(r.Seq, ch.content); err != nil {
			return err
		}
	}
	if err := applyPeople(act, now, ch); err != nil {
		return err
	}
	if !ch.expiresAt.IsZero() {
		lifecycle.ExpireAt(&r.Request, ch.expiresAt)
	}
	notifyEmail := cmp.Or(string(ch.notifyEmail), r.NotifyEmail)
	if reworded || len(ch.linked())+len(ch.removed) > 0 || !ch.expiresAt.IsZero() || notifyEmail != r.NotifyEmail {
		act.Done(r.ID)
	}
	r.NotifyEmail = notifyEmail
	err = r.Settle(act.Actor())
	ch.deputies = r.Deputies
	return err
}

func applyPeople(act *identity.Act, now *snapshot, ch *change) error {
	r := now.Request
	for _, p := range ch.removed {
		if err := r.RemoveRecipient(&p); err != nil {
			return err
		}
	}
	for i := range ch.reissued {
		re := &ch.reissued[i]
		if err := r.ReplaceLink(&re.Recipient, re.was.Email); err != nil {
			return err
		}
		if re.mayBeAnother() {
			if err := act.Tx.DeleteCarryover(re.Seq); err != nil {
				return err
			}
		}
	}
	if len(ch.reissued) > 0 { // a new address may be one that the key allows
		if err := act.Tx.DeleteAnswererSearch(r.Seq); err != nil {
			return err
		}
	}
	if r.Approval == nil {
		r.Asked += len(ch.added) - len(ch.removed)
	} else if err := reseat(r, ch, act.Actor()); err != nil {
		return err
	}
	for i := range ch.reissued {
		re := &ch.reissued[i]
		if err := r.Invite(now.site, ch.content, &re.Recipient, re.sendEmail); err != nil {
			return err
		}
	}
	return addRecipients(act, now.site, r, ch.content, newcomers{people: ch.added, turns: ch.turns, actions: ch.actions, sendEmail: ch.sendEmail})
}

// reseat makes an approval's seats follow those of its people who stay, leave or are replaced.
func reseat(r *lifecycle.Request, ch *change, actor string) error {
	for _, p := range ch.removed {
		if err := r.Vacate(&p, wire.SeatRemoved, actor); err != nil {
			return err
		}
	}
	for _, re := range ch.reissued {
		if !re.changesPerson() {
			continue
		}
		turns := lifecycle.Turns{re.ID: r.Approval.TurnOf(&re.was)}
		if err := errors.Join(r.Vacate(&re.was, wire.SeatReplaced, actor), r.AddSeats([]store.Recipient{re.Recipient}, turns, ch.actions, actor)); err != nil {
			return err
		}
	}
	if len(ch.added)+len(ch.removed) > 0 { // the review has held the new number of people to the key's minimum
		r.Approval.MinApprovals = r.Key.MinApprovals
	}
	return r.ChangeActions(ch.staying, ch.actions, actor)
}
