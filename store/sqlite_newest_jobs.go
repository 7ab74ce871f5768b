package store

// newestJobs holds every column of an index to a list of values, so that SQLite leaps from each combination to the next.
func (*sqliteSession) newestJobs(tx *Tx, search jobSearch) ([]Job, error) {
	source := `jobs_by_outcome WHERE`
	switch {
	case search.requestSeq != 0:
		source = `jobs_by_request WHERE request_seq = ?1 AND ?2 IN (0, key_seq) AND`
	case search.keySeq != 0:
		source = `jobs_by_key WHERE key_seq = ?2 AND`
	}
	return all[Job](tx, `WITH RECURSIVE tries (n) AS (SELECT ?5 WHERE ?5 <= ?6 UNION ALL SELECT n + 1 FROM tries WHERE n < ?6 AND n < (SELECT max(attempts) FROM jobs))
		`+selectJobs+`INDEXED BY `+source+` attempts IN (SELECT n FROM tries)
		AND kind IN (SELECT value FROM json_each(?3)) AND state IN (SELECT value FROM json_each(?4))
		AND (?7 OR request_seq IS NOT NULL) AND seq < ?8 ORDER BY seq DESC LIMIT ?9`, search.arguments()...)
}
