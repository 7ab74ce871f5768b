package store

import "fmt"

// newestJobsOnPostgres takes a condition for the first column of an index, and the names of the three that follow it. An outcome is a
// combination of those three. It finds each outcome that jobs have by one step in the index, and then reads back from its end.
//
// It compares whole rows, since only that index can give them in order. With = for each column PostgreSQL is free to walk along
// the primary key, and then reads every job to find that none has failed. What the rows overshoot is dropped at the end.
const newestJobsOnPostgres = `WITH RECURSIVE outcomes AS (
		(SELECT kind, state, attempts FROM jobs WHERE %[1]s ORDER BY %[2]s, %[3]s, %[4]s LIMIT 1)
		UNION ALL SELECT later.* FROM outcomes o, LATERAL (
			SELECT kind, state, attempts FROM jobs WHERE %[1]s AND (%[2]s, %[3]s, %[4]s) > (o.%[2]s, o.%[3]s, o.%[4]s)
			ORDER BY %[2]s, %[3]s, %[4]s LIMIT 1) AS later
	), wanted AS MATERIALIZED (
		SELECT * FROM outcomes WHERE attempts BETWEEN ?5 AND ?6
		AND kind IN (SELECT json_array_elements_text(json(?3))) AND state IN (SELECT json_array_elements_text(json(?4)))
	), newest AS (
		SELECT j.* FROM wanted o, LATERAL (
			SELECT * FROM jobs WHERE %[1]s AND (%[2]s, %[3]s, %[4]s, seq) < (o.%[2]s, o.%[3]s, o.%[4]s, ?8) AND (?7 OR request_seq IS NOT NULL)
			ORDER BY %[2]s DESC, %[3]s DESC, %[4]s DESC, seq DESC LIMIT ?9) AS j
		WHERE (j.kind, j.state, j.attempts) = (o.kind, o.state, o.attempts)
	)
	SELECT ` + jobFields + ` FROM newest WHERE ?2 IN (0, key_seq) ORDER BY seq DESC LIMIT ?9`

func (*postgresSession) newestJobs(tx *Tx, search jobSearch) ([]Job, error) {
	index := []any{"TRUE", "attempts", "state", "kind"} // jobs_by_outcome
	switch {
	case search.requestSeq != 0:
		index = []any{"request_seq = ?1", "kind", "state", "attempts"} // jobs_by_request
	case search.keySeq != 0:
		index = []any{"key_seq = ?2", "kind", "state", "attempts"} // jobs_by_key
	}
	return all[Job](tx, fmt.Sprintf(newestJobsOnPostgres, index...), search.arguments()...)
}
