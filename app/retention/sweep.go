package retention

import (
	"context"
	"errors"
	"slices"
	"time"

	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/store"
)

// Waking now and then catches new requests, and a clock that was set forward.
const sweepAtMost = store.LookAhead

// Sweep does what the clock has made due: it records expiries, asks stand-ins, and deletes all whose time is up. It returns when more will be due.
func (s *Service) Sweep(ctx context.Context) (next time.Time, err error) {
	for {
		// One reading for both, or a jump in between would go unnoticed.
		now, hold, err := s.watchClock(ctx)
		if err != nil {
			return next, err
		}
		// Again after each batch, so that a long deletion holds up no expiry.
		began := time.Now()
		if err := lifecycle.RecordExpiries(ctx, s.core); err != nil {
			return next, err
		}
		// Expiries wait for other nodes. The chores get as long, or a steady run of expiries would starve them.
		next, err = s.doChores(ctx, now, hold, time.Now().Add(time.Since(began)))
		if err != nil || now.Before(next) {
			return next, err
		}
	}
}

// doChores does a batch of what is due by now, and more until a real time. It returns when the next is due, which may have passed.
func (s *Service) doChores(ctx context.Context, now time.Time, hold Hold, until time.Time) (next time.Time, err error) {
	for {
		chores, err := s.chores(ctx, now, hold)
		if err != nil {
			return next, err
		}
		first := chore{due: now.Add(sweepAtMost)}
		for _, c := range chores {
			if !c.due.IsZero() && c.due.Before(first.due) {
				first = c
			}
		}
		if now.Before(first.due) || first.do == nil {
			return first.due, nil
		}
		if err := s.core.WriteBatch(ctx, first.do); err != nil {
			return next, err
		}
		if time.Now().After(until) {
			return first.due, nil
		}
	}
}

// chore is the next piece of one kind of work. It is never due if there is none.
type chore struct {
	due time.Time
	do  func(*store.Tx) error
}

func (s *Service) chores(ctx context.Context, now time.Time, hold Hold) (chores []chore, err error) {
	err = s.core.Read(ctx, func(tx *store.Tx) error {
		deletions, deletionsErr := s.deletions(tx, now.Add(-hold.Ahead))
		for _, c := range deletions {
			chores = append(chores, chore{after(c.due, hold.Ahead), c.do})
		}
		expiry, expiryErr := tx.NextExpiry()
		waiting, waitingErr := tx.NextToCall()
		standIns := chore{waiting.NextCallAt, func(tx *store.Tx) error { return lifecycle.CallStandIns(s.core, tx, waiting.RequestSeq) }}
		if !standIns.due.IsZero() && !now.Before(standIns.due) { // people wait on it, so it goes before a backlog of deletions
			standIns.due = store.AtOnce()
		}
		tidying, tidyingErr := tidying(tx, now)
		leftOver, leftOverErr := s.leftOver(tx)
		chores = slices.Concat([]chore{standIns, {due: expiry}}, leftOver, chores, tidying)
		return errors.Join(deletionsErr, expiryErr, store.IgnoreMissing(waitingErr), tidyingErr, leftOverErr)
	})
	return chores, err
}

// leftOver returns the chores that go on with a large form's people, where one write had no time for all.
func (s *Service) leftOver(tx *store.Tx) (chores []chore, err error) {
	staging, stagingErr := tx.FirstPublishedStaging()
	if stagingErr == nil {
		chores = append(chores, chore{store.AtOnce(), func(tx *store.Tx) error {
			_, err := lifecycle.InviteSome(s.core, tx, staging.RequestSeq)
			return err
		}})
	}
	searched, searchErr := tx.RequestWithUnfinishedSearch()
	if searchErr == nil {
		chores = append(chores, chore{store.AtOnce(), func(tx *store.Tx) error { return lifecycle.SearchOn(s.core, tx, searched) }})
	}
	return chores, errors.Join(store.IgnoreMissing(stagingErr), store.IgnoreMissing(searchErr))
}

// deletions are the chores that a wrong clock must not bring forward. They delete what was due by a time.
func (s *Service) deletions(tx *store.Tx, by time.Time) ([]chore, error) {
	// An agent may have quoted a person in its feedback, so that is held to the default retention.
	feedbackLife, auditLife := s.core.Config.Retention.Default, s.core.Config.Audit.Retention
	request, requestErr := tx.NextToDelete()
	file, fileErr := tx.NextFileToDelete()
	feedback, feedbackErr := tx.OldestFeedback()
	entry, entryErr := tx.OldestAuditEntry()
	call, callErr := tx.NextGateResultToDrop()
	ending, endingErr := tx.FirstEnding()
	tombstone, tombstoneErr := tx.OldestTombstone()
	report, reportErr := nextReportDue(tx)
	return []chore{
		{report, func(tx *store.Tx) error { return emptyDueReports(tx, by) }},
		{after(tombstone, lifecycle.TombstoneLife), func(tx *store.Tx) error { return tx.DeleteTombstones(by.Add(-lifecycle.TombstoneLife), batch) }},
		{after(ending, outbox.EndingLife), func(tx *store.Tx) error { return outbox.GiveUpEndings(tx, by, batch) }},
		{call.ResultUntil, func(tx *store.Tx) error { return tx.DropGateResult(call.RequestSeq) }},
		{request.DeleteAt, func(tx *store.Tx) error { return deleteDue(tx, by) }},
		{file.DeleteAt, func(tx *store.Tx) error { return tx.DeleteDueFile(file.Seq) }},
		{after(feedback, feedbackLife), func(tx *store.Tx) error { return tx.DeleteFeedback(by.Add(-feedbackLife), batch) }},
		{after(entry, auditLife), func(tx *store.Tx) error { return tx.DeleteAuditEntries(by.Add(-auditLife), batch) }},
	}, errors.Join(store.IgnoreMissing(requestErr), store.IgnoreMissing(fileErr), store.IgnoreMissing(callErr), feedbackErr, entryErr, endingErr, tombstoneErr, reportErr)
}

// tidying returns the chores that are due whatever the time is.
func tidying(tx *store.Tx, now time.Time) (chores []chore, err error) {
	unsentOf, unsentErr := tx.RequestWithUnsentLeft()
	if unsentErr == nil {
		chores = append(chores, chore{store.AtOnce(), func(tx *store.Tx) error { return deleteUnsent(tx, unsentOf) }})
	}
	// A late announcement set their time by a clock that has been put back since.
	overkept, overkeptErr := tx.RequestKeptLateBeyond(now.Add(2 * lifecycle.LongestGrace))
	if overkeptErr == nil {
		chores = append(chores, chore{store.AtOnce(), func(tx *store.Tx) error { return shortenGrace(tx, overkept, now) }})
	}
	// Due only now, and so after all others: it frees room, while they destroy keys.
	dropped, droppedErr := tx.HasDroppedChunks()
	if dropped {
		chores = append(chores, chore{now, func(tx *store.Tx) error { return tx.DeleteDroppedChunks(batch) }})
	}
	return chores, errors.Join(store.IgnoreMissing(unsentErr), store.IgnoreMissing(overkeptErr), droppedErr)
}

func shortenGrace(tx *store.Tx, seq int64, now time.Time) error {
	r, err := tx.Request(seq)
	if err != nil || r.Gone(now) {
		return store.IgnoreMissing(err)
	}
	r.DeleteAt = lifecycle.DeletionAfterEnd(&r, now)
	return tx.UpdateRequest(&r)
}

// after leaves the zero time as it is.
func after(t time.Time, d time.Duration) time.Time {
	if t.IsZero() {
		return t
	}
	return t.Add(d)
}
