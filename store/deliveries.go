package store

import (
	"cmp"
	"encoding/json"
	"math"
)

// NewestJobs returns the jobs that have a request, the newest first. Every column of its index is held to a list
// of values, so that SQLite reads only the last few rows of each combination, however many jobs there are.
func (tx *Tx) NewestJobs(f JobFilter) ([]Job, error) {
	kinds := JobKinds()
	if f.Kind != "" {
		kinds = []string{f.Kind}
	}
	kindsJSON, _ := json.Marshal(kinds) // strings always encode
	source := `jobs_by_outcome WHERE request_seq IS NOT NULL AND`
	if f.RequestSeq != 0 {
		source = `jobs_by_request WHERE request_seq = ?1 AND`
	}
	return all[Job](tx, `WITH RECURSIVE tries (n) AS (SELECT ?4 UNION ALL SELECT n + 1 FROM tries WHERE n < (SELECT max(attempts) FROM jobs))
		`+selectJobs+`INDEXED BY `+source+` attempts IN tries
		AND kind IN (SELECT value FROM json_each(?2))
		AND state IN (SELECT column1 FROM (VALUES ('waiting'), ('done'), ('failed'), ('skipped')) WHERE ?3 IN ('', column1))
		AND seq < ?5 ORDER BY seq DESC LIMIT ?6`, f.RequestSeq, string(kindsJSON), f.State, f.Tried, cmp.Or(f.Before, math.MaxInt64), f.Limit)
}
