package client

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"unicode"

	"sayso/app/rpc"
)

// message is the little that the relay reads of one. The bytes themselves pass unchanged.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  struct {
		Name      string          `json:"name"`
		URI       string          `json:"uri"`
		TaskID    string          `json:"taskId"`
		RequestID json.RawMessage `json:"requestId"`
		Client    program         `json:"clientInfo"`
		Meta      struct {
			Protocol string  `json:"io.modelcontextprotocol/protocolVersion"`
			Client   program `json:"io.modelcontextprotocol/clientInfo"`
		} `json:"_meta"`
	} `json:"params"`
	Result struct {
		Protocol string `json:"protocolVersion"`
	} `json:"result"`
	Error *rpcError `json:"error"`
}

type program struct {
	Name string `json:"name"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *rpcError) Error() string { return e.Message }

// parse reports whether text is a JSON-RPC message. A field of the wrong type is for its receiver to refuse.
func parse(text []byte) (m message, ok bool) {
	_ = json.Unmarshal(text, &m) // it fills what it can of valid JSON, and nothing of any other
	return m, m.Version == "2.0"
}

func (m message) hasID() bool { return m.ID != nil && string(m.ID) != "null" }

func (m message) isCall() bool { return m.hasID() && m.Method != "" }

// handshake is what a client before 2026-07-28 says once, and a later one in every call.
type handshake struct{ protocol, client string }

// header repeats parts of a message where HTTP wants them.
func (m message) header(h handshake) http.Header {
	client := cmp.Or(m.Params.Meta.Client.Name, m.Params.Client.Name, h.client, "sayso")
	header := http.Header{
		"Accept":     {"application/json, text/event-stream"},
		"User-Agent": {strings.Join(strings.FieldsFunc(client, unicode.IsControl), " ")},
	}
	if protocol := cmp.Or(m.Params.Meta.Protocol, h.protocol); protocol != "" {
		header.Set(rpc.ProtocolHeader, rpc.HeaderValue(protocol))
	}
	if m.Method != "" {
		header.Set(rpc.MethodHeader, rpc.HeaderValue(m.Method))
	}
	switch rpc.NameMember(m.Method) {
	case "name":
		header.Set(rpc.NameHeader, rpc.HeaderValue(m.Params.Name))
	case "uri":
		header.Set(rpc.NameHeader, rpc.HeaderValue(m.Params.URI))
	case "taskId":
		header.Set(rpc.NameHeader, rpc.HeaderValue(m.Params.TaskID))
	}
	return header
}
