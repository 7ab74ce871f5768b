package results

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

const fileURLLife = 15 * time.Minute

var errNoFile = fault.New(fault.NotFound, "There is no such file, or its url has run out. Get the request's status for a new one.")

// Download is a file that was sent with an answer.
type Download struct {
	wire.File
	// Copy writes the content, a chunk at a time.
	Copy func(io.Writer) error
}

// File returns a file of one of the principal's requests.
func (s *Service) File(ctx context.Context, p identity.Principal, id string) (Download, error) {
	var f store.File
	err := identity.Do(ctx, s.core, p, identity.RequestsDownload, func(act *identity.Act) (err error) {
		var r store.Request
		f, r, err = sentFile(act.Tx, id)
		if err == nil && !act.Sees(&r) {
			return errNoFile
		}
		act.Done(r.ID)
		return err
	})
	return s.download(ctx, f), err
}

// SignedFile returns the file of a url from a status. The url is its credential.
func (s *Service) SignedFile(ctx context.Context, id string, until int64, token string) (Download, error) {
	if !keyring.Same(token, s.core.Keyring.FileToken(id, until)) || s.core.Now().Unix() >= until {
		return Download{}, errNoFile
	}
	var f store.File
	err := s.core.Read(ctx, func(tx *store.Tx) (err error) {
		var r store.Request
		f, r, err = sentFile(tx, id)
		if err == nil && r.Gone(s.core.Now()) {
			return errNoFile
		}
		return err
	})
	return s.download(ctx, f), err
}

func sentFile(tx *store.Tx, id string) (store.File, store.Request, error) {
	f, err := tx.File(id)
	if errors.Is(err, store.ErrNotFound) || err == nil && f.ResponseNumber == 0 {
		return store.File{}, store.Request{}, errNoFile
	}
	if err != nil {
		return store.File{}, store.Request{}, err
	}
	r, err := tx.Request(f.RequestSeq)
	return f, r, err
}

func (s *Service) download(ctx context.Context, f store.File) Download {
	return Download{DescribeFile(f), func(w io.Writer) error {
		for start := int64(0); start < f.Size; {
			var chunk []byte
			err := s.core.Read(ctx, func(tx *store.Tx) (err error) {
				chunk, err = tx.Chunk(f.Seq, start)
				return err
			})
			if err != nil {
				return err
			}
			if _, err := w.Write(chunk); err != nil {
				return err
			}
			start += int64(len(chunk))
		}
		return nil
	}}
}

func addFileURLs(c *core.Core, tx *store.Tx, responses []wire.Response) error {
	if !slices.ContainsFunc(responses, func(r wire.Response) bool { return r.Files != nil }) {
		return nil
	}
	site, err := tx.Site()
	until := c.Now().Add(fileURLLife).Unix()
	for _, response := range responses {
		for i, f := range response.Files {
			response.Files[i].URL = fmt.Sprintf("%s/files/%s/%d/%s", site.BaseURL, f.FileID, until, c.Keyring.FileToken(f.FileID, until))
		}
	}
	return err
}

// DescribeFile returns an upload as a result lists it, without a url.
func DescribeFile(f store.File) wire.File {
	return wire.File{FileID: f.ID, Pointer: f.Pointer, Name: f.Name, Type: f.Type, Size: f.Size, SHA256: hex.EncodeToString(f.SHA256)}
}
