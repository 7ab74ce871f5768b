package store

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
)

// JobFilter narrows a list of jobs. A zero field allows all, but for Keys.
type JobFilter struct {
	Keys       KeyScope
	RequestSeq int64
	Kind       string
	States     []string
	// Tried allows only the jobs that have had an attempt, and Untried only the others.
	Tried, Untried bool
	Before         int64 // a seq
	Limit          int
	// WithDetached adds the jobs that have outlived their request.
	WithDetached bool
}

// Troubled narrows it to the jobs that have failed, for good or so far.
func (f JobFilter) Troubled() JobFilter {
	f.States, f.Tried, f.WithDetached = []string{JobWaiting, JobFailed}, true, true
	return f
}

// NewestJobs returns jobs, the newest first. It reads only the last few of each
// combination of kind, state and number of attempts, however many jobs there are.
func (tx *Tx) NewestJobs(f JobFilter) ([]Job, error) {
	search := jobSearch{
		requestSeq: f.RequestSeq, kinds: JobKinds(), states: []string{JobWaiting, JobDone, JobFailed, JobSkipped},
		mostAttempts: math.MaxInt32, before: cmp.Or(f.Before, math.MaxInt64), limit: f.Limit, withDetached: f.WithDetached,
	}
	if f.Kind != "" {
		search.kinds = []string{f.Kind}
	}
	if f.States != nil {
		search.states = f.States
	}
	if f.Tried {
		search.leastAttempts = 1
	}
	if f.Untried {
		search.mostAttempts = 0
	}
	jobs, err := perKey(f.Keys, func(keySeq int64) ([]Job, error) {
		search.keySeq = keySeq
		return tx.conn.newestJobs(tx, search)
	})
	return firstBy(jobs, f.Limit, func(j *Job) int64 { return -j.Seq }), err
}

// jobSearch is a JobFilter for one key, as a statement takes it. A seq of 0 allows all.
type jobSearch struct {
	requestSeq, keySeq          int64
	kinds, states               []string
	leastAttempts, mostAttempts int
	withDetached                bool
	before                      int64
	limit                       int
}

// arguments has them in the order of the fields, as ?1 to ?9.
func (s jobSearch) arguments() []any {
	return []any{s.requestSeq, s.keySeq, jsonWords(s.kinds), jsonWords(s.states), s.leastAttempts, s.mostAttempts, s.withDetached, s.before, s.limit}
}

func jsonWords(words []string) string {
	list, _ := json.Marshal(words) // strings always encode
	return string(list)
}

// KindsInUse returns the kinds of job that are set up, or of which some keys have jobs.
func (tx *Tx) KindsInUse(keys KeyScope) (kinds []string, err error) {
	site, err := tx.Site()
	if err != nil {
		return nil, err
	}
	for _, kind := range JobKinds() {
		hasJobs, err := perKey(keys, func(keySeq int64) ([]bool, error) {
			has, err := tx.hasJobs(keySeq, kind)
			return []bool{has}, err
		})
		if err != nil {
			return nil, err
		}
		setUp := kind == JobWebhook || site.Has(kind)
		if setUp || slices.Contains(hasJobs, true) {
			kinds = append(kinds, kind)
		}
	}
	return kinds, nil
}

// jobStates names a table of them, for a WITH.
const jobStates = `states (name) AS (VALUES ('waiting'), ('done'), ('failed'), ('skipped'))`

// hasJobs takes the seq 0 for all keys. It asks for the first kind from this one on, which PostgreSQL can find only in the right index.
func (tx *Tx) hasJobs(keySeq int64, kind string) (bool, error) {
	if keySeq != 0 {
		return value[bool](tx, `SELECT coalesce(min(kind), '') = ?1 FROM jobs INDEXED BY jobs_by_key WHERE key_seq = ?2 AND kind >= ?1`, kind, keySeq)
	}
	return value[bool](tx, `WITH RECURSIVE tries (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM tries WHERE n < (SELECT max(attempts) FROM jobs)), `+jobStates+`
		SELECT EXISTS (SELECT 1 FROM tries, states
			WHERE (SELECT min(kind) FROM jobs INDEXED BY jobs_by_outcome WHERE attempts = n AND state = name AND kind >= ?1) = ?1)`, kind)
}
