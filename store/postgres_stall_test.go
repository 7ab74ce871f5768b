package store

import (
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"sayso/store/postgrestest"
)

func TestANodeThatFreezesWhileItSendsLosesTheWriteLock(t *testing.T) {
	t.Parallel()
	db := openAt(t, Source{URL: postgrestest.EmptyDatabase(t)})
	server := db.engine.(*postgresEngine).server
	frozen, err := server.dial(t.Context(), server.config, writerSettings)
	succeeds(t, err)
	defer frozen.Conn().Close()
	// It never sends the end of its round trip.
	sending := frozen.StartPipeline(t.Context())
	sending.SendQueryParams("SELECT pg_advisory_xact_lock("+server.lock(writeLock)+")", nil, nil, nil, nil)
	sending.SendFlushRequest()
	succeeds(t, sending.Flush())
	reply, err := sending.GetResults()
	succeeds(t, err)
	succeeds(t, reply.(*pgconn.ResultReader).Read().Err)

	if err := db.Write(t.Context(), addKey("a")); !OthersMayWrite(err) {
		t.Errorf("the write that waited got %v", err)
	}
	succeeds(t, db.Write(t.Context(), addKey("b")))
}
