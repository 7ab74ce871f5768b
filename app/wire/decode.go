// Package wire holds the types that Sayso's callers send and get, and reads
// and writes them as JSON.
package wire

import (
	"bytes"
	"errors"
	"io"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sayso/app/fault"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MaxBodyBytes is the limit on a request body.
const MaxBodyBytes = 1_000_000

// No input is right beyond these, and reading on would be costly.
const maxItems, maxLevels = MaxRecipients, 1000

// ErrBodyTooLarge is for a body past MaxBodyBytes.
var ErrBodyTooLarge = fault.New(fault.TooLarge, "The request is larger than the limit of 1 MB.")

// JSON is any JSON value, as it was written.
type JSON = jsontext.Value

// Input is embedded in an operation's input whose decoding faults are kept for
// the operation, so that it can report them together with its own.
type Input struct {
	faults fault.List
	given  []string
}

// Faults returns what was wrong with the JSON that the input came from.
func (in *Input) Faults() fault.List { return in.faults }

// Gives reports whether that JSON had a value for a top-level field, which tells false from left out.
func (in *Input) Gives(name string) bool { return slices.Contains(in.given, name) }

func (in *Input) keep(d *decoder) { in.faults, in.given = d.faults, d.given }

// Decode reads a JSON object into the struct that in points to. Unlike a JSON
// library it goes on after a fault, to report them all.
func Decode(data []byte, in any) error { return new(decoder).decode(data, in) }

// DecodeLoosely also takes objects, numbers and booleans that are wrapped in a
// string, as some MCP clients send them. It passes over the ignored fields, at the top level only.
func DecodeLoosely(data []byte, in any, ignored ...string) error {
	return (&decoder{loose: true, ignored: ignored}).decode(data, in)
}

// DecodeQuery reads a URL's query as DecodeLoosely reads JSON.
func DecodeQuery(query url.Values, in any) error {
	given := map[string]string{}
	for name := range query {
		if value := query.Get(name); value != "" {
			given[name] = value
		}
	}
	return DecodeLoosely(Encode(given), in)
}

func (d *decoder) decode(data []byte, in any) error {
	if int64(len(data)) > BodyLimit(in) {
		return ErrBodyTooLarge
	}
	raw, err := wholeValue(bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return err
	}
	d.object(raw, reflect.ValueOf(in).Elem(), "")
	if len(data) > MaxBodyBytes && !d.recipients.excuses(len(data), in) {
		return ErrBodyTooLarge
	}
	if input, ok := in.(interface{ keep(*decoder) }); ok && raw.Kind() == '{' {
		input.keep(d)
		return nil
	}
	return d.faults.Err()
}

func reader(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true)) // reported with a pointer later
}

func wholeValue(data []byte) (JSON, error) {
	dec := reader(data)
	raw, err := dec.ReadValue()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if strings.Count(string(syntax.JSONPointer), "/") > maxLevels { // the library has a limit of its own
			return nil, fault.At(fault.InvalidRequest, "", "This is nested too deeply: the limit is 64 levels of JSON.")
		}
		e := fault.New(fault.Malformed, "The body is not valid JSON: %v, at byte %d.", syntax.Err, syntax.ByteOffset)
		e.Fields = []fault.Field{{Pointer: string(syntax.JSONPointer), Detail: e.Detail}}
		return nil, e
	}
	raw = raw.Clone()
	if _, end := dec.ReadToken(); err != nil || !errors.Is(end, io.EOF) {
		return nil, fault.New(fault.Malformed, "The body must be one JSON object.")
	}
	return raw, nil
}

type decoder struct {
	loose   bool
	ignored []string
	faults  fault.List
	given   []string // the top-level fields that have a value

	recipients listSize
}

func (d *decoder) value(raw JSON, into reflect.Value, pointer string) {
	if _, anything := into.Interface().(JSON); raw.Kind() == 'n' && !anything {
		return // the same as leaving it out
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	if d.loose && into.Kind() != reflect.String {
		raw = unwrap(raw, into.Type() == reflect.TypeFor[JSON]())
	}
	target := into.Addr().Interface()
	if number, ok := target.(*int); ok {
		target = (*wholeNumber)(number)
	}
	switch target := target.(type) {
	case *JSON:
		*target = raw.Clone()
		_ = target.Compact(jsontext.AllowDuplicateNames(true)) // it is valid
	case json.Unmarshaler:
		if err := target.UnmarshalJSON(raw); err != nil {
			d.faults.Add(pointer, "%s", sentence(err))
		}
	default:
		d.plain(raw, into, pointer)
	}
}

// unwrap returns the JSON inside a string. Where a string would itself be a
// right value, it returns only an object or an array.
func unwrap(raw JSON, onlyStructures bool) JSON {
	var text string
	if raw.Kind() != '"' || json.Unmarshal(raw, &text) != nil {
		return raw
	}
	inner := JSON(strings.TrimSpace(text))
	if !inner.IsValid() || onlyStructures && inner.Kind() != '{' && inner.Kind() != '[' {
		return raw
	}
	return inner
}

func (d *decoder) plain(raw JSON, into reflect.Value, pointer string) {
	wanted := map[reflect.Kind]string{
		reflect.String: "a string", reflect.Bool: "true or false", reflect.Float64: "a number", reflect.Slice: "an array",
	}[into.Kind()]
	switch {
	case into.Kind() == reflect.Struct:
		d.object(raw, into, pointer)
	case into.Kind() == reflect.Slice && raw.Kind() == '[':
		into.Set(reflect.MakeSlice(into.Type(), 0, 0))
		if pointer == recipientsPointer {
			d.recipients.all = len(raw)
		}
		dec := reader(raw)
		for _, _ = dec.ReadToken(); dec.PeekKind() != ']'; {
			if into.Len() == maxItems {
				d.faults.Add(pointer, "This list is too long: a form has at most 10,000 recipients and 2,000 fields, and an approval 500 recipients.")
				return
			}
			item, _ := dec.ReadValue()
			if pointer == recipientsPointer {
				d.recipients.largest = max(d.recipients.largest, len(item))
			}
			into.Set(reflect.Append(into, reflect.Zero(into.Type().Elem())))
			if item.Kind() == 'n' {
				d.faults.Add(pointer+"/"+strconv.Itoa(into.Len()-1), "A list takes no null. Leave this item out.")
			}
			d.value(item, into.Index(into.Len()-1), pointer+"/"+strconv.Itoa(into.Len()-1))
		}
	case json.Unmarshal(raw, into.Addr().Interface()) != nil:
		d.faults.Add(pointer, "This must be %s.", wanted)
	}
}

func (d *decoder) object(raw JSON, into reflect.Value, pointer string) {
	if raw.Kind() != '{' {
		d.notObject(pointer, into.Type())
		return
	}
	names, fields := fieldsOf(into.Type())
	given := make([]bool, len(names))
	dec := reader(raw)
	for _, _ = dec.ReadToken(); dec.PeekKind() != '}'; { // raw is known to be valid
		token, _ := dec.ReadToken()
		name := token.String()
		member, _ := dec.ReadValue()
		at := string(jsontext.Pointer(pointer).AppendToken(name))
		switch i := slices.Index(names, name); {
		case i < 0 && pointer == "" && slices.Contains(d.ignored, name):
		case i < 0:
			d.unknown(at, name, member, into.Type())
		case given[i]:
			d.faults.Add(at, "This field is given twice.")
		default:
			given[i] = true
			if isLeftBlank(member, into.Type().FieldByIndex(fields[i])) {
				continue
			}
			d.value(member, into.FieldByIndex(fields[i]), at)
			if pointer == "" && member.Kind() != 'n' {
				d.given = append(d.given, name)
			}
		}
	}
}

// isLeftBlank reports whether a field is "", which clients that fill in every field send for one that they have no use for.
// It counts as left out, unless the field's tag says that it is a value like any other.
func isLeftBlank(member JSON, field reflect.StructField) bool {
	return string(member) == `""` && field.Tag.Get("blank") != "value"
}

// sentence turns an error's text into a sentence.
func sentence(err error) string {
	text := []rune(err.Error())
	text[0] = unicode.ToUpper(text[0])
	return string(text) + "."
}

// Encode writes one of this package's types as JSON.
func Encode(v any) []byte {
	data, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) // an input is hashed before its review
	if err != nil {
		panic(err) // these types always encode
	}
	return data
}
