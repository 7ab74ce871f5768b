package ask

import (
	"context"
	"errors"
	"time"
	"unicode/utf8"

	"sayso/app/attachment"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/results"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

// UploadAttachment stores a file of the principal's key, for requests to attach by its id. If none has within a day, it is deleted.
func (s *Service) UploadAttachment(ctx context.Context, p identity.Principal, u Upload) (wire.File, error) {
	f := store.File{ID: keyring.NewID("fil"), Name: attachment.Name(u.Name), CreatedAt: s.core.Now()}
	if f.Name == "" || utf8.RuneCountInString(f.Name) > review.MaxName {
		return wire.File{}, fault.New(fault.InvalidRequest, "Give the file a name of at most %d characters, such as invoice.pdf.", review.MaxName)
	}
	err := receive(&f, u, func(chunk []byte) error {
		if f.Size == 0 && len(chunk) == 0 {
			return fault.New(fault.InvalidRequest, "The file %q is empty, so there is nothing to show.", f.Name)
		}
		return identity.Do(ctx, s.core, p, identity.FilesUpload, func(act *identity.Act) error {
			return s.storeKeyChunk(act, &f, chunk, f.CreatedAt.Add(lifecycle.UploadGrace))
		})
	})
	if err != nil {
		s.discard(ctx, f)
		return wire.File{}, err
	}
	return results.DescribeFile(f), nil
}

// storeKeyChunk adds to a file of the key's own. The first chunk tells its type, and begins a file that goes at deleteAt.
func (s *Service) storeKeyChunk(act *identity.Act, f *store.File, chunk []byte, deleteAt time.Time) error {
	key, err := act.Tx.Key(act.Key.Seq) // act's own has not counted what this transaction stored
	if err != nil {
		return err
	}
	if quota := s.core.Config.Uploads.MaxPerKey; key.UploadBytes+int64(len(chunk)) > quota {
		return fault.New(fault.TooLarge, "There is no room for %q: this key's files and drafts would pass the %s that uploads.max_per_key allows. "+
			"Erase requests whose files are no longer needed, or have the operator raise the limit.", f.Name, form.SizeText(quota))
	}
	if f.Seq == 0 {
		f.KeySeq, f.Type = key.Seq, attachment.TypeOf(chunk)
		if err := act.Tx.InsertFile(f, deleteAt); err != nil {
			return err
		}
	}
	return act.Tx.AppendChunk(f.Seq, f.Size, chunk, f.SHA256)
}

// keyFile returns a file that the principal's key can attach. pointer is where the input names it.
func keyFile(act *identity.Act, pointer, id string) (store.File, error) {
	f, err := act.Tx.File(id)
	switch {
	case err != nil:
	case f.KeySeq != act.Key.Seq:
		err = store.ErrNotFound
	case f.ResponseNumber != 0:
		return f, fault.At(fault.InvalidRequest, pointer, "This file came with a response, and goes when that does. Download it, and send it to POST /v1/files.")
	case f.RequestSeq != 0:
		err = store.ErrNotFound
	case !act.Now.Before(f.CreatedAt.Add(lifecycle.UploadGrace)) || f.Held:
		_, err = lifecycle.RequestWith(act.Tx, f, act.Now)
	}
	if errors.Is(err, store.ErrNotFound) {
		return f, fault.At(fault.InvalidRequest, pointer, "This key has no such file. An upload lasts a day or, once it is attached, "+
			"as long as a request that has it. Send the file to POST /v1/files, and give the fileId that comes back.")
	}
	return f, err
}
