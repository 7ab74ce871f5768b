package store

import (
	"context"
	"encoding/base64"
)

// broadcastName is authenticated with a broadcast, so that no wrapped key opens as one.
var broadcastName = []byte("broadcast")

// Broadcast sends a few kilobytes to every process on a shared database, this one too. It is encrypted and not stored,
// so a process that has lost its connection misses it. On a file, which one process serves, it does nothing.
func (db *DB) Broadcast(ctx context.Context, message []byte) error {
	return db.engine.broadcast(ctx, base64.RawStdEncoding.EncodeToString(db.master.wrapping.Seal(nil, nil, message, broadcastName)))
}

// HearBroadcasts calls hear with each, in order, until stop is called. hear must not block.
func (db *DB) HearBroadcasts(hear func(message []byte)) (stop func()) {
	db.hearers.Store(&hear, true)
	return func() { db.hearers.Delete(&hear) }
}

func (db *DB) deliverBroadcast(text string) {
	sealed, _ := base64.RawStdEncoding.DecodeString(text) // what is not ours does not open
	message, err := db.master.wrapping.Open(nil, nil, sealed, broadcastName)
	if err != nil {
		return
	}
	for key := range db.hearers.Range {
		if hear, ok := key.(*func([]byte)); ok {
			(*hear)(message)
		}
	}
}
