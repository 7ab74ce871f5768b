package store

import "time"

// CountOpenRequests counts, up to a limit, some keys' requests that are open now and expire by a time.
func (tx *Tx) CountOpenRequests(keys KeyScope, now, by time.Time, limit int) (total int, err error) {
	source := openOfKey
	if keys.All {
		source = openOfAll
	}
	counts, err := perKey(keys, func(keySeq int64) ([]int, error) {
		count, err := value[int](tx, `SELECT count(*) FROM (SELECT 1 FROM requests `+source+openUntil+`) AS counted`, keySeq, millis(now), millis(by), limit)
		return []int{count}, err
	})
	for _, count := range counts {
		total += count
	}
	return min(total, limit), err
}

// ExpiringRequests returns some keys' requests that are open now and expire by a time, the soonest first.
func (tx *Tx) ExpiringRequests(keys KeyScope, now, by time.Time, limit int) ([]Request, error) {
	source := openOfKey
	if keys.All {
		source = openOfAll
	}
	rows, err := perKey(keys, func(keySeq int64) ([]Request, error) {
		return all[Request](tx, selectRequests+source+openUntil, keySeq, millis(now), millis(by), limit)
	})
	return firstBy(rows, limit, func(r *Request) int64 { return r.ExpiresAt.UnixMilli() }), err
}

const (
	openOfAll = `INDEXED BY requests_by_expiry WHERE `
	openOfKey = `INDEXED BY requests_by_key_and_expiry WHERE key_seq = ?1 AND `
	openUntil = `ended = '' AND expires_at > ?2 AND expires_at <= ?3 AND NOT preview ORDER BY expires_at LIMIT ?4`
)

// Outage is the jobs of one kind that have failed and will be tried again.
type Outage struct {
	Retrying int
	// LatestError is that of the one that was tried last.
	LatestError string

	triedAt int64
}

func (o *Outage) fields() []any { return []any{&o.Retrying, &o.triedAt, &o.LatestError} }

// Outage returns that among some keys' jobs.
func (tx *Tx) Outage(keys KeyScope, kind string) (sum Outage, err error) {
	if keys.All {
		sum.Retrying, sum.LatestError, err = tx.Retrying(kind)
		return sum, err
	}
	outages, err := perKey(keys, func(keySeq int64) ([]Outage, error) {
		return all[Outage](tx, `SELECT count(*) OVER (), coalesce(tried_at, 0), detail FROM (SELECT tried_at, detail FROM jobs INDEXED BY jobs_by_key
			WHERE key_seq = ? AND kind = ? AND state = 'waiting' AND attempts > 0 LIMIT ?) AS counted ORDER BY 2 DESC LIMIT 1`, keySeq, kind, MaxCounted)
	})
	for _, o := range outages {
		sum.Retrying = min(sum.Retrying+o.Retrying, MaxCounted)
		if o.triedAt >= sum.triedAt {
			sum.LatestError, sum.triedAt = o.LatestError, o.triedAt
		}
	}
	return sum, err
}

// ReportsReadUntil returns the time of the newest report that an admin has marked as read.
func (tx *Tx) ReportsReadUntil() (time.Time, error) {
	at, err := value[millis](tx, `SELECT reports_read_until FROM site`)
	return time.Time(at), err
}

// SetReportsReadUntil moves that time on, and never back.
func (tx *Tx) SetReportsReadUntil(at time.Time) error {
	return tx.exec(`UPDATE site SET reports_read_until = ?1 WHERE coalesce(reports_read_until, 0) < ?1`, millis(at))
}
