// Package rpc carries MCP's JSON-RPC messages without reading more of them than it must. The SDK
// decodes a message into its own types, which drops unknown fields and rounds large numbers.
package rpc

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// StatelessProtocol is the first version of MCP without a handshake, and LastHandshakeProtocol the one before it.
const (
	StatelessProtocol     = "2026-07-28"
	LastHandshakeProtocol = "2025-11-25"
)

// TasksExtension is the one with which a client polls for a call's result.
const TasksExtension = "io.modelcontextprotocol/tasks"

// The message and the data of the error for a client that asks about a task, and has not declared that extension.
const (
	NeedsTasksMessage = "Declare the extension " + TasksExtension + " in this request."
	NeedsTasksData    = `{"requiredCapabilities":{"extensions":{"` + TasksExtension + `":{}}}}`
)

// JSON is any JSON value, as it was written.
type JSON = jsontext.Value

// verbatim leaves it to the receiver of a value to refuse it.
var verbatim = json.JoinOptions(
	jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true), json.Deterministic(true),
)

// Message is a call, a notification or a reply.
type Message struct {
	Version string `json:"jsonrpc"`
	ID      JSON   `json:"id,omitzero"`
	Method  string `json:"method,omitzero"`
	Params  Object `json:"params,omitzero"`
	Result  Object `json:"result,omitzero"`
	Error   *Error `json:"error,omitzero"`
}

// Error is a reply that is no result.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    JSON   `json:"data,omitzero"`
}

func (e *Error) Error() string { return e.Message }

// Parse reports whether text is one message.
func Parse(text []byte) (m Message, ok bool) {
	err := json.Unmarshal(text, &m, verbatim)
	return m, err == nil && m.Version == "2.0" && (m.Method != "" || m.Result != nil || m.Error != nil)
}

// ReplyID returns the id of a text that is meant as a reply, even one that Parse refuses. It returns nil for any other text.
func ReplyID(text []byte) JSON {
	var members Object
	_ = json.Unmarshal(text, &members, verbatim) // those before a fault are still read
	if members["method"] != nil || len(members.Only("jsonrpc", "result", "error")) == 0 {
		return nil
	}
	return members["id"]
}

// Encode returns the message on one line.
func (m Message) Encode() []byte {
	m.Version = "2.0"
	return Encode(m)
}

// HasID is false for a notification, and for an error about a call that could not be read.
func (m Message) HasID() bool { return m.ID.Kind() == '"' || m.ID.Kind() == '0' }

// IsCall reports whether the message is owed a reply.
func (m Message) IsCall() bool { return m.Method != "" && m.HasID() }

// Encode writes a value that is made of strings, numbers and JSON that has been parsed.
func Encode(v any) JSON {
	text, err := json.Marshal(v, verbatim)
	if err != nil {
		panic(err) // such a value always encodes
	}
	return text
}

// Object is a JSON object of which only some members are read. The others stay as they were written.
type Object map[string]JSON

// Decode returns the zero value where raw is absent or of another type.
func Decode[T any](raw JSON) T {
	var value, zero T
	if raw == nil || json.Unmarshal(raw, &value, verbatim) != nil {
		return zero
	}
	return value
}

// Get is Decode for a member.
func Get[T any](o Object, name string) T { return Decode[T](o[name]) }

// Text is Get for a string.
func (o Object) Text(name string) string { return Get[string](o, name) }

// Object is Get for an object. It returns one that can be added to, even where there is none.
func (o Object) Object(name string) Object {
	if member := Get[Object](o, name); member != nil {
		return member
	}
	return Object{}
}

// Only returns those of the named members that the object has.
func (o Object) Only(names ...string) Object {
	kept := Object{}
	for _, name := range names {
		if o[name] != nil {
			kept[name] = o[name]
		}
	}
	return kept
}

// Meta returns the member _meta.
func (o Object) Meta() Object { return o.Object("_meta") }

// SetMeta replaces the member _meta, or takes it away if it is empty.
func (o Object) SetMeta(meta Object) {
	delete(o, "_meta")
	if len(meta) > 0 {
		o["_meta"] = Encode(meta)
	}
}
