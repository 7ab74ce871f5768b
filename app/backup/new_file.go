package backup

import (
	"bufio"
	"errors"
	"io"
	"os"
)

// syncEvery is how many bytes may wait for the disk. A server's commits queue behind all that one sync has to write.
const syncEvery = 4 << 20

// writeNew makes a private file, and returns once it is on disk. After a failure there is none, unless there was one before.
func writeNew(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(&syncingWriter{file: file}, 1<<16)
	err = fill(buffered)
	if err == nil {
		err = errors.Join(buffered.Flush(), file.Sync())
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

type syncingWriter struct {
	file     *os.File
	unsynced int
}

func (w *syncingWriter) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	w.unsynced += n
	if err != nil || w.unsynced < syncEvery {
		return n, err
	}
	w.unsynced = 0
	return n, w.file.Sync()
}
