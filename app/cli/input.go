package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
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
		return nil, fmt.Errorf("%s %s%s: %w", flag, path, faultyLine(text), malformed)
	}
	return value.JSON(), nil
}

// readObject is readJSON for a flag that also takes the object itself.
func (p *program) readObject(flag, pathOrObject string) (wire.JSON, error) {
	if !strings.HasPrefix(strings.TrimSpace(pathOrObject), "{") {
		return p.readJSON(flag, pathOrObject)
	}
	value, malformed := jsontree.Parse([]byte(pathOrObject))
	if malformed != nil {
		return nil, fmt.Errorf("%s: %w", flag, malformed)
	}
	return value.JSON(), nil
}

// faultyLine says where a text stops being JSON, as an editor counts.
func faultyLine(text []byte) string {
	_, err := jsontext.NewDecoder(bytes.NewReader(text)).ReadValue()
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return ""
	}
	return fmt.Sprintf(", line %d", 1+bytes.Count(text[:min(syntax.ByteOffset, int64(len(text)))], []byte("\n")))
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
