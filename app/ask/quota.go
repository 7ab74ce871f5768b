package ask

import (
	"context"
	"errors"
	"fmt"

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/render/form"
	"sayso/store"
)

// ErrNoRoom is for an upload or a saved draft past the operator's quotas, or past its link's share of them.
var ErrNoRoom = fault.New(fault.TooLarge, "There is no room for this file: the limit of uploads.max_per_request or uploads.max_per_key is reached, "+
	"or this link has its share of those in files and drafts that were not sent.")

const (
	// A person may have twice what an answer can hold, since they replace files.
	mostUnsentBytes = 2 * form.MaxFiles * form.MaxFileBytes
	// This bounds files that are small or empty.
	mostUnsentFiles = 20 * form.MaxFiles
	// mostEvicted keeps one write short, however small the old files are.
	mostEvicted = 500
)

// addition is a piece of an upload, or a draft's growth, that needs room.
type addition struct {
	request   *lifecycle.Request
	recipient *store.Recipient // nil on an open link
	// bytes are those that request has not counted, and stored those of this file or growth that are in the store.
	bytes, stored int64
	beginsFile    bool
}

// room is what would be left after an addition, beside what else its link has unsent.
type room struct {
	request, key int64
	unsent       store.Unsent
}

// makeRoom sees to it that the quotas allow an addition, and that its link leaves as much of them free as it has unsent
// already: so no link takes more than half of what the others leave. To that end it deletes the oldest unsent files that are
// past their grace and that no saved draft refers to. Its error undoes the write, and those deletions with it.
func (s *Service) makeRoom(tx *store.Tx, a addition) error {
	if a.bytes <= 0 && !a.beginsFile {
		return nil
	}
	left, err := s.roomAfter(tx, a)
	if err != nil {
		return err
	}
	var evicted []string
	for {
		if !a.overLink(left) && !a.overRequest(left) && !left.overKey() {
			return nil
		}
		spare, err := a.oldestSpare(tx, left)
		switch {
		case errors.Is(err, store.ErrNotFound):
			return a.noRoom(left)
		case err != nil:
			return err
		case len(evicted) == mostEvicted:
			return &evictFirstError{evicted}
		}
		if err := tx.DeleteUnsentFile(spare.Seq); err != nil {
			return err
		}
		left.gain(a, spare)
		evicted = append(evicted, spare.ID)
	}
}

// evictFirstError undoes a write for which more files must go than one write may delete.
type evictFirstError struct{ fileIDs []string }

func (*evictFirstError) Error() string { return "old files must be deleted first" }

// writeWithRoom runs a write that calls makeRoom, again after each batch of files that has to go first.
func (s *Service) writeWithRoom(ctx context.Context, write func(*store.Tx) error) error {
	for {
		err := s.core.Write(ctx, write)
		first, found := errors.AsType[*evictFirstError](err)
		if !found {
			return err
		}
		err = s.core.Write(ctx, func(tx *store.Tx) (err error) {
			for i := 0; err == nil && i < len(first.fileIDs); i++ {
				err = tx.DeleteSpareFile(first.fileIDs[i])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// noRoom returns ErrNoRoom, in words of its own where no setting would help.
func (a addition) noRoom(left room) error {
	if !a.overLink(left) {
		return ErrNoRoom
	}
	most := fmt.Sprint(left.unsent.Files, " files")
	if !a.overFiles(left) {
		most = form.SizeText(left.unsent.Bytes)
	}
	return &fault.Error{Code: fault.TooLarge, Cause: ErrNoRoom, Detail: "There is no room for this file: this link has " + most +
		" uploaded and not sent, and takes no more. Files give way once they are a day old, unless a saved draft has them."}
}

func (s *Service) roomAfter(tx *store.Tx, a addition) (left room, err error) {
	r, quota := a.request, s.core.Config.Uploads
	left.request, left.key = quota.MaxPerRequest-r.UploadBytes-a.bytes, quota.MaxPerKey-r.Key.UploadBytes-a.bytes
	if a.recipient != nil {
		left.unsent, err = tx.UnsentOfRecipient(a.recipient.Seq)
	} else {
		left.unsent, err = a.unsentOfOpenLink(tx, left.key)
	}
	left.unsent.Bytes = max(0, left.unsent.Bytes-a.stored)
	return left, err
}

// unsentOfOpenLink leaves out what cannot matter, since a crowd's files are many to add up.
func (a addition) unsentOfOpenLink(tx *store.Tx, keyRoom int64) (unsent store.Unsent, err error) {
	if a.beginsFile {
		unsent.Files, err = tx.UnsentFilesOfRequest(a.request.Seq)
	}
	if err == nil && a.request.UploadBytes > keyRoom {
		unsent.Bytes, err = tx.UnsentBytesOfRequest(a.request.Seq)
	}
	return unsent, err
}

func (a addition) overLink(left room) bool {
	return a.overFiles(left) || a.recipient != nil && left.unsent.Bytes >= mostUnsentBytes
}

func (a addition) overFiles(left room) bool {
	if a.recipient == nil {
		return a.beginsFile && left.unsent.Files >= config.MostUnsentFiles
	}
	return a.beginsFile && left.unsent.Files >= mostUnsentFiles
}

// overRequest lets a request's only link have all of its quota.
func (a addition) overRequest(left room) bool {
	if a.recipient == nil || a.request.Asked == 1 {
		return left.request < 0
	}
	return left.request < left.unsent.Bytes
}

func (left *room) overKey() bool { return left.key < left.unsent.Bytes }

// oldestSpare looks among the link's own files first, and among others' only where that helps.
func (a addition) oldestSpare(tx *store.Tx, left room) (spare store.File, err error) {
	r := a.request
	graceBegan := r.Now.Add(-lifecycle.UploadGrace)
	if a.recipient != nil {
		spare, err = tx.OldestSpareFileOfRecipient(a.recipient.Seq, graceBegan)
	} else {
		spare, err = tx.OldestSpareFileOfRequest(r.Seq, graceBegan)
	}
	switch {
	case !errors.Is(err, store.ErrNotFound), a.overLink(left):
		return spare, err
	case a.overRequest(left):
		return tx.OldestSpareFileOfRequest(r.Seq, graceBegan)
	}
	return tx.OldestSpareFileOfKey(r.KeySeq, graceBegan)
}

func (left *room) gain(a addition, deleted store.File) {
	left.key += deleted.Size
	if deleted.RequestSeq != a.request.Seq {
		return
	}
	left.request += deleted.Size
	if a.recipient == nil || deleted.RecipientSeq == a.recipient.Seq {
		left.unsent.Bytes = max(0, left.unsent.Bytes-deleted.Size)
		left.unsent.Files--
	}
}

// quotaWarnings tells an agent that its people may soon be unable to upload a file or save a draft.
func (s *Service) quotaWarnings(r *lifecycle.Request) (warnings []string) {
	const text = "%s uploads and saved drafts take %s of the %s that %s allows. Past that, people can neither add files nor save drafts. %s"
	quota := s.core.Config.Uploads
	nearlyFull := quota.NearlyFull()
	if r.UploadBytes >= nearlyFull.MaxPerRequest {
		warnings = append(warnings, fmt.Sprintf(text, "This request's", form.SizeText(r.UploadBytes), form.SizeText(quota.MaxPerRequest),
			"uploads.max_per_request", "Ask the rest in a new request, or have the operator raise the limit."))
	}
	if r.Key.UploadBytes >= nearlyFull.MaxPerKey {
		warnings = append(warnings, fmt.Sprintf(text, "This key's", form.SizeText(r.Key.UploadBytes), form.SizeText(quota.MaxPerKey),
			"uploads.max_per_key", "Erase requests whose files are no longer needed, or have the operator raise the limit."))
	}
	return warnings
}

// fileCountWarnings does the same for an open link that has nearly as many unsent files as it takes.
func fileCountWarnings(tx *store.Tx, r *lifecycle.Request) ([]string, error) {
	if !r.Open {
		return nil, nil
	}
	files, err := tx.UnsentFilesOfRequest(r.Seq)
	if err != nil || files < config.NearlyMostUnsentFiles {
		return nil, err
	}
	return []string{fmt.Sprintf("This request's link has %d of the %d unsent files that it takes. Past that, people can add no files until those are a day old. "+
		"If it is being abused, close it and ask again.", files, config.MostUnsentFiles)}, nil
}
