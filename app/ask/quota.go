package ask

import (
	"errors"

	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/store"
)

// ErrNoRoom is for an upload or a saved draft past the operator's quotas.
var ErrNoRoom = fault.New(fault.TooLarge, "There is no room for this file: the limit of uploads.max_per_request or uploads.max_per_key is reached.")

// mostEvicted keeps one write short, however small the old files are.
const mostEvicted = 500

// makeRoom sees to it that the quotas allow more bytes than r has counted. It deletes the oldest unsent files
// that are past their grace and that no saved draft refers to. Its error undoes the write, and those deletions with it.
func (s *Service) makeRoom(tx *store.Tx, r *lifecycle.Request, bytes int64) error {
	if bytes <= 0 {
		return nil
	}
	quota, graceBegan := s.core.Config.Uploads, r.Now.Add(-lifecycle.UploadGrace)
	overRequest, overKey := r.UploadBytes+bytes-quota.MaxPerRequest, r.Key.UploadBytes+bytes-quota.MaxPerKey
	for range mostEvicted {
		var spare store.File
		var err error
		switch {
		case overRequest > 0:
			spare, err = tx.OldestSpareFileOfRequest(r.Seq, graceBegan)
		case overKey > 0:
			spare, err = tx.OldestSpareFileOfKey(r.KeySeq, graceBegan)
		default:
			return nil
		}
		if errors.Is(err, store.ErrNotFound) {
			return ErrNoRoom
		}
		if err != nil {
			return err
		}
		if err := tx.DeleteUnsentFile(spare.Seq); err != nil {
			return err
		}
		overRequest -= spare.Size
		overKey -= spare.Size
	}
	return ErrNoRoom
}
