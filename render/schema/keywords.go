package schema

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"sayso/render/jsontree"
)

// keyword is what Sayso knows of one key of a schema.
type keyword struct {
	takes   valueShape
	since   draft
	applies kindSet // the values that it says anything about; 0 for all
}

// valueShape is what a keyword's value must be. The order counts: notes, plain values, schemas, objects of schemas.
type valueShape uint8

const (
	aNote valueShape = iota // anything; it is no rule
	aText                   // a text for the person; it is no rule
	exampleList
	anyValue
	aFormat
	aPattern
	aFlag
	aNumber
	aStep
	aNumberOrFlag
	aCount
	aTimeLimit
	typeNames
	valueList
	keyList
	keyListsByKey
	aReference
	aSchema
	aConditionPart // if, then or else
	schemaList
	schemaOrList
	schemasByKey
	schemasByPattern
	dependentsByKey
	readApart // by a step of its own
	ignored   // it changes neither the form nor what is valid
)

// keywords holds those of every draft, and those of the dialects that grew from them.
var keywords = map[string]keyword{
	"title":            {takes: aText},
	"description":      {takes: aText},
	"examples":         {takes: exampleList},
	"example":          {takes: aNote},
	"default":          {takes: aNote},
	"enumNames":        {takes: aNote},
	"x-enumNames":      {takes: aNote},
	"x-sayso":          {takes: aNote},
	"x-runitby":        {takes: aNote},
	"readOnly":         {takes: aFlag},
	"contentMediaType": {takes: aText},
	"contentEncoding":  {takes: aText},

	"type":   {takes: typeNames},
	"enum":   {takes: valueList},
	"const":  {takes: anyValue, since: draft6},
	"format": {takes: aFormat},

	"minimum":          {takes: aNumber, applies: numbers},
	"maximum":          {takes: aNumber, applies: numbers},
	"exclusiveMinimum": {takes: aNumberOrFlag, applies: numbers},
	"exclusiveMaximum": {takes: aNumberOrFlag, applies: numbers},
	"multipleOf":       {takes: aStep, applies: numbers},

	"minLength": {takes: aCount, applies: texts},
	"maxLength": {takes: aCount, applies: texts},
	"pattern":   {takes: aPattern, applies: texts},

	"formatMinimum":          {takes: aTimeLimit, since: anyDialect, applies: texts},
	"formatMaximum":          {takes: aTimeLimit, since: anyDialect, applies: texts},
	"formatExclusiveMinimum": {takes: aTimeLimit, since: anyDialect, applies: texts},
	"formatExclusiveMaximum": {takes: aTimeLimit, since: anyDialect, applies: texts},

	"items":            {takes: schemaOrList, applies: arrays},
	"additionalItems":  {takes: aSchema, applies: arrays},
	"prefixItems":      {takes: schemaList, since: draft2020, applies: arrays},
	"unevaluatedItems": {takes: aSchema, since: draft2019, applies: arrays},
	"minItems":         {takes: aCount, applies: arrays},
	"maxItems":         {takes: aCount, applies: arrays},
	"uniqueItems":      {takes: aFlag, applies: arrays},
	"contains":         {takes: aSchema, since: draft6, applies: arrays},
	"minContains":      {takes: aCount, since: draft2019, applies: arrays},
	"maxContains":      {takes: aCount, since: draft2019, applies: arrays},

	"properties":            {takes: schemasByKey, applies: objects},
	"patternProperties":     {takes: schemasByPattern, applies: objects},
	"additionalProperties":  {takes: aSchema, applies: objects},
	"unevaluatedProperties": {takes: aSchema, since: draft2019, applies: objects},
	"propertyNames":         {takes: aSchema, since: draft6, applies: objects},
	"required":              {takes: keyList, applies: objects},
	"minProperties":         {takes: aCount, applies: objects},
	"maxProperties":         {takes: aCount, applies: objects},
	"dependencies":          {takes: dependentsByKey, applies: objects},
	"dependentRequired":     {takes: keyListsByKey, since: draft2019, applies: objects},
	"dependentSchemas":      {takes: schemasByKey, since: draft2019, applies: objects},

	"allOf": {takes: schemaList},
	"anyOf": {takes: schemaList},
	"oneOf": {takes: schemaList},
	"not":   {takes: aSchema},
	"if":    {takes: aConditionPart, since: draft7},
	"then":  {takes: aConditionPart, since: draft7},
	"else":  {takes: aConditionPart, since: draft7},

	"$ref":          {takes: aReference},
	"$recursiveRef": {takes: readApart, since: draft2019},
	"$dynamicRef":   {takes: readApart, since: draft2020},

	"nullable":         {takes: aFlag, since: anyDialect},
	"discriminator":    {takes: readApart, since: anyDialect},
	"propertyOrdering": {takes: readApart, since: anyDialect},
	"disallow":         {takes: readApart, since: anyDialect},

	"$schema": {takes: ignored}, "$vocabulary": {takes: ignored}, "$comment": {takes: ignored},
	"$id": {takes: ignored}, "id": {takes: ignored}, "$anchor": {takes: ignored}, "$dynamicAnchor": {takes: ignored}, "$recursiveAnchor": {takes: ignored},
	"$defs": {takes: ignored}, "defs": {takes: ignored}, "definitions": {takes: ignored}, "components": {takes: ignored},
	"deprecated": {takes: ignored}, "writeOnly": {takes: ignored}, "externalDocs": {takes: ignored}, "xml": {takes: ignored},
}

// isRule is false of the keywords that only describe.
func (k keyword) isRule() bool { return k.takes > exampleList && k.takes != ignored }

// schemasIn yields the schemas in the keyword's value.
func (k keyword) schemasIn(v *jsontree.Value) iter.Seq[*jsontree.Value] {
	return func(yield func(*jsontree.Value) bool) {
		switch {
		case k.takes < aSchema || k.takes > dependentsByKey:
		case k.takes >= schemasByKey:
			for _, m := range v.Members() {
				if !m.Value.Is(jsontree.Array) && !yield(m.Value) {
					return
				}
			}
		case v.Is(jsontree.Array):
			for _, item := range v.Items {
				if !yield(item) {
					return
				}
			}
		default:
			yield(v)
		}
	}
}

var (
	keywordNames = slices.Sorted(maps.Keys(keywords))
	separators   = strings.NewReplacer("_", "", "-", "")
)

func flattened(name string) string { return strings.ToLower(separators.Replace(name)) }

// otherSpellings finds a keyword of several words from min_items, min-items or minitems. Not readOnly:
// other tools have a readonly that only greys a field, and here it could take the field off the page.
var otherSpellings = func() map[string]string {
	spellings := map[string]string{"divisibleby": "multipleOf", "xnullable": "nullable"}
	for _, name := range keywordNames {
		if name != strings.ToLower(name) && name != "readOnly" {
			spellings[flattened(name)] = name
		}
	}
	return spellings
}()

// keywordName returns the keyword that a member of a schema stands for, or "".
func keywordName(m jsontree.Member) string {
	_, known := keywords[m.Key]
	switch {
	case known:
		return m.Key
	case m.Key == "ref" && strings.HasPrefix(m.Value.Str(), "#"): // Vertex AI
		return "$ref"
	case m.Key == "extends" && m.Value.Kind >= jsontree.Array: // draft-03
		return "allOf"
	}
	return otherSpellings[flattened(m.Key)]
}

// likelyMeant returns the one of names that word may be a slip for, or "".
func likelyMeant(word string, names []string) string {
	const longest = 40
	if len(word) > longest {
		return ""
	}
	word = flattened(word)
	meant, fewest := "", min(2, len(word)/4)+1
	for _, name := range names {
		edits := levenshtein.ComputeDistance(word, flattened(name))
		if edits < fewest {
			meant, fewest = name, edits
		}
	}
	return meant
}
