package store

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"
)

// RequestFilter narrows the requests by what is stored in the clear. A zero field allows all, but for Keys.
type RequestFilter struct {
	Keys KeyScope
	Mode string
	// Status is a request's, or "open" for both pending and partial.
	Status string
	// One of these two at most.
	ID        string
	EmailHash []byte // a recipient's
	Before    int64  // a seq
	Now       time.Time
}

// Candidate is a request that a filter was tried on.
type Candidate struct {
	Seq  int64
	ID   string
	Open bool // it has no recipients
	Fits bool
}

func (c *Candidate) fields() []any { return []any{&c.Seq, &c.ID, &c.Open, &c.Fits} }

// Candidates returns the next requests, the newest first. No index serves every filter, so it returns
// those that do not fit too, and the caller can stop in time. It never returns one of another key.
func (tx *Tx) Candidates(f RequestFilter, limit int) ([]Candidate, error) {
	source := `WHERE`
	switch {
	case f.ID != "":
		source = `WHERE id = ?7 AND`
	case f.EmailHash != nil:
		source = `WHERE seq IN (SELECT request_seq FROM recipients WHERE email_hash = ?8) AND`
	case !f.Keys.All && f.Status != "":
		source = `WHERE key_seq = ?1 AND ended = CASE WHEN ?3 IN ('open', 'pending', 'partial') THEN '' ELSE ?3 END AND`
	case f.Status == "open" || f.Status == "pending" || f.Status == "partial":
		source = `INDEXED BY requests_open WHERE ended = '' AND`
	case f.Status != "":
		source = `INDEXED BY requests_ended WHERE ended != '' AND ended = ?3 AND`
	case !f.Keys.All:
		source = `WHERE key_seq = ?1 AND`
	}
	rows, err := perKey(f.Keys, func(keySeq int64) ([]Candidate, error) {
		return all[Candidate](tx, `SELECT seq, id, link_hash IS NOT NULL,
			NOT preview AND (ended = '' OR delete_at > ?6) AND ?2 IN ('', mode)
				AND (?3 IN ('', ended) OR ended = '' AND ?3 IN ('open', CASE WHEN answered + declined = 0 THEN 'pending' ELSE 'partial' END))
			FROM requests `+source+` ?1 IN (0, key_seq) AND seq < ?5 ORDER BY seq DESC LIMIT ?4`,
			keySeq, f.Mode, f.Status, limit, cmp.Or(f.Before, math.MaxInt64), millis(f.Now), f.ID, f.EmailHash)
	})
	return firstBy(rows, limit, func(c *Candidate) int64 { return -c.Seq }), err
}

// IsRecipient reports whether any request of some keys has a recipient whose address has this hash.
func (tx *Tx) IsRecipient(keys KeyScope, emailHash []byte) (bool, error) {
	known, err := perKey(keys, func(keySeq int64) ([]bool, error) {
		known, err := value[bool](tx, `SELECT EXISTS (SELECT 1 FROM recipients CROSS JOIN requests
			WHERE requests.seq = request_seq AND email_hash = ? AND ? IN (0, key_seq))`, emailHash, keySeq)
		return []bool{known}, err
	})
	return slices.Contains(known, true), err
}

// Listed is a request as a list shows it.
type Listed struct {
	Request
	Heading
	KeyName string
}

// ListedRequest returns a request as a list shows it.
func (tx *Tx) ListedRequest(seq int64) (l Listed, err error) {
	l.Request, err = tx.Request(seq)
	if err != nil {
		return l, err
	}
	l.Heading, err = tx.Heading(seq)
	if err != nil {
		return l, err
	}
	l.KeyName, err = value[string](tx, `SELECT name FROM keys WHERE seq = ?`, l.KeySeq)
	return l, err
}

// ListedRequests is ListedRequest for those of some requests that have not been deleted since they were found.
func (tx *Tx) ListedRequests(seqs []int64) ([]Listed, error) {
	var rows []Listed
	for _, seq := range seqs {
		row, err := tx.ListedRequest(seq)
		if errors.Is(err, ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}
