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
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

const fileURLLife = 15 * time.Minute

var errNoFile = fault.New(fault.NotFound, "There is no such file, or its url has run out. Get the request's status for a new one.")

// Download is a file that was sent with an answer, or attached to a request.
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
		f, r, err = fileInUse(act.Tx, id, act.Now)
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
		f, r, err = fileInUse(tx, id, s.core.Now())
		if err == nil && r.Gone(s.core.Now()) {
			return errNoFile
		}
		return err
	})
	return s.download(ctx, f), err
}

// fileInUse returns a response's file or an attachment, with a request that has it.
func fileInUse(tx *store.Tx, id string, now time.Time) (f store.File, r store.Request, err error) {
	f, err = tx.File(id)
	switch {
	case err != nil:
	case f.ResponseNumber != 0:
		r, err = tx.Request(f.RequestSeq)
	default:
		r, f.Name, err = attachedAs(tx, f, now)
	}
	if errors.Is(err, store.ErrNotFound) {
		return store.File{}, store.Request{}, errNoFile
	}
	return f, r, err
}

// attachedAs returns the newest request that has a file attached, and its name there, which need not be the upload's.
func attachedAs(tx *store.Tx, f store.File, now time.Time) (r store.Request, name string, err error) {
	r, err = lifecycle.RequestWith(tx, f, now)
	if err != nil {
		return r, "", err
	}
	heading, err := tx.Heading(r.Seq)
	for _, a := range wire.StoredList[wire.Attachment](heading.Attachments) {
		if a.FileID == f.ID {
			return r, a.Name, nil
		}
	}
	return r, f.Name, err
}

func (s *Service) download(ctx context.Context, f store.File) Download {
	return Download{DescribeFile(f), func(w io.Writer) error {
		_, err := io.Copy(w, ReadFile(ctx, s.core, f))
		return err
	}}
}

// Attachments returns a request's, each with a url that lasts a short while.
func Attachments(c *core.Core, site store.Site, h store.Heading) []wire.Attachment {
	list := wire.StoredList[wire.Attachment](h.Attachments)
	for i := range list {
		list[i].URL = fileURL(c, site, list[i].FileID)
	}
	return list
}

func fileURL(c *core.Core, site store.Site, id string) string {
	until := c.Now().Add(fileURLLife).Unix()
	return fmt.Sprintf("%s/files/%s/%d/%s", site.BaseURL, id, until, c.Keyring.FileToken(id, until))
}

func addFileURLs(c *core.Core, tx *store.Tx, responses []wire.Response) error {
	if !slices.ContainsFunc(responses, func(r wire.Response) bool { return r.Files != nil }) {
		return nil
	}
	site, err := tx.Site()
	for _, response := range responses {
		for i, f := range response.Files {
			response.Files[i].URL = fileURL(c, site, f.FileID)
		}
	}
	return err
}

// DescribeFile returns an upload as a result lists it, without a url.
func DescribeFile(f store.File) wire.File {
	return wire.File{FileID: f.ID, Pointer: f.Pointer, Name: f.Name, Type: f.Type, Size: f.Size, SHA256: hex.EncodeToString(f.SHA256)}
}
