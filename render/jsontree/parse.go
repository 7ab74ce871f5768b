package jsontree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is how many levels of objects and arrays a value may have.
const MaxDepth = 64

// Exact arithmetic on a number such as 1e999999999 would never end.
const (
	maxDigits   = 1000
	maxExponent = 400
)

// Error says what is wrong with a JSON text, and where.
type Error struct {
	Pointer string
	Detail  string
}

func (e *Error) Error() string { return e.Detail }

// Parse reads one JSON value. It refuses duplicate keys, and what is not safe
// to work on: values too deep, numbers too large, and keys too long for all that is under them.
func Parse(data []byte) (*Value, *Error) { return new(Budget).parseInput(data, math.MaxInt) }

// MaxValues is how many values a Budget reads. Parsed and validated, each takes some hundred bytes, however short it is written.
const MaxValues = 50_000

// Budget reads the JSON texts of one answer.
type Budget struct{ values int }

// Parse is the package's Parse, but refuses more than MaxValues over all its calls.
func (b *Budget) Parse(data []byte) (*Value, *Error) { return b.parseInput(data, MaxValues) }

// Spent reports whether it has refused a text for that.
func (b *Budget) Spent() bool { return b.values > MaxValues }

// parseInput bounds the pointers to a text's values, since checking them takes one for each, and each repeats all the keys above it.
func (b *Budget) parseInput(data []byte, most int) (*Value, *Error) {
	const pointerBytesForAny, pointerBytesForEachByte = 1_000_000, 64
	v, err := b.parse(data, most)
	if err == nil && v.pointerBytes(0) > pointerBytesForAny+pointerBytesForEachByte*len(data) {
		return nil, &Error{Detail: "This has thousands of values under very long keys. Shorten the keys."}
	}
	return v, err
}

// pointerBytes adds up the lengths of the pointers to v and to all in it, without their indexes.
func (v *Value) pointerBytes(own int) int {
	total := own
	for _, item := range v.Items {
		total += item.pointerBytes(own)
	}
	for _, m := range v.members {
		total += m.Value.pointerBytes(own + len(m.Key))
	}
	return total
}

type parser struct {
	jsontext.Decoder
	text bytes.Buffer
	// The members of the objects that are still open. At its end, each object takes a slice of just its size.
	members []Member

	values, most int
}

// A new decoder allocates more than a small value does, so parsers are used again.
var parsers = sync.Pool{New: func() any { return new(parser) }}

// A parser that has read a longer text may have grown large, and is not kept. Nor is one that stopped half-way.
const longestPooledText = 16 << 10

func (b *Budget) parse(data []byte, most int) (*Value, *Error) {
	dec, _ := parsers.Get().(*parser)
	dec.start(data)
	dec.values, dec.most = b.values, most
	v, err := parseText(dec)
	b.values = dec.values
	if err == nil && len(data) <= longestPooledText {
		dec.start(nil) // lets go of data
		parsers.Put(dec)
	}
	return v, err
}

func (p *parser) start(data []byte) {
	p.text = *bytes.NewBuffer(data) // the decoder reads this type in place
	p.Reset(&p.text)
}

func parseText(dec *parser) (*Value, *Error) {
	v, err := parse(dec)
	if err == nil {
		_, err = dec.ReadToken()
		if errors.Is(err, io.EOF) {
			return v, nil
		}
		return nil, &Error{Detail: "Send one JSON value, with nothing after it."}
	}
	if own, ok := errors.AsType[*Error](err); ok {
		own.Pointer = string(dec.StackPointer())
		return nil, own
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, &Error{string(syntax.JSONPointer), fmt.Sprintf("This is not valid JSON: %v, at byte %d.", syntax.Err, syntax.ByteOffset)}
	}
	return nil, &Error{Detail: "This is not valid JSON: it is empty."}
}

func parse(dec *parser) (*Value, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return nil, err
	}
	dec.values++
	if dec.values > dec.most {
		return nil, &Error{Detail: fmt.Sprintf("This has too many values: the limit is %d in all.", dec.most)}
	}
	switch token.Kind() {
	case 'n':
		return &Value{}, nil
	case 't', 'f':
		return NewBool(token.Bool()), nil
	case '"':
		return NewString(token.String()), nil
	case '0':
		return parseNumber(token.String())
	}
	if dec.StackDepth() > MaxDepth {
		return nil, &Error{Detail: fmt.Sprintf("This is nested too deeply: the limit is %d levels of JSON.", MaxDepth)}
	}
	if token.Kind() == '[' {
		return parseArray(dec)
	}
	return parseObject(dec)
}

func parseNumber(literal string) (*Value, error) {
	digits, exponent, scientific := strings.Cut(strings.ToLower(literal), "e")
	if len(digits) > maxDigits || scientific && !isSafeExponent(exponent) {
		return nil, &Error{Detail: fmt.Sprintf("This number is out of range: the limit is %d digits and an exponent of %d.", maxDigits, maxExponent)}
	}
	return &Value{Kind: Number, Text: literal}, nil
}

func isSafeExponent(exponent string) bool {
	power, err := strconv.Atoi(exponent)
	return err == nil && -maxExponent <= power && power <= maxExponent
}

func parseArray(dec *parser) (*Value, error) {
	v := &Value{Kind: Array}
	for dec.PeekKind() != ']' {
		item, err := parse(dec)
		if err != nil {
			return nil, err
		}
		v.Items = append(v.Items, item)
	}
	_, err := dec.ReadToken()
	return v, err
}

func parseObject(dec *parser) (*Value, error) {
	first := len(dec.members)
	for dec.PeekKind() != '}' {
		token, err := dec.ReadToken()
		if err != nil {
			return nil, err
		}
		key := token.String()
		value, err := parse(dec)
		if err != nil {
			return nil, err
		}
		dec.members = append(dec.members, Member{key, value})
	}
	v := &Value{Kind: Object, members: append([]Member(nil), dec.members[first:]...)}
	dec.members = slices.Delete(dec.members, first, len(dec.members))
	v.reindex()
	_, err := dec.ReadToken()
	return v, err
}

// Stored parses JSON that was checked before it was stored. It returns nil for an empty text.
func Stored(text string) *Value {
	if text == "" {
		return nil
	}
	value, _ := new(Budget).parse([]byte(text), math.MaxInt)
	return value
}
