package rpc

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"iter"
	"mime"
	"net/http"
	"strings"

	"github.com/tmaxmax/go-sse"
)

// MaxMessageBytes is the largest message that is read from a server, or from a client on stdio.
const MaxMessageBytes = 64_000_000

// ErrTooLarge is for a message past MaxMessageBytes.
var ErrTooLarge = errors.New("a message has more than 64 MB, which is the limit")

// EventStream is the media type of server-sent events.
const EventStream = "text/event-stream"

// The headers of Streamable HTTP.
const (
	ProtocolHeader = "Mcp-Protocol-Version"
	SessionHeader  = "Mcp-Session-Id"
	MethodHeader   = "Mcp-Method"
	NameHeader     = "Mcp-Name"
)

// A tool's argument is repeated in a header if its schema has the ParamKeyword, whose value follows ParamHeaderPrefix in that header's name.
const (
	ParamKeyword      = "x-mcp-header"
	ParamHeaderPrefix = "Mcp-Param-"
)

// Lines yields a stream's lines, but for blank ones. Each is good only until the next.
func Lines(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		scanner := bufio.NewScanner(r)
		scanner.Buffer(nil, MaxMessageBytes)
		scanner.Split(splitLines())
		for scanner.Scan() {
			line := bytes.TrimSpace(scanner.Bytes())
			if len(line) > 0 && !yield(line, nil) {
				return
			}
		}
		if scanner.Err() != nil {
			yield(nil, nameLimit(scanner.Err()))
		}
	}
}

// splitLines is bufio.ScanLines, but does not search a long line from its start after each read, which takes seconds.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	}
}

// Whole reads a stream that is one message.
func Whole(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, MaxMessageBytes+1))
	if len(text) > MaxMessageBytes {
		return nil, ErrTooLarge
	}
	return text, err
}

func nameLimit(err error) error {
	if errors.Is(err, bufio.ErrTooLong) {
		return ErrTooLarge
	}
	return err
}

// IsStream reports whether a response is server-sent events.
func IsStream(response *http.Response) bool {
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return mediaType == EventStream
}

// Events yields the data of each server-sent event.
func Events(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for event, err := range sse.Read(r, &sse.ReadConfig{MaxEventSize: MaxMessageBytes}) {
			if !yield([]byte(event.Data), nameLimit(err)) {
				return
			}
		}
	}
}

// NameMember returns which of a method's params goes in the NameHeader, or "".
func NameMember(method string) string {
	switch method {
	case "tools/call", "prompts/get":
		return "name"
	case "resources/read":
		return "uri"
	case "tasks/get", "tasks/update", "tasks/cancel":
		return "taskId"
	}
	return ""
}

const encodedPrefix, encodedSuffix = "=?base64?", "?="

// HeaderValue wraps what a header cannot carry, in MCP's way.
func HeaderValue(text string) string {
	unfit := func(r rune) bool { return r < ' ' || r > '~' }
	looksWrapped := strings.HasPrefix(text, encodedPrefix) && strings.HasSuffix(text, encodedSuffix)
	if text == strings.TrimSpace(text) && !looksWrapped && !strings.ContainsFunc(text, unfit) {
		return text
	}
	return wrap(text)
}

// HeaderSays reports whether a header's value is a text, wrapped or not.
func HeaderSays(value, text string) bool { return value == HeaderValue(text) || value == wrap(text) }

func wrap(text string) string {
	return encodedPrefix + base64.StdEncoding.EncodeToString([]byte(text)) + encodedSuffix
}
