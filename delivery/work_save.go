package delivery

import (
	"context"
	"errors"
	"time"

	"sayso/store"
)

// keepSaving holds the lease until the write is done, or a full disk would have the job sent again and again.
func (l *Loop) keepSaving(ctx context.Context, job store.Job, write func(*store.Tx) error) {
	for {
		err := l.DB.Write(context.WithoutCancel(ctx), write)
		if err == nil {
			return
		}
		l.Log.ErrorContext(ctx, "cannot save a delivery", "delivery", job.ID, "error", err)
		select {
		case <-ctx.Done():
			return
		case <-l.Clock.After(storeRetry):
		}
	}
}

// save stores a job as its outcome left it, with regard to what became of its row while it was under way.
func save(tx *store.Tx, leased, worked store.Job, o Outcome, began time.Time) error {
	stored, err := tx.Job(worked.Seq)
	if errors.Is(err, store.ErrNotFound) {
		if worked.State != store.JobDone {
			return nil
		}
		worked.Deleted = true
		return o.record(tx, worked)
	}
	if err != nil {
		return err
	}
	if isOvertaken(leased, worked, stored) {
		return nil
	}
	if isSavedSince(leased, stored) { // its count goes on from the other outcome's
		worked.Attempts, worked.Failures = stored.Attempts+1, stored.Failures
	}
	job := reconcile(worked, stored)
	if err := tx.UpdateJob(&job); err != nil {
		return err
	}
	if o.isAttempt() {
		if err := tx.InsertAttempt(job.Seq, store.Attempt{At: began, Code: o.Code, Error: worked.Detail}); err != nil {
			return err
		}
	}
	if err := o.record(tx, job); err != nil {
		return err
	}
	if job.RequestSeq == 0 && job.State != store.JobWaiting { // it has no request to be deleted with
		return tx.DeleteJob(job.Seq)
	}
	return nil
}

// isOvertaken reports whether another outcome has been saved since a job was leased, and stands: that of a node which has taken over
// the jobs, or this very one, if the reply to its commit was lost. Only a delivery counts for more than a saved failure.
func isOvertaken(leased, worked, stored store.Job) bool {
	return stored.State == store.JobDone || isSavedSince(leased, stored) && worked.State != store.JobDone
}

func isSavedSince(leased, stored store.Job) bool {
	tried := stored.Attempts != leased.Attempts || !stored.TriedAt.Equal(leased.TriedAt)
	return tried && stored.RequeuedAt.Equal(leased.RequeuedAt)
}

// reconcile lets a skip or a retry that was asked for meanwhile stand, unless the job has been delivered.
func reconcile(worked, stored store.Job) store.Job {
	overruled := stored.State != store.JobWaiting || !stored.RequeuedAt.Equal(worked.RequeuedAt)
	if overruled && worked.State != store.JobDone {
		return stored
	}
	worked.RequestSeq, worked.RequeuedAt = stored.RequestSeq, stored.RequeuedAt
	return worked
}

func (o Outcome) record(tx *store.Tx, job store.Job) error {
	if o.Record == nil {
		return nil
	}
	return store.IgnoreMissing(o.Record(tx, job))
}
