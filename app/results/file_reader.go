package results

import (
	"context"
	"errors"
	"io"

	"sayso/app/core"
	"sayso/store"
)

// ReadFile returns a file's content. It holds one chunk at a time, and no transaction between them. The caller has checked who may read it.
func ReadFile(ctx context.Context, c *core.Core, f store.File) io.Reader {
	return &fileReader{size: f.Size, chunkAt: func(start int64) (chunk []byte, err error) {
		err = c.Read(ctx, func(tx *store.Tx) (err error) {
			chunk, err = tx.Chunk(f.Seq, start)
			return err
		})
		if errors.Is(err, store.ErrNotFound) { // it has been deleted meanwhile
			return nil, errNoFile
		}
		return chunk, err
	}}
}

type fileReader struct {
	chunkAt    func(start int64) ([]byte, error)
	size, read int64
	unread     []byte
}

func (r *fileReader) Read(p []byte) (n int, err error) {
	if r.read == r.size {
		return 0, io.EOF
	}
	if len(r.unread) == 0 {
		r.unread, err = r.chunkAt(r.read)
	}
	n = copy(p, r.unread)
	r.unread = r.unread[n:]
	r.read += int64(n)
	return n, err
}
