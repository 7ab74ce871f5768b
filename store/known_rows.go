package store

import (
	"bytes"
	"errors"
)

// Every answer reads its request's content, and twice the request and its API key. So a connection remembers the last key
// and the last open link's request, and reads only their stamps and counts. Any other change gives a row a new stamp, and a
// change of content its request. A stamp is random, since a counter would come round again after a rollback.
type knownRows struct {
	key      Key
	keyStamp int64

	openLink     []byte // its hash
	request      Request
	requestStamp int64
	content      *Content // nil until it is asked for
}

// seenRows is what a transaction has found out since it last changed anything.
type seenRows struct {
	key keyState
	// openLink says that the remembered request still has its stamp.
	openLink bool
}

// keyState is what tells whether a remembered key is still as it was.
type keyState struct{ seq, stamp, uploadBytes int64 }

const selectKeyState = `SELECT stamp, upload_bytes FROM keys WHERE seq = ?`

// Key returns a key, even a revoked one.
func (tx *Tx) Key(seq int64) (Key, error) {
	state := tx.seen.key
	if state.seq != seq || seq == 0 {
		if err := tx.scan([]any{&state.stamp, &state.uploadBytes}, selectKeyState, seq); err != nil {
			return Key{}, err
		}
	}
	known := &tx.conn.known
	if known.key.Seq != seq || known.keyStamp != state.stamp {
		key, err := one[Key](tx, selectKeys+`WHERE seq = ?`, seq)
		if err != nil {
			return Key{}, err
		}
		known.key, known.keyStamp = key, state.stamp
	}
	known.key.UploadBytes = state.uploadBytes
	return known.key, nil
}

// KeyByHash returns the key whose secret has this hash, even a revoked one.
func (tx *Tx) KeyByHash(hash []byte) (Key, error) {
	state := &tx.seen.key
	err := tx.scan([]any{&state.seq, &state.stamp, &state.uploadBytes}, `SELECT seq, stamp, upload_bytes FROM keys WHERE hash = ?`, hash)
	if err != nil {
		return Key{}, err
	}
	return tx.Key(state.seq)
}

// RequestByLink returns the request whose open link, or whose recipient's, has this hash.
func (tx *Tx) RequestByLink(hash []byte) (Request, error) {
	known := &tx.conn.known
	if known.openLink != nil && bytes.Equal(known.openLink, hash) {
		r, stamp, err := tx.withCounts(known.request, hash)
		if !errors.Is(err, ErrNotFound) && stamp == known.requestStamp {
			tx.seen.openLink = err == nil
			return r, err
		}
		*known, tx.seen = knownRows{}, seenRows{}
	}
	tx.conn.expect(recipientByLink, hash)
	r, err := one[Request](tx, selectRequests+`WHERE seq = coalesce(
		(SELECT seq FROM requests WHERE link_hash = ?1), (SELECT request_seq FROM recipients WHERE link_hash = ?1))`, hash)
	if err != nil || !r.Open { // only an open link has a crowd
		return r, err
	}
	r, stamp, err := tx.withCounts(r, hash)
	if err == nil {
		known.openLink, known.request, known.requestStamp, known.content = bytes.Clone(hash), r, stamp, nil
		tx.seen.openLink = true
	}
	return r, err
}

// Content returns a request's content.
func (tx *Tx) Content(requestSeq int64) (Content, error) {
	known := &tx.conn.known
	if !tx.seen.openLink || known.request.Seq != requestSeq {
		return tx.storedContent(requestSeq)
	}
	if known.content == nil {
		content, err := tx.storedContent(requestSeq)
		if err != nil {
			return Content{}, err
		}
		known.content = &content
	}
	return *known.content, nil
}

// withCounts returns an open link's request with the counts that it has now, and its stamp. It spares Key a statement.
func (tx *Tx) withCounts(r Request, openLink []byte) (_ Request, stamp int64, err error) {
	key := &tx.seen.key
	err = tx.scan([]any{&stamp, &r.Answered, &r.Declined, &r.UploadBytes, &key.seq, &key.stamp, &key.uploadBytes},
		`SELECT r.stamp, answered, declined, r.upload_bytes, k.seq, k.stamp, k.upload_bytes FROM requests r JOIN keys k ON k.seq = key_seq WHERE link_hash = ?`, openLink)
	return r, stamp, err
}
