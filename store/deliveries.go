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
	Tried      bool
	Before     int64 // a seq
	Limit      int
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
	kinds, states := JobKinds(), []string{JobWaiting, JobDone, JobFailed, JobSkipped}
	if f.Kind != "" {
		kinds = []string{f.Kind}
	}
	if f.States != nil {
		states = f.States
	}
	source := `jobs_by_outcome WHERE`
	switch {
	case f.RequestSeq != 0:
		source = `jobs_by_request WHERE request_seq = ?1 AND ?8 IN (0, key_seq) AND`
	case !f.Keys.All:
		source = `jobs_by_key WHERE key_seq = ?8 AND`
	}
	leastAttempts := 0
	if f.Tried {
		leastAttempts = 1
	}
	// The BETWEEN says nothing new, but PostgreSQL expects few rows of it. Otherwise, where all jobs are alike, it would walk along their seqs.
	newestAlike := `SELECT seq FROM jobs INDEXED BY ` + source + ` kind = kinds.value AND state = states.value AND attempts = n AND attempts BETWEEN n AND n
		AND (?7 OR request_seq IS NOT NULL) AND seq < ?5 ORDER BY seq DESC LIMIT ?6`
	jobs, err := perKey(f.Keys, func(keySeq int64) ([]Job, error) {
		return all[Job](tx, `WITH RECURSIVE tries (n) AS (SELECT ?4 UNION ALL SELECT n + 1 FROM tries WHERE n < (SELECT max(attempts) FROM jobs))
			`+selectJobs+`WHERE seq IN (
				SELECT CAST(newest.value AS bigint) FROM tries, json_each(json(?2)) AS kinds, json_each(json(?3)) AS states,
					json_each((SELECT json_group_array(seq) FROM (`+newestAlike+`) AS few)) AS newest
				ORDER BY 1 DESC LIMIT ?6)`,
			f.RequestSeq, jsonWords(kinds), jsonWords(states), leastAttempts, cmp.Or(f.Before, math.MaxInt64), f.Limit, f.WithDetached, keySeq)
	})
	return firstBy(jobs, f.Limit, func(j *Job) int64 { return -j.Seq }), err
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
