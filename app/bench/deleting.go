package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"sayso/app/disk"
	"sayso/store"
)

// longestWait is the target for an answer while data is deleted or backed up.
const longestWait = 250 * time.Millisecond

// deleting prints how answers fare during a backup and each kind of deletion, in a store of uploads and in one of responses.
func (b *bench) deleting(ctx context.Context) error {
	b.heading("Store", "Work", "Took", "Memory", "More disk", "Slowest answer", "Target")
	responses := b.sizes[len(b.sizes)-1]
	err := b.measureDeleting(ctx, disk.Size(b.uploads)+" of uploads", func(s *sayso, r request) error { return s.fillWithFiles(ctx, r, b.uploads/3) })
	if err != nil {
		return err
	}
	return b.measureDeleting(ctx, fmt.Sprint(responses, " responses"), func(s *sayso, r request) error { return s.fill(ctx, r, responses/3, false) })
}

// measureDeleting fills three requests, and has each of them deleted in another way.
func (b *bench) measureDeleting(ctx context.Context, storeName string, fillThird func(*sayso, request) error) error {
	s, err := b.startSayso(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	t := &trial{sayso: s}
	var erased, expired, purged, personal request
	var errs [5]error
	t.bystander, errs[0] = s.create(openLink)
	erased, errs[1] = s.create(openLink)
	expired, errs[2] = s.create(openLink)
	purged, errs[3] = s.create(openLink)
	personal, errs[4] = s.create(`,"audience":{"recipients":[{"email":"kim@example.com"}]}`)
	s.stop()
	err = cmp.Or(cmp.Or(errs[:]...), fillThird(s, erased), fillThird(s, expired), fillThird(s, purged), s.fillWithFiles(ctx, personal, b.uploads/20))
	if err != nil {
		return err
	}
	erase := newCall(http.StatusOK, http.MethodDelete, erased.path("?erase=true"), "", "Authorization: Bearer "+s.key)
	for _, w := range []bulkRow{
		{name: "Backup", work: t.run("backup", filepath.Join(t.home, "backup.tar.gz"))},
		{name: "Erasing a person", work: t.untilDeleted(t.run("people", "erase", "kim@example.com", "--yes"))},
		{name: "An agent erases a third", work: t.untilDeleted(func(context.Context) (int64, error) { return 0, t.once(erase, io.Discard) })},
		{name: "Retention deletes a third", work: t.untilDeleted(nil), prepare: func(ctx context.Context) error { return t.condemn(ctx, expired) }},
		{name: "Purge of a third, beside the server", work: t.run("purge"), prepare: func(ctx context.Context) error { return t.condemn(ctx, purged) }},
	} {
		if !b.only.MatchString(w.name) {
			continue
		}
		f, err := t.measure(ctx, w)
		if err != nil {
			return err
		}
		slowest, database := f.meanwhile.quantile(1), disk.SizeOf(filepath.Join(t.dataDir(), store.FileName))
		b.row(storeName, w.name, brief(f.time), mebibytes(f.memory), fmt.Sprintf("%.1f%%", 100*float64(f.growth)/float64(database)), brief(slowest),
			against("no failure", f.meanwhile.failed == 0)+"; "+against(brief(longestWait), slowest <= longestWait)+"; "+against("a tenth", f.growth <= database/10))
	}
	return nil
}

// untilDeleted begins some work, if there is any, and waits until the server has nothing left to delete.
func (t *trial) untilDeleted(begin bulkWork) bulkWork {
	return func(ctx context.Context) (memory int64, err error) {
		if begin != nil {
			memory, err = begin(ctx)
		}
		return memory, cmp.Or(err, t.withStore(ctx, func(db *store.DB) error { return awaitDeleted(ctx, db) }))
	}
}

func awaitDeleted(ctx context.Context, db *store.DB) error {
	for left := true; left; time.Sleep(20 * time.Millisecond) {
		err := db.Read(ctx, func(tx *store.Tx) error {
			next, nextErr := tx.NextToDelete()
			chunks, chunksErr := tx.HasDroppedChunks()
			left = chunks || next.Gone(time.Now())
			return cmp.Or(nextErr, chunksErr)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// dataBytes returns the size of all in the data directory.
func (s *sayso) dataBytes() (total int64) {
	_ = filepath.Walk(s.dataDir(), func(_ string, file os.FileInfo, err error) error { // a file may go meanwhile
		if err == nil {
			total += file.Size()
		}
		return nil
	})
	return total
}
