package store

import "time"

// Request is a request's state. What it says is in its Content.
type Request struct {
	Seq     int64
	ID      string
	KeySeq  int64
	Mode    string
	Preview bool
	Open    bool // it has one link for everybody, and no recipients
	// LinkCounter is how often the open link was reissued.
	LinkCounter int
	SendEmail   bool
	NotifyEmail string
	WebhookURL  string // "" for the key's
	// Revision counts the changes to what the page shows.
	Revision                  int
	Asked, Answered, Declined int
	UploadBytes               int64
	CreatedAt, ExpiresAt      time.Time
	// Ended is the final status, or "" until that has been recorded.
	Ended   string
	EndedAt time.Time
	// An approval's Verdict is recorded with its end.
	Verdict    string
	Unverified bool
	// From DeleteAt on it counts as deleted. That is Retention after its end, unless it is erased.
	Retention time.Duration
	DeleteAt  time.Time

	// Revises and RevisedBy are the ids of the requests before and after it, or empty. Superseded says that the latter closed it.
	Revises, RevisedBy string
	Superseded         bool
}

const selectRequests = `SELECT seq, id, key_seq, mode, preview, link_hash IS NOT NULL, link_counter, send_email, notify_email,
	revision, asked, answered, declined, upload_bytes, created_at, expires_at, ended, ended_at, verdict, unverified, retention, delete_at,
	revises, revised_by, superseded, ` + sealedColumns + ` FROM requests `

func (r *Request) fields() []any {
	return []any{
		&r.Seq, &r.ID, &r.KeySeq, &r.Mode, &r.Preview, &r.Open, &r.LinkCounter,
		&r.SendEmail, &r.NotifyEmail,
		&r.Revision, &r.Asked, &r.Answered, &r.Declined,
		&r.UploadBytes, (*millis)(&r.CreatedAt), (*millis)(&r.ExpiresAt), &r.Ended, (*millis)(&r.EndedAt),
		&r.Verdict, &r.Unverified, &r.Retention, (*millis)(&r.DeleteAt),
		&r.Revises, &r.RevisedBy, &r.Superseded,
	}
}

func (r *Request) secrets() secrets { return secrets{rowName("requests", r.ID), []any{&r.WebhookURL}} }

// Responses returns how many responses the request has.
func (r *Request) Responses() int { return r.Answered + r.Declined }

// Gone reports whether the request counts as deleted. None does before its end has been announced, but a preview has none.
func (r *Request) Gone(now time.Time) bool {
	return !now.Before(r.DeleteAt) && (r.Ended != "" || r.Preview)
}

// Overdue reports whether the request has expired, and that is not recorded yet.
func (r *Request) Overdue(now time.Time) bool { return r.Ended == "" && !now.Before(r.ExpiresAt) }

// RequestHashes are what a request is found by. Each may be nil.
type RequestHashes struct{ Link, Idempotency, Body []byte }

// InsertRequest adds a request, and sets its Seq.
func (tx *Tx) InsertRequest(r *Request, h RequestHashes) (err error) {
	if r.ExpiresAt.Sub(r.CreatedAt) < 2*LookAhead {
		tx.touch(DeadlinesTopic())
	}
	row := Repeatable{*r, h.Body}
	r.Seq, err = tx.insertSealed(row.secrets(), `INSERT INTO requests
		(slot, sealed, id, key_seq, mode, preview, revision, asked, created_at, expires_at, retention, delete_at,
		send_email, notify_email, link_hash, idempotency_hash, revises, stamp)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, random())`,
		r.ID, r.KeySeq, r.Mode, r.Preview, r.Revision, r.Asked, millis(r.CreatedAt), millis(r.ExpiresAt), r.Retention, millis(r.DeleteAt),
		r.SendEmail, r.NotifyEmail, h.Link, tx.conn.master.lookupHash(h.Idempotency), r.Revises)
	return err
}

// UpdateRequest saves all that can change about a request.
func (tx *Tx) UpdateRequest(r *Request) error {
	tx.touch(DeadlinesTopic())
	tx.touch(RequestTopic(r.Seq))
	return tx.exec(`UPDATE requests SET stamp = random(), revision = ?, asked = ?, answered = ?, declined = ?, expires_at = ?, ended = ?, ended_at = ?, delete_at = ?,
		notify_email = ?, verdict = ?, unverified = ?, retention = ? WHERE seq = ?`,
		r.Revision, r.Asked, r.Answered, r.Declined, millis(r.ExpiresAt), r.Ended, millis(r.EndedAt), millis(r.DeleteAt),
		r.NotifyEmail, r.Verdict, r.Unverified, r.Retention, r.Seq)
}

// UpdateCounts is UpdateRequest for the counts alone, which spares the indexes.
func (tx *Tx) UpdateCounts(r *Request) error {
	tx.touch(RequestTopic(r.Seq))
	return tx.exec(`UPDATE requests SET answered = ?, declined = ? WHERE seq = ?`, r.Answered, r.Declined, r.Seq)
}

// ReissueOpenLink saves a request's new open link.
func (tx *Tx) ReissueOpenLink(r *Request, linkHash []byte) error {
	return tx.exec(`UPDATE requests SET stamp = random(), link_hash = ?, link_counter = ? WHERE seq = ?`, linkHash, r.LinkCounter, r.Seq)
}

// SetSuccessor saves which request revises this one.
func (tx *Tx) SetSuccessor(r *Request) error {
	return tx.exec(`UPDATE requests SET stamp = random(), revised_by = ?, superseded = ? WHERE seq = ?`, r.RevisedBy, r.Superseded, r.Seq)
}

// DeleteRequest deletes a request with all that belongs to it, but for its reports.
func (tx *Tx) DeleteRequest(seq int64) error {
	tx.touch(RequestTopic(seq))
	return tx.exec(`DELETE FROM requests WHERE seq = ?`, seq)
}

// Request returns a request.
func (tx *Tx) Request(seq int64) (Request, error) {
	return one[Request](tx, selectRequests+`WHERE seq = ?`, seq)
}

// RequestByID returns a request that is no preview.
func (tx *Tx) RequestByID(id string) (Request, error) {
	return one[Request](tx, selectRequests+`WHERE id = ? AND NOT preview`, id)
}

// Repeatable is a request that was made with an idempotency key.
type Repeatable struct {
	Request
	BodyHash []byte
}

func (r *Repeatable) secrets() secrets {
	s := r.Request.secrets()
	s.values = append(s.values, &r.BodyHash)
	return s
}

// RequestByIdempotency returns the request that a key made under an idempotency key.
func (tx *Tx) RequestByIdempotency(keySeq int64, hash []byte) (Repeatable, error) {
	return one[Repeatable](tx, selectRequests+`WHERE key_seq = ? AND idempotency_hash = ?`, keySeq, tx.conn.master.lookupHash(hash))
}

// OverdueRequests returns requests whose time is up but whose end is not recorded.
func (tx *Tx) OverdueRequests(now time.Time, limit int) ([]Request, error) {
	return all[Request](tx, selectRequests+`WHERE ended = '' AND expires_at <= ? ORDER BY expires_at LIMIT ?`, millis(now), limit)
}

// NextExpiry returns when the next request runs out, or the zero time.
func (tx *Tx) NextExpiry() (time.Time, error) {
	at, err := value[millis](tx, `SELECT min(expires_at) FROM requests WHERE ended = ''`)
	return time.Time(at), err
}

// NextToDelete returns the request that is to be deleted first.
func (tx *Tx) NextToDelete() (Request, error) {
	return one[Request](tx, selectRequests+`ORDER BY delete_at LIMIT 1`)
}

// RequestKeptLateBeyond returns the seq of a request that is kept past its retention, and past a time.
func (tx *Tx) RequestKeptLateBeyond(until time.Time) (int64, error) {
	return value[int64](tx, `SELECT seq FROM requests INDEXED BY requests_kept_late
		WHERE delete_at > ? AND delete_at > ended_at + retention / 1000000 LIMIT 1`, millis(until))
}

// ForgetIdempotency frees a request's idempotency key.
func (tx *Tx) ForgetIdempotency(seq int64) error {
	return tx.exec(`UPDATE requests SET idempotency_hash = NULL WHERE seq = ?`, seq)
}

// UnendedRequests returns a key's requests that follow a seq, and whose end is not recorded.
func (tx *Tx) UnendedRequests(keySeq, after int64, limit int) ([]Request, error) {
	return all[Request](tx, selectRequests+`WHERE key_seq = ? AND seq > ? AND ended = '' AND NOT preview ORDER BY seq LIMIT ?`, keySeq, after, limit)
}
