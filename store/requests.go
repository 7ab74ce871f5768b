package store

import (
	"database/sql/driver"
	"math"
	"strings"
	"time"

	"modernc.org/sqlite"
)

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
}

const (
	requestColumns = `seq, id, key_seq, mode, preview, link_hash IS NOT NULL, link_counter, send_email, notify_email, webhook_url,
		revision, asked, answered, declined, upload_bytes, created_at, expires_at, ended, ended_at, verdict, unverified, retention, delete_at`
	selectRequests = `SELECT ` + requestColumns + ` FROM requests `
)

func (r *Request) fields() []any {
	return []any{
		&r.Seq, &r.ID, &r.KeySeq, &r.Mode, &r.Preview, &r.Open, &r.LinkCounter,
		&r.SendEmail, &r.NotifyEmail, &r.WebhookURL,
		&r.Revision, &r.Asked, &r.Answered, &r.Declined,
		&r.UploadBytes, (*millis)(&r.CreatedAt), (*millis)(&r.ExpiresAt), &r.Ended, (*millis)(&r.EndedAt),
		&r.Verdict, &r.Unverified, &r.Retention, (*millis)(&r.DeleteAt),
	}
}

// Responses returns how many responses the request has.
func (r *Request) Responses() int { return r.Answered + r.Declined }

// Gone reports whether the request counts as deleted.
func (r *Request) Gone(now time.Time) bool { return !now.Before(r.DeleteAt) }

// Overdue reports whether the request has expired, and that is not recorded yet.
func (r *Request) Overdue(now time.Time) bool { return r.Ended == "" && !now.Before(r.ExpiresAt) }

// RequestHashes are what a request is found by. Each may be nil.
type RequestHashes struct{ Link, Idempotency, Body []byte }

// InsertRequest adds a request, and sets its Seq.
func (tx *Tx) InsertRequest(r *Request, h RequestHashes) (err error) {
	if r.ExpiresAt.Sub(r.CreatedAt) < 2*LookAhead {
		tx.touch(DeadlinesTopic())
	}
	r.Seq, err = tx.insert(`INSERT INTO requests
		(id, key_seq, mode, preview, revision, asked, created_at, expires_at, retention, delete_at,
		send_email, notify_email, webhook_url, link_hash, idempotency_hash, body_hash)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.ID, r.KeySeq, r.Mode, r.Preview, r.Revision, r.Asked, millis(r.CreatedAt), millis(r.ExpiresAt), r.Retention, millis(r.DeleteAt),
		r.SendEmail, r.NotifyEmail, r.WebhookURL, h.Link, h.Idempotency, h.Body)
	return err
}

// UpdateRequest saves all that can change about a request.
func (tx *Tx) UpdateRequest(r *Request) error {
	tx.touch(DeadlinesTopic())
	tx.touch(RequestTopic(r.Seq))
	return tx.exec(`UPDATE requests SET revision = ?, asked = ?, answered = ?, declined = ?, expires_at = ?, ended = ?, ended_at = ?, delete_at = ?,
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
	return tx.exec(`UPDATE requests SET link_hash = ?, link_counter = ? WHERE seq = ?`, linkHash, r.LinkCounter, r.Seq)
}

// DeleteRequest deletes a request with all that belongs to it.
func (tx *Tx) DeleteRequest(seq int64) error {
	tx.touch(RequestTopic(seq))
	if err := tx.exec(`UPDATE reports SET comment = '' WHERE request_seq = ?`, seq); err != nil {
		return err
	}
	return tx.erase(`DELETE FROM requests WHERE seq = ?`, seq)
}

// Request returns a request.
func (tx *Tx) Request(seq int64) (Request, error) {
	return one[Request](tx, selectRequests+`WHERE seq = ?`, seq)
}

// RequestByID returns a request that is no preview.
func (tx *Tx) RequestByID(id string) (Request, error) {
	return one[Request](tx, selectRequests+`WHERE id = ? AND NOT preview`, id)
}

// RequestByLink returns the request whose open link, or whose recipient's, has this hash.
func (tx *Tx) RequestByLink(hash []byte) (Request, error) {
	return one[Request](tx, selectRequests+`WHERE seq = coalesce(
		(SELECT seq FROM requests WHERE link_hash = ?1), (SELECT request_seq FROM recipients WHERE link_hash = ?1))`, hash)
}

// Repeatable is a request that was made with an idempotency key.
type Repeatable struct {
	Request
	BodyHash []byte
}

func (r *Repeatable) fields() []any { return append(r.Request.fields(), &r.BodyHash) }

// RequestByIdempotency returns the request that a key made under an idempotency key.
func (tx *Tx) RequestByIdempotency(keySeq int64, hash []byte) (Repeatable, error) {
	return one[Repeatable](tx, `SELECT `+requestColumns+`, body_hash FROM requests WHERE key_seq = ? AND idempotency_hash = ?`, keySeq, hash)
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
	return one[Request](tx, selectRequests+`ORDER BY delete_at`)
}

// ForgetIdempotency frees a request's idempotency key.
func (tx *Tx) ForgetIdempotency(seq int64) error {
	return tx.exec(`UPDATE requests SET idempotency_hash = NULL WHERE seq = ?`, seq)
}

// UnendedRequests returns a key's requests that follow a seq, and whose end is not recorded.
func (tx *Tx) UnendedRequests(keySeq, after int64, limit int) ([]Request, error) {
	return all[Request](tx, selectRequests+`WHERE key_seq = ? AND seq > ? AND ended = '' AND NOT preview ORDER BY seq LIMIT ?`, keySeq, after, limit)
}

// RequestFilter narrows a list of requests. A zero field allows all.
type RequestFilter struct {
	KeySeq int64
	Status string
	Text   string // in the title, the requester, the metadata, or a recipient's name or address
	Before int64  // a seq
	Limit  int
	Now    time.Time
}

// Listed is a request as a list shows it.
type Listed struct {
	Request
	Title, Metadata, KeyName string
}

func (l *Listed) fields() []any { return append(l.Request.fields(), &l.Title, &l.Metadata, &l.KeyName) }

// ListRequests returns requests, the newest first.
func (tx *Tx) ListRequests(f RequestFilter) ([]Listed, error) {
	// Each case has an index that gives its requests in order, and no others.
	among := `?1 = 0`
	switch open := f.Status == "pending" || f.Status == "partial"; {
	case f.KeySeq != 0 && f.Status != "":
		among = `key_seq = ?1 AND ended = iif(?3 IN ('pending', 'partial'), '', ?3)`
	case f.KeySeq != 0:
		among = `key_seq = ?1`
	case open:
		among = `ended = ''`
	case f.Status != "":
		among = `ended != '' AND ended = ?3`
	}
	if f.Before == 0 {
		f.Before = math.MaxInt64
	}
	return all[Listed](tx, `SELECT `+requestColumns+`, title, metadata, (SELECT name FROM keys WHERE keys.seq = key_seq)
		FROM requests JOIN contents ON request_seq = seq
		WHERE `+among+` AND seq < ?2 AND NOT preview AND delete_at > ?6
		AND (?3 = '' OR ?3 = iif(ended != '', ended, iif(answered + declined = 0, 'pending', 'partial')))
		AND (?4 = '' OR instr(fold(id || ' ' || title || ' ' || requester || ' ' || metadata), ?4) OR EXISTS (
			SELECT 1 FROM recipients p WHERE p.request_seq = requests.seq AND instr(fold(p.name || ' ' || p.email), ?4)))
		ORDER BY seq DESC LIMIT ?5`, f.KeySeq, f.Before, f.Status, strings.ToLower(f.Text), f.Limit, millis(f.Now))
}

// SQLite's own lower knows only ASCII, and the driver takes functions only for the whole process.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("fold", 1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		text, _ := args[0].(string)
		return strings.ToLower(text), nil
	})
}
