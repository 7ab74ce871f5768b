package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

func outputFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("output", "o", "", "write to this `file`, which appears only once it is whole (default: standard output)")
}

func isStdout(path string) bool { return path == "" || path == "-" }

func (p *program) writesToTerminal(path string) bool { return isStdout(path) && isTerminal(p.Stdout) }

// writeOutput fills a file that the user named, or standard output.
func (p *program) writeOutput(path string, fill func(io.Writer) error) error {
	switch {
	case p.writesToTerminal(path):
		return fill(harmlessWriter{p.Stdout})
	case isStdout(path):
		return fill(p.Stdout)
	}
	return asCaller(func() error { return writeWhole(path, fill) })
}

// writeWhole fills a private file beside path, and gives it that name only if all went well.
func writeWhole(path string, fill func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is no plain file: name one, or redirect standard output", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name()) // which is gone if all went well
	if err := errors.Join(fill(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// harmlessWriter writes people's lines to a terminal, which they must not steer.
type harmlessWriter struct{ terminal io.Writer }

func (w harmlessWriter) Write(text []byte) (int, error) {
	lines := strings.Split(string(text), "\n")
	for i := range lines {
		lines[i] = harmless(lines[i])
	}
	_, err := io.WriteString(w.terminal, strings.Join(lines, "\n"))
	return len(text), err
}

// checkWritable returns an error unless a file can be written at path. It leaves what is there.
func checkWritable(path string) error {
	_, absent := os.Lstat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if absent != nil {
		defer os.Remove(path)
	}
	return file.Close()
}
