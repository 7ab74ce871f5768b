package jsontree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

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

// Parse reads one JSON value. It refuses duplicate keys, and values too deep
// or numbers too large to be safe to work on.
func Parse(data []byte) (*Value, *Error) { return new(Budget).parse(data, math.MaxInt) }

// MaxValues is how many values a Budget reads. Parsed and validated, each takes some hundred bytes, however short it is written.
const MaxValues = 50_000

// Budget reads the JSON texts of one answer.
type Budget struct{ values int }

// Parse is the package's Parse, but refuses more than MaxValues over all its calls.
func (b *Budget) Parse(data []byte) (*Value, *Error) { return b.parse(data, MaxValues) }

// Spent reports whether it has refused a text for that.
func (b *Budget) Spent() bool { return b.values > MaxValues }

type parser struct {
	*jsontext.Decoder
	*Budget
	most int
}

func (b *Budget) parse(data []byte, most int) (*Value, *Error) {
	dec := parser{jsontext.NewDecoder(bytes.NewBuffer(data)), b, most}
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

func parse(dec parser) (*Value, error) {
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
	power, err := strconv.Atoi(exponent)
	if len(digits) > maxDigits || scientific && (err != nil || power > maxExponent || power < -maxExponent) {
		return nil, &Error{Detail: fmt.Sprintf("This number is out of range: the limit is %d digits and an exponent of %d.", maxDigits, maxExponent)}
	}
	return &Value{Kind: Number, Text: literal}, nil
}

func parseArray(dec parser) (*Value, error) {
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

func parseObject(dec parser) (*Value, error) {
	v := &Value{Kind: Object}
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
		v.members = append(v.members, Member{key, value})
	}
	v.reindex()
	_, err := dec.ReadToken()
	return v, err
}

// Stored parses JSON that was checked before it was stored. It returns nil for an empty text.
func Stored(text string) *Value {
	if text == "" {
		return nil
	}
	value, _ := Parse([]byte(text))
	return value
}
