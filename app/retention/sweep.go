package retention

import (
	"context"
	"errors"
	"time"

	"sayso/app/lifecycle"
	"sayso/store"
)

// Waking now and then catches new requests, and a clock that was set forward.
const sweepAtMost = store.LookAhead

// Sweep does what the clock has made due: it records expiries, and deletes all whose time is up. It returns when more will be due.
func (s *Service) Sweep(ctx context.Context) (next time.Time, err error) {
	for {
		// Again after each batch, so that a long deletion holds up no expiry.
		if err := lifecycle.RecordExpiries(ctx, s.core); err != nil {
			return next, err
		}
		chores, err := s.chores(ctx)
		if err != nil {
			return next, err
		}
		now := s.core.Now()
		first := chore{due: now.Add(sweepAtMost)}
		for _, c := range chores {
			if !c.due.IsZero() && c.due.Before(first.due) {
				first = c
			}
		}
		if now.Before(first.due) {
			return first.due, nil
		}
		if first.do == nil {
			continue
		}
		if err := s.core.WriteBatch(ctx, first.do); err != nil {
			return next, err
		}
	}
}

// chore is the next piece of one kind of work. It is never due if there is none.
type chore struct {
	due time.Time
	do  func(*store.Tx) error
}

func (s *Service) chores(ctx context.Context) (chores []chore, err error) {
	// An agent may have quoted a person in its feedback, so that is held to the default retention.
	feedbackLife, auditLife := s.core.Config.Retention.Default, s.core.Config.Audit.Retention
	err = s.core.Read(ctx, func(tx *store.Tx) error {
		expiry, expiryErr := tx.NextExpiry()
		request, requestErr := tx.NextToDelete()
		file, fileErr := tx.NextFileToDelete()
		unsentOf, unsentErr := tx.RequestWithUnsentLeft()
		feedback, feedbackErr := tx.OldestFeedback()
		entry, entryErr := tx.OldestAuditEntry()
		chores = []chore{
			{due: expiry},
			{request.DeleteAt, s.deleteDue},
			{file.DeleteAt, func(tx *store.Tx) error { return tx.DeleteDueFile(file.Seq) }},
			{after(feedback, feedbackLife), func(tx *store.Tx) error { return tx.DeleteFeedback(s.core.Now().Add(-feedbackLife)) }},
			{after(entry, auditLife), func(tx *store.Tx) error { return tx.DeleteAuditEntries(s.core.Now().Add(-auditLife), batch) }},
		}
		if unsentErr == nil {
			chores = append(chores, chore{store.AtOnce(), func(tx *store.Tx) error { return s.deleteUnsent(tx, unsentOf) }})
		}
		return errors.Join(expiryErr, store.IgnoreMissing(requestErr), store.IgnoreMissing(fileErr), store.IgnoreMissing(unsentErr), feedbackErr, entryErr)
	})
	return chores, err
}

// after leaves the zero time as it is.
func after(t time.Time, d time.Duration) time.Time {
	if t.IsZero() {
		return t
	}
	return t.Add(d)
}
