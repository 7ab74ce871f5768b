package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sayso/app/wire"
	"sayso/render/jsontree"
)

// readJSON returns what the file of a flag holds, or nil if the flag is not given.
func (p *program) readJSON(flag, path string) (wire.JSON, error) {
	if path == "" {
		return nil, nil
	}
	text, err := p.readFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	value, malformed := jsontree.Parse(text)
	if malformed != nil {
		return nil, fmt.Errorf("%s %s: %w", flag, path, malformed)
	}
	return value.JSON(), nil
}

// readFile returns the text of a file, or of stdin for "-", however an editor saved it.
func (p *program) readFile(path string) ([]byte, error) {
	source := p.Stdin
	if path != "-" {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		source = bytes.NewReader(content)
	}
	return io.ReadAll(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
}
