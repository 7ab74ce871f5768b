package rpc

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"io"
	"iter"
	"mime"
	"net/http"
	"strings"

	"github.com/tmaxmax/go-sse"
)

// MaxMessageBytes is the largest message that is read from a server, or from a client on stdio.
const MaxMessageBytes = 64_000_000

// EventStream is the media type of server-sent events.
const EventStream = "text/event-stream"

// The headers of Streamable HTTP.
const (
	ProtocolHeader = "Mcp-Protocol-Version"
	SessionHeader  = "Mcp-Session-Id"
	MethodHeader   = "Mcp-Method"
	NameHeader     = "Mcp-Name"
)

// Lines yields those of a stream that are not blank. Each is good only until the next.
func Lines(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		scanner := bufio.NewScanner(r)
		scanner.Buffer(nil, MaxMessageBytes)
		for scanner.Scan() {
			line := bytes.TrimSpace(scanner.Bytes())
			if len(line) > 0 && !yield(line, nil) {
				return
			}
		}
		if scanner.Err() != nil {
			yield(nil, scanner.Err())
		}
	}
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
			if !yield([]byte(event.Data), err) {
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
	if text == strings.TrimSpace(text) && !strings.HasPrefix(text, encodedPrefix) && !strings.ContainsFunc(text, unfit) {
		return text
	}
	return wrap(text)
}

// HeaderSays reports whether a header's value is a text, wrapped or not.
func HeaderSays(value, text string) bool { return value == HeaderValue(text) || value == wrap(text) }

func wrap(text string) string {
	return encodedPrefix + base64.StdEncoding.EncodeToString([]byte(text)) + encodedSuffix
}
