package backup

import (
	"context"
	"io"
	"time"
)

// Progress begins to show a step. A total of 0 means that its length is not known.
type Progress func(doing string) (advance func(done, total int64), finish func())

// write shows how far fill has come with writing so many bytes, and ends it with ctx.
func (p Progress) write(ctx context.Context, doing string, to io.Writer, total int64, fill func(io.Writer) error) error {
	advance, finish := p(doing)
	defer finish()
	var done int64
	return fill(writerFunc(func(data []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		n, err := to.Write(data)
		done += int64(n)
		advance(done, total)
		return n, err
	}))
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

// copy is io.Copy that shows itself, and ends with ctx.
func (p Progress) copy(ctx context.Context, doing string, to io.Writer, from io.Reader, total int64) error {
	return p.write(ctx, doing, to, total, func(w io.Writer) error {
		_, err := io.Copy(w, from)
		return err
	})
}

// wait shows work that does not say how far it is.
func (p Progress) wait(doing string, work func() error) error {
	advance, finish := p(doing)
	defer finish()
	result := make(chan error)
	go func() { result <- work() }()
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case err := <-result:
			return err
		case <-tick:
			advance(0, 0)
		}
	}
}
