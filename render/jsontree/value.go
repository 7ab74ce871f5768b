// Package jsontree holds a JSON value as it was written: members in their
// order and numbers as text. Go's maps and floats would lose both.
package jsontree

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Kind is the JSON type of a Value.
type Kind uint8

// The kinds of Value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// Value is one JSON value. A nil *Value is an absent one, and the methods
// that only read accept it.
type Value struct {
	Kind  Kind
	Text  string // a string's content, or the literal of a number or boolean
	Items []*Value

	members []Member
	index   map[string]int // only in objects too large to search
}

// Member is one property of an object.
type Member struct {
	Key   string
	Value *Value
}

const indexFrom = 16

// NewString returns the string s.
func NewString(s string) *Value { return &Value{Kind: String, Text: s} }

// NewBool returns true or false.
func NewBool(b bool) *Value { return &Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewArray returns an array of items.
func NewArray(items ...*Value) *Value { return &Value{Kind: Array, Items: items} }

// NewObject returns an empty object.
func NewObject() *Value { return &Value{Kind: Object} }

// Grow makes room in an object for n more members.
func (v *Value) Grow(n int) { v.members = slices.Grow(v.members, n) }

// Is reports whether v is present and of kind k.
func (v *Value) Is(k Kind) bool { return v != nil && v.Kind == k }

// True reports whether v is the boolean true.
func (v *Value) True() bool { return v.Is(Bool) && v.Text == "true" }

// Str returns the content of a string, and "" for anything else.
func (v *Value) Str() string {
	if !v.Is(String) {
		return ""
	}
	return v.Text
}

// Rat returns the exact value of a number, and nil for anything else.
func (v *Value) Rat() *big.Rat {
	if !v.Is(Number) {
		return nil
	}
	r, _ := new(big.Rat).SetString(v.Text)
	return r
}

// Members returns an object's members in order. The slice must not be changed.
func (v *Value) Members() []Member {
	if v == nil {
		return nil
	}
	return v.members
}

// List returns an array's items.
func (v *Value) List() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// At returns an array's item, or nil.
func (v *Value) At(i int) *Value {
	if i < 0 || i >= len(v.List()) {
		return nil
	}
	return v.Items[i]
}

// Get returns an object's member, or nil.
func (v *Value) Get(key string) *Value {
	if i := v.find(key); i >= 0 {
		return v.members[i].Value
	}
	return nil
}

// Clone returns a copy that can be changed without changing v.
func (v *Value) Clone() *Value {
	if v == nil {
		return nil
	}
	clone := &Value{Kind: v.Kind, Text: v.Text}
	for _, item := range v.Items {
		clone.Items = append(clone.Items, item.Clone())
	}
	for _, m := range v.members {
		clone.members = append(clone.members, Member{m.Key, m.Value.Clone()})
	}
	clone.reindex()
	return clone
}

// Set replaces an object's member, or adds it at the end.
func (v *Value) Set(key string, value *Value) {
	if i := v.find(key); i >= 0 {
		v.members[i].Value = value
		return
	}
	v.members = append(v.members, Member{key, value})
	if v.index != nil {
		v.index[key] = len(v.members) - 1
	} else {
		v.reindex()
	}
}

// Delete removes an object's member and returns it, or nil.
func (v *Value) Delete(key string) *Value {
	i := v.find(key)
	if i < 0 {
		return nil
	}
	old := v.members[i].Value
	v.members = slices.Delete(v.members, i, i+1)
	v.reindex()
	return old
}

func (v *Value) find(key string) int {
	if v == nil || v.index == nil {
		return slices.IndexFunc(v.Members(), func(m Member) bool { return m.Key == key })
	}
	if i, ok := v.index[key]; ok {
		return i
	}
	return -1
}

func (v *Value) reindex() {
	v.index = nil
	if len(v.members) < indexFrom {
		return
	}
	v.index = make(map[string]int, len(v.members))
	for i, m := range v.members {
		v.index[m.Key] = i
	}
}

// Strings returns every string value in v, at any depth.
func (v *Value) Strings() []string { return v.appendStrings(nil) }

func (v *Value) appendStrings(texts []string) []string {
	if v.Is(String) {
		return append(texts, v.Text)
	}
	for _, item := range v.List() {
		texts = item.appendStrings(texts)
	}
	for _, m := range v.Members() {
		texts = m.Value.appendStrings(texts)
	}
	return texts
}

// Find follows a JSON Pointer, and returns nil where it leads nowhere.
func (v *Value) Find(pointer string) *Value {
	for token := range jsontext.Pointer(pointer).Tokens() {
		if !v.Is(Array) {
			v = v.Get(token)
			continue
		}
		i, err := strconv.Atoi(token)
		if err != nil {
			return nil
		}
		v = v.At(i)
	}
	return v
}

// Pointer returns the JSON Pointer of the member or item token under parent.
func Pointer(parent, token string) string {
	needsNoEscape := !strings.ContainsAny(token, "~/") && utf8.ValidString(token)
	if needsNoEscape {
		return parent + "/" + token
	}
	return string(jsontext.Pointer(parent).AppendToken(token))
}

// JSON returns the compact encoding, or nil for an absent value.
func (v *Value) JSON() []byte {
	if v == nil {
		return nil
	}
	return v.encode(make([]byte, 0, v.size()), false)
}

// Canonical returns a text that two values share exactly when they are equal
// as JSON, whatever their key order and the spelling of their numbers.
func (v *Value) Canonical() string {
	if v == nil {
		return ""
	}
	return string(v.encode(make([]byte, 0, v.size()), true))
}

// Equal reports whether v and other are the same JSON value, or both absent.
func (v *Value) Equal(other *Value) bool { return v.Canonical() == other.Canonical() }

// LongerThan reports whether the value's JSON has more than so many bytes. Most values need not be encoded for that.
func (v *Value) LongerThan(bytes int) bool {
	const longestEscape = len(`\u0000`)
	return longestEscape*v.size() > bytes && len(v.JSON()) > bytes
}

// size estimates the length of the encoding. It is enough unless a string needs escapes.
func (v *Value) size() int {
	size := len(v.Text) + len("null,") // quotes or brackets take less
	for _, item := range v.Items {
		size += item.size()
	}
	for _, m := range v.members {
		size += len(m.Key) + len(`"":`) + m.Value.size()
	}
	return size
}

func (v *Value) encode(out []byte, canonical bool) []byte {
	switch v.Kind {
	case Null:
		return append(out, "null"...)
	case String:
		return appendQuoted(out, v.Text)
	case Array:
		out = append(out, '[')
		for i, item := range v.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.encode(out, canonical)
		}
		return append(out, ']')
	case Object:
		members := v.members
		if canonical {
			members = slices.SortedFunc(slices.Values(members), func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
		}
		out = append(out, '{')
		for i, m := range members {
			if i > 0 {
				out = append(out, ',')
			}
			out = m.Value.encode(append(appendQuoted(out, m.Key), ':'), canonical)
		}
		return append(out, '}')
	}
	if canonical && v.Kind == Number {
		return append(out, v.Rat().RatString()...)
	}
	return append(out, v.Text...)
}

func appendQuoted(out []byte, s string) []byte {
	out, _ = jsontext.AppendQuote(out, s) // invalid UTF-8, its one error, comes out as U+FFFD
	return out
}

// Any returns the value as encoding/json would decode it with UseNumber.
func (v *Value) Any() any {
	switch v.Kind {
	case Bool:
		return v.True()
	case Number:
		return json.Number(v.Text)
	case String:
		return v.Text
	case Array:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.Any()
		}
		return items
	case Object:
		members := make(map[string]any, len(v.members))
		for _, m := range v.members {
			members[m.Key] = m.Value.Any()
		}
		return members
	}
	return nil
}

// Within reports whether pointer is outer, or below it.
func Within(pointer, outer string) bool {
	return pointer == outer || strings.HasPrefix(pointer, outer+"/")
}
