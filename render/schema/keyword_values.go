package schema

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// keywordValue returns the normalised value of one keyword of s, or nil to leave it out.
func (n *normaliser) keywordValue(s *subschema, name string, v *jsontree.Value) *jsontree.Value {
	switch keywords[name].takes {
	case aNote, anyValue:
		return v
	case aText:
		return n.text(name, v)
	case exampleList:
		return n.examples(v)
	case aFormat:
		return n.format(v)
	case aPattern:
		n.readPattern(s, v)
	case aFlag:
		return n.flag(v)
	case aNumber:
		return n.number(v)
	case aStep:
		return n.step(v)
	case aNumberOrFlag:
		if flag := unquoted(v); flag.Is(jsontree.Bool) {
			return flag
		}
		return n.number(v)
	case aCount:
		return n.count(v)
	case aTimeLimit:
		return n.timeLimit(s, v)
	case typeNames:
		return n.types(v)
	case valueList:
		return n.enum(v)
	case keyList:
		return n.required(s, v)
	case aReference:
		return n.reference(v, n.resolve)
	case aSchema:
		return n.schema(v)
	case schemaList:
		return n.schemas(name, v)
	case schemaOrList:
		if v.Is(jsontree.Array) {
			return n.schemas(name, v)
		}
		return n.schema(v)
	case schemasByKey:
		return n.byKey(v, n.schema)
	case schemasByPattern:
		return n.byPattern(v)
	case keyListsByKey:
		return n.byKey(v, n.keys)
	case dependentsByKey:
		return n.byKey(v, n.dependent)
	case aConditionPart, readApart, ignored:
	}
	return nil
}

func (n *normaliser) text(name string, v *jsontree.Value) *jsontree.Value {
	if !v.Is(jsontree.String) {
		n.warn(v, "This is %s, so it is not used. Write %s as a string.", v.Kind, name)
		return nil
	}
	return v
}

func (n *normaliser) examples(v *jsontree.Value) *jsontree.Value {
	switch v.Kind {
	case jsontree.Array:
		return v
	case jsontree.Object:
		n.warn(v, "This is an object, so it is not used. Write examples as an array of values.")
		return nil
	}
	return jsontree.NewArray(v)
}

func (n *normaliser) format(v *jsontree.Value) *jsontree.Value {
	if !v.Is(jsontree.String) {
		n.fault(v, `A format is a name such as "email" or "date", and this is %s.`, v.Kind)
		return nil
	}
	n.warnOfUnknownFormat(v)
	return v
}

func (n *normaliser) readPattern(s *subschema, v *jsontree.Value) {
	if !v.Is(jsontree.String) {
		n.fault(v, `A pattern is a regular expression in a string, such as "^[A-Z]+$", and this is %s.`, v.Kind)
		return
	}
	n.patterns[s.normal] = n.pattern(v.Text, v)
}

func (n *normaliser) pattern(source string, at *jsontree.Value) *Pattern {
	p, err := compilePattern(source, n.budget)
	if err != nil {
		n.fault(at, "This is no regular expression that JavaScript would accept: %v.", err)
		return nil
	}
	n.warnOfSlashes(source, at)
	return p
}

func (n *normaliser) flag(v *jsontree.Value) *jsontree.Value {
	if flag := unquoted(v); flag.Is(jsontree.Bool) {
		return flag
	}
	n.fault(v, "Write true or false here.")
	return nil
}

func (n *normaliser) number(v *jsontree.Value) *jsontree.Value {
	switch {
	case v.Is(jsontree.Number):
		return v
	case unquoted(v).Is(jsontree.Number):
		n.fault(v, "This is a string. Write the number without quotes: %s.", v.Text)
	default:
		n.fault(v, "This limit is for numbers, and is itself %s. Write a number; to limit a date or a time, use formatMinimum and formatMaximum.", v.Kind)
	}
	return nil
}

func (n *normaliser) step(v *jsontree.Value) *jsontree.Value {
	if v.Is(jsontree.Number) && v.Rat().Sign() <= 0 {
		n.fault(v, "Write a number above 0, or remove this.")
		return nil
	}
	return n.number(v)
}

// count also takes "3", which is how Google's APIs write a 64-bit integer.
func (n *normaliser) count(v *jsontree.Value) *jsontree.Value {
	if _, err := strconv.ParseUint(v.Text, 10, 31); err == nil && v.Is(jsontree.Number) {
		return v // as nearly all are written, and then it needs no exact arithmetic
	}
	count := unquoted(v).Rat()
	if count == nil || !count.IsInt() || count.Sign() < 0 {
		n.fault(v, "Write a whole number, 0 or more.")
		return nil
	}
	// A greater one would overflow in the validator, and no answer is that long.
	if most := big.NewRat(math.MaxInt32, 1); count.Cmp(most) > 0 {
		count = most
	}
	return &jsontree.Value{Kind: jsontree.Number, Text: count.RatString()}
}

// unquoted returns the number or boolean that a string spells, and any other value as it is.
func unquoted(v *jsontree.Value) *jsontree.Value {
	if !v.Is(jsontree.String) {
		return v
	}
	inner, _ := jsontree.Parse([]byte(strings.ToLower(v.Text)))
	if inner.Is(jsontree.Number) || inner.Is(jsontree.Bool) {
		return inner
	}
	return v
}

// types takes names in any case, since Gemini's are upper-case.
func (n *normaliser) types(v *jsontree.Value) *jsontree.Value {
	if kindOfType[v.Str()] != 0 {
		return v
	}
	var names []string
	for _, item := range oneOrMany(v) {
		name := strings.ToLower(item.Str())
		if item.Is(jsontree.Null) { // YAML's unquoted null
			name = "null"
		}
		switch {
		case name == "any" || name == "type_unspecified": // draft-03, Gemini
			return nil
		case item.Is(jsontree.Object):
			n.fault(item, `A type is a name such as "string". Put a choice of schemas under anyOf, and a field named type under properties.`)
			return nil
		case kindOfType[name] == 0:
			n.fault(item, "%s is no JSON type. Use string, number, integer, boolean, object, array or null; a date or an email is a string with a format.", item.JSON())
			return nil
		case !slices.Contains(names, name):
			names = append(names, name)
		}
	}
	switch len(names) {
	case 0:
		n.fault(v, "An empty list of types allows no value. Name a type, or remove this.")
		return nil
	case 1:
		return jsontree.NewString(names[0])
	}
	return stringList(names)
}

func (n *normaliser) enum(v *jsontree.Value) *jsontree.Value {
	if len(v.List()) == 0 {
		n.fault(v, `An enum is an array of at least one value, such as ["a", "b"]. List the values, or remove this.`)
		return nil
	}
	return v
}

// required leaves draft-03's true and false to liftRequiredFlags.
func (n *normaliser) required(s *subschema, v *jsontree.Value) *jsontree.Value {
	switch {
	case v.Is(jsontree.Bool):
		return nil
	case v.Is(jsontree.String) && s.given.Get("properties").Get(v.Text) == nil:
		n.fault(v, `List the names of the required fields in their parent: "required": ["name"].`)
		return nil
	}
	return n.keys(v)
}

// keys reads a list of property names, or a single one.
func (n *normaliser) keys(v *jsontree.Value) *jsontree.Value {
	var names []string
	seen := map[string]bool{}
	for _, item := range oneOrMany(v) {
		if !item.Is(jsontree.String) {
			n.fault(item, `This lists the names of fields, such as ["name"], and here is %s.`, item.Kind)
			return nil
		}
		if !seen[item.Text] {
			names, seen[item.Text] = append(names, item.Text), true
		}
	}
	return stringList(names)
}

// dependent reads one entry of dependencies.
func (n *normaliser) dependent(v *jsontree.Value) *jsontree.Value {
	if v.Is(jsontree.Array) || v.Is(jsontree.String) {
		return n.keys(v)
	}
	return n.schema(v)
}

// resolver returns the written value that a reference leads to, or else advice.
type resolver func(ref *jsontree.Value) (target *jsontree.Value, advice string)

// reference returns an empty string, under which targets has the schema that it leads to.
func (n *normaliser) reference(v *jsontree.Value, resolve resolver) *jsontree.Value {
	if !v.Is(jsontree.String) {
		n.fault(v, `A reference is a string such as "#/$defs/Name", and this is %s.`, v.Kind)
		return nil
	}
	target, advice := resolve(v)
	if target == nil {
		n.fault(v, "%s", advice)
		return nil
	}
	ref := jsontree.NewString("")
	n.targets[ref] = n.schema(target)
	return ref
}

func (n *normaliser) schemas(name string, v *jsontree.Value) *jsontree.Value {
	list := jsontree.NewArray()
	for _, item := range oneOrMany(v) {
		list.Items = append(list.Items, n.schema(item))
	}
	if len(list.Items) > 0 {
		return list
	}
	if name == "anyOf" || name == "oneOf" {
		n.fault(v, "An empty %s allows no value. List its schemas, or remove it.", name)
	}
	return nil
}

// byKey reads an object whose keys are the names of fields.
func (n *normaliser) byKey(v *jsontree.Value, read func(*jsontree.Value) *jsontree.Value) *jsontree.Value {
	entries := jsontree.NewObject()
	isEmptyList := v.Is(jsontree.Array) && len(v.Items) == 0 // how PHP and Lua write an empty object
	if !v.Is(jsontree.Object) && !isEmptyList {
		n.fault(v, `Write an object with a key for each field, such as {"name": …}. This is %s.`, v.Kind)
		return nil
	}
	entries.Grow(len(v.Members()))
	for _, m := range v.Members() {
		if value := read(m.Value); value != nil {
			entries.Set(m.Key, value)
		}
	}
	return entries
}

// byPattern reads patternProperties, and keeps the entries whose pattern is sound.
func (n *normaliser) byPattern(v *jsontree.Value) *jsontree.Value {
	entries := jsontree.NewObject()
	for _, m := range n.byKey(v, n.schema).Members() {
		if p := n.pattern(m.Key, v.Get(m.Key)); p != nil {
			n.keyPatterns[m.Value] = p
			entries.Set(m.Key, m.Value)
		}
	}
	return entries
}

// noSchemaAdvice is for a value that stands where a schema must.
func (n *normaliser) noSchemaAdvice(v *jsontree.Value) string {
	at := n.places[v]
	switch {
	case n.places[at.parent].token == "properties" && keywords[at.token].isRule():
		return "Under properties this is a field named " + at.token + ". Move it out, beside properties, or give the field a schema."
	case kindOfType[strings.ToLower(v.Str())] != 0:
		return `A schema is an object. Write {"type": "` + strings.ToLower(v.Text) + `"}.`
	}
	return `A schema is an object such as {"type": "string"}, or true or false, and this is ` + v.Kind.String() + "."
}

func oneOrMany(v *jsontree.Value) []*jsontree.Value {
	if v.Is(jsontree.Array) {
		return v.Items
	}
	return []*jsontree.Value{v}
}

func stringList(texts []string) *jsontree.Value {
	list := jsontree.NewArray()
	for _, text := range texts {
		list.Items = append(list.Items, jsontree.NewString(text))
	}
	return list
}
