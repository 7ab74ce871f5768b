package store

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestARememberedRowShowsEveryChangeAndNoneThatWasRolledBack(t *testing.T) {
	onBoth(t, func(t *testing.T, source Source) {
		link := []byte("link")
		db, other := openAt(t, source), openAt(t, source)
		r := Request{ID: "req", KeySeq: LocalKeySeq, Asked: 9, CreatedAt: AtOnce(), ExpiresAt: AtOnce(), DeleteAt: AtOnce()}
		key := Key{Seq: LocalKeySeq, ID: "key_local"}
		agrees := func(tx *Tx) error {
			known, knownErr := tx.RequestByLink(link)
			stored, storedErr := one[Request](tx, selectRequests+`WHERE link_hash = ?`, link)
			knownContent, _ := tx.Content(r.Seq) // there is none once the request is deleted
			storedContent, _ := tx.storedContent(r.Seq)
			if knownContent != storedContent {
				t.Errorf("got %v\nwant %v", knownContent, storedContent)
			}
			knownKey, knownKeyErr := tx.Key(LocalKeySeq)
			storedKey, storedKeyErr := tx.KeyByID(key.ID)
			if known != stored || !errors.Is(knownErr, storedErr) || knownKey != storedKey {
				t.Errorf("got %v, %v and %v\nwant %v, %v and %v", known, knownErr, knownKey, stored, storedErr, storedKey)
			}
			return errors.Join(knownKeyErr, storedKeyErr)
		}
		rolledBack := errors.New("rolled back")
		for _, change := range []func(*Tx) error{
			func(tx *Tx) error {
				err := tx.InsertRequest(&r, RequestHashes{Link: link})
				return errors.Join(err, tx.InsertContent(r.Seq, Content{Title: "first"}))
			},
			func(tx *Tx) error { return tx.UpdateContent(r.Seq, Content{Title: "second"}) },
			func(tx *Tx) error {
				r.Answered++
				return tx.UpdateCounts(&r)
			},
			func(tx *Tx) error {
				r.Revision++
				key.Owner += "a"
				return errors.Join(tx.UpdateRequest(&r), tx.UpdateKey(&key))
			},
			func(tx *Tx) error {
				f := File{ID: "fil", KeySeq: LocalKeySeq, RequestSeq: r.Seq, Name: "a", CreatedAt: AtOnce()}
				return errors.Join(tx.InsertFile(&f, AtOnce()), tx.AppendChunk(f.Seq, 0, []byte("abc"), nil))
			},
			func(tx *Tx) error { return tx.ReissueOpenLink(&r, []byte("another")) },
			func(tx *Tx) error { return tx.ReissueOpenLink(&r, link) },
			func(tx *Tx) error { return tx.DeleteRequest(r.Seq) },
		} {
			err := db.Write(t.Context(), func(tx *Tx) error {
				if err := errors.Join(agrees(tx), change(tx), agrees(tx)); err != nil {
					return err
				}
				return rolledBack
			})
			if !errors.Is(err, rolledBack) {
				t.Fatal(err)
			}
			succeeds(t, errors.Join(other.Write(t.Context(), change), db.Write(t.Context(), agrees)))
		}
	})
}

func TestEveryChangeToARememberedRowStampsIt(t *testing.T) {
	// These are read anew each time, or are in no record.
	unstamped := []string{"answered", "declined", "unsent_left", "idempotency_hash", "hash"}
	for _, s := range statementsInSource(t) {
		set := regexp.MustCompile(`(?s)^UPDATE (?:requests|keys) SET (.*?) WHERE`).FindStringSubmatch(s.sql)
		if set == nil || strings.Contains(set[1], "stamp = random()") {
			continue
		}
		for _, column := range regexp.MustCompile(`(\w+) =`).FindAllStringSubmatch(set[1], -1) {
			if !slices.Contains(unstamped, column[1]) {
				t.Errorf("%s changes %s without a new stamp", s.function, column[1])
			}
		}
	}
}
