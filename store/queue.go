package store

import "time"

// MaxCounted is where the counts of a Queue stop, so that taking them stays cheap.
const MaxCounted = 100_000

// Queue is how the jobs of one kind stand.
type Queue struct {
	// Due are those whose time has come, the first of them at Since.
	Due   int
	Since time.Time
	// Retrying have failed and will be tried again. Failed will not.
	Retrying, Failed int
	// LatestError is that of the retrying job which was tried last.
	LatestError string
	// TriedAt is when the latest attempt at any of them ended.
	TriedAt time.Time
}

// Queue reads little but indexes, and of those nothing for a job that is done or is not due yet.
func (tx *Tx) Queue(kind string, now time.Time) (q Queue, err error) {
	q.Retrying, q.LatestError, err = tx.Retrying(kind)
	if err != nil {
		return q, err
	}
	err = tx.scan([]any{&q.Failed, (*millis)(&q.TriedAt)}, `WITH `+jobStates+` SELECT
		(SELECT count(*) FROM (SELECT 1 FROM jobs WHERE `+inTrouble+` AND state = 'failed' AND kind = ?1 LIMIT ?2) AS counted),
		(SELECT max((SELECT max(tried_at) FROM jobs WHERE kind = ?1 AND state = name AND tried_at IS NOT NULL)) FROM states)`, kind, MaxCounted)
	if err != nil {
		return q, err
	}
	lanes, err := tx.WaitingLanes(kind)
	for _, lane := range lanes {
		if err := tx.addLane(&q, lane.Lane, now); err != nil {
			return q, err
		}
	}
	return q, err
}

// inTrouble is the condition of the index jobs_in_trouble.
const inTrouble = `attempts > 0 AND state IN ('waiting', 'failed')`

// Retrying counts the jobs of a kind that have failed and will be tried again, and returns the error of the one that was tried last.
func (tx *Tx) Retrying(kind string) (count int, latestError string, err error) {
	err = tx.scan([]any{&count, &latestError}, `SELECT
		(SELECT count(*) FROM (SELECT 1 FROM jobs WHERE `+inTrouble+` AND state = 'waiting' AND kind = ?1 LIMIT ?2) AS counted),
		coalesce((SELECT detail FROM jobs WHERE kind = ?1 AND state = 'waiting' AND tried_at IS NOT NULL ORDER BY tried_at DESC LIMIT 1), '')`, kind, MaxCounted)
	return count, latestError, err
}

func (tx *Tx) addLane(q *Queue, lane Lane, now time.Time) error {
	var due int
	var atOnce, timed millis // a job that is to go at once has been due since it was queued
	// With = for BETWEEN, PostgreSQL would walk along all jobs in the order of their seqs.
	err := tx.scan([]any{&due, &atOnce, &timed}, `WITH due AS NOT MATERIALIZED (
			SELECT * FROM jobs WHERE state = 'waiting' AND kind = ?1 AND destination = ?2 AND due_at <= ?3)
		SELECT (SELECT count(*) FROM (SELECT 1 FROM due LIMIT ?4) AS counted),
			(SELECT coalesce(requeued_at, created_at) FROM due WHERE due_at BETWEEN ?5 AND ?5 ORDER BY due_at, seq LIMIT 1),
			(SELECT due_at FROM due WHERE due_at > ?5 ORDER BY due_at LIMIT 1)`,
		lane.Kind, lane.Destination, millis(now), MaxCounted-q.Due, millis(AtOnce()))
	q.Due += due
	for _, since := range []time.Time{time.Time(atOnce), time.Time(timed)} {
		if !since.IsZero() && (q.Since.IsZero() || since.Before(q.Since)) {
			q.Since = since
		}
	}
	return err
}

// Age returns how long the first job has been due.
func (q Queue) Age(now time.Time) time.Duration {
	if q.Since.IsZero() {
		return 0
	}
	return max(0, now.Sub(q.Since))
}
