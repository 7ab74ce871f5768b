package app_test

import (
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"

	"sayso/app/disk"
	"sayso/store"
)

func TestTheRoomOfDeletedFilesIsUsedAgainAndShrinkingGivesItBack(t *testing.T) {
	needsSQLite(t)
	s := start(t)
	size := func() int64 { return disk.SizeOf(filepath.Join(s.config.DataDir, store.FileName)) }
	kept := s.answered("")
	var sizes []int64
	for range 2 {
		c := s.create(`{"title":"a","schema":{"properties":{"file":{"type":"string","format":"binary"}}}}`)
		s.upload(c.Links[0].URL, "ballast", make([]byte, 5_000_000)).is(201)
		s.close(c, "?erase=true").is(200)
		s.purge()
		sizes = append(sizes, size())
	}
	equal(t, sizes[0] > 5_000_000 && sizes[1] < sizes[0]+100_000, true)

	contains(t, s.shell().complains("purge", "--shrink"), "stop the Sayso that serves it")
	s.stop()
	starting := flock.New(filepath.Join(s.config.DataDir, "serve.lock"))
	equal(t, starting.Lock(), nil)
	contains(t, s.shell().complains("purge", "--shrink"), "stop the Sayso that serves it")
	equal(t, starting.Close(), nil)
	contains(t, s.shell().tells("purge", "--shrink"), "The database went from 5.")
	equal(t, size() < 1_000_000, true)
	s.serve()
	equal(t, len(s.status(kept).Responses), 1)
}
