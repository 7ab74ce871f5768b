package store

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"sayso/store/postgrestest"
)

// PostgreSQL ignores INDEXED BY, and would rather walk along a whole table than sort a few rows.
func TestWhatAScrapeOrAListOfDeliveriesReadsDoesNotGrowWithTheJobsOnPostgres(t *testing.T) {
	url := postgrestest.EmptyDatabase(t)
	db := openAt(t, Source{URL: url})
	succeeds(t, postgrestest.Exec(url, `
		INSERT INTO jobs (seq, id, kind, destination, purpose, subject_seq, chain, follows, state, created_at, due_at, attempts, tried_at, key_seq)
			SELECT n, n, 'mail', '', '', n, n, FALSE, 'done', n, 1, 1, n, 1 FROM generate_series(1, 10000) AS n;
		UPDATE jobs SET state = 'waiting', attempts = 0, tried_at = NULL WHERE seq > 9700;
		ANALYZE jobs`))
	const rowsRead = `SELECT CAST(sum(pg_stat_get_xact_tuples_returned(indexrelid)) AS bigint) FROM pg_index WHERE indrelid = CAST('jobs' AS regclass)`
	succeeds(t, db.Read(t.Context(), func(tx *Tx) error {
		for round := range 7 { // the sixth may be planned without its values
			before, err := value[int](tx, rowsRead)
			succeeds(t, err)
			for _, keys := range []KeyScope{AllKeys(), OneKey(1)} {
				newest, err := tx.NewestJobs(JobFilter{Keys: keys, WithDetached: true, Limit: 50})
				if err != nil || len(newest) != 50 {
					t.Errorf("got %d jobs, %v", len(newest), err)
				}
				kinds, err := tx.KindsInUse(keys)
				if err != nil || !slices.Equal(kinds, []string{JobWebhook, JobMail}) {
					t.Errorf("got %v, %v", kinds, err)
				}
			}
			q, err := tx.Queue(JobMail, time.Now())
			if err != nil || q.Due != 300 || q.TriedAt.UnixMilli() != 9700 || q.Since.UnixMilli() != 9701 {
				t.Errorf("got %+v, %v", q, err)
			}
			after, err := value[int](tx, rowsRead)
			succeeds(t, err)
			if after-before > 3000 {
				t.Errorf("round %d read %d rows", round, after-before)
			}
		}
		return nil
	}))
}

func TestLookingForJobsReadsFewPagesOnPostgresWhereverTheyAre(t *testing.T) {
	t.Run("the first request has all", func(t *testing.T) { looksForJobsOfFirstRequest(t, 60_000) })
	t.Run("it has the older half", func(t *testing.T) { looksForJobsOfFirstRequest(t, 30_000) })
}

// looksForJobsOfFirstRequest gives it, and its key, the oldest of 60,000 jobs. Only an early one has failed.
func looksForJobsOfFirstRequest(t *testing.T, itsJobs int) {
	t.Helper()
	url := postgrestest.EmptyDatabase(t)
	db, c := openAt(t, Source{URL: url}), newChurn()
	succeeds(t, db.Write(t.Context(), c.addRequest))
	succeeds(t, db.Write(t.Context(), c.addRequest))
	succeeds(t, postgrestest.Exec(url, fmt.Sprintf(`
		INSERT INTO jobs (seq, id, kind, destination, purpose, request_seq, key_seq, subject_seq, chain, follows, state, created_at, due_at, attempts, tried_at)
			SELECT n, n, 'webhook', '', '', owner, owner, n, n, FALSE, 'done', n, 1, 1, n
			FROM generate_series(1, 60000) AS n, LATERAL (SELECT CASE WHEN n <= %d THEN 1 ELSE 2 END AS owner) AS whose;
		ANALYZE jobs;
		UPDATE jobs SET state = 'failed', attempts = 1000 WHERE seq = 7`, itsJobs)))
	succeeds(t, db.Read(t.Context(), func(tx *Tx) error {
		for _, filter := range []JobFilter{{Keys: AllKeys()}, {Keys: OneKey(1)}, {Keys: AllKeys(), RequestSeq: 1}} {
			filter.Limit = 20
			findsInFewPages(t, tx, 20, func() ([]Job, error) { return tx.NewestJobs(filter) })
			findsInFewPages(t, tx, 1, func() ([]Job, error) { return tx.NewestJobs(filter.Troubled()) })
		}
		findsInFewPages(t, tx, 1, func() ([]Job, error) {
			job, err := tx.TriedWebhook(1, JobFailed)
			return []Job{job}, err
		})
		return nil
	}))
}

func findsInFewPages(t *testing.T, tx *Tx, want int, find func() ([]Job, error)) {
	t.Helper()
	const pagesRead = `SELECT CAST(pg_stat_get_xact_blocks_fetched(indrelid) + sum(pg_stat_get_xact_blocks_fetched(indexrelid)) AS bigint)
		FROM pg_index WHERE indrelid = CAST('jobs' AS regclass) GROUP BY indrelid`
	for round := range 7 { // the sixth may be planned without its values
		before, beforeErr := value[int](tx, pagesRead)
		jobs, err := find()
		after, afterErr := value[int](tx, pagesRead)
		succeeds(t, errors.Join(beforeErr, err, afterErr))
		if len(jobs) != want || after-before > 150 {
			t.Errorf("round %d found %d jobs in %d pages", round, len(jobs), after-before)
		}
	}
}

func TestReadingOneResponseFetchesFewMoreFromPostgres(t *testing.T) {
	url := postgrestest.EmptyDatabase(t)
	db, c := openAt(t, Source{URL: url}), newChurn()
	succeeds(t, db.Write(t.Context(), c.addRequest))
	succeeds(t, postgrestest.Exec(url, `INSERT INTO responses (seq, id, request_seq, number, submitted_at, decision, verified)
		SELECT n, n, 1, n, n, '', '' FROM generate_series(1001, 1200) AS n; ANALYZE responses`))
	succeeds(t, db.Read(t.Context(), func(tx *Tx) error {
		succeeds(t, tx.EachResponse(1, 1000, func(Response) bool { return false }))
		fetched, err := value[int](tx, `SELECT pg_stat_get_xact_tuples_returned(CAST('responses_request_seq_number_key' AS regclass))`)
		if fetched == 0 || fetched > 8 {
			t.Errorf("%d were fetched", fetched)
		}
		next := 1001
		succeeds(t, tx.EachResponse(1, 1000, func(r Response) bool {
			next++
			return r.Number == next-1
		}))
		if next != 1201 {
			t.Errorf("reading all stopped before %d", next)
		}
		return err
	}))
}

func TestFindingTheLatestAuditEntriesReadsNoEarlierOnPostgres(t *testing.T) {
	url := postgrestest.EmptyDatabase(t)
	db := openAt(t, Source{URL: url})
	succeeds(t, postgrestest.Exec(url, `INSERT INTO audit (seq, at, action, recipient_id, decision, verified, verdict, unverified)
		SELECT n, n, '', '', '', '', '', FALSE FROM generate_series(1, 5000) AS n; ANALYZE audit`))
	succeeds(t, db.Read(t.Context(), func(tx *Tx) error {
		seq, err := tx.AuditSeqBefore(time.UnixMilli(4501))
		succeeds(t, err)
		walked, err := value[int](tx, `SELECT pg_stat_get_xact_tuples_returned(CAST('audit_pkey' AS regclass))`)
		if seq != 4500 || walked > 500 {
			t.Errorf("got %d after %d rows", seq, walked)
		}
		return err
	}))
}
