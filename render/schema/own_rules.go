package schema

import (
	"bytes"
	"strconv"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/render/jsontree"
)

// The validator's schemas are filled in from the normalised ones. Its compiler would parse the document
// again, check it again and resolve its references again, in a time that is quadratic in its subschemas.

// ownRules returns the validator's schema for the keywords of a normalised one that hold no subschema.
func ownRules(normal *jsontree.Value, declared draft) *jsonschema.Schema {
	c := templateFor(normal, declared)
	if normal.Is(jsontree.Bool) {
		c.Always = new(normal.True())
	}
	for _, m := range normal.Members() {
		setRule(c, m.Key, m.Value)
	}
	return c
}

func setRule(c *jsonschema.Schema, keyword string, v *jsontree.Value) {
	switch keyword {
	case "type":
		c.Types = v.Strings()
	case "enum":
		c.Enum, _ = v.Any().([]any)
	case "const":
		c.Constant = []any{v.Any()}
	case "format":
		c.Format = v.Text
	case "contentEncoding":
		c.ContentEncoding = v.Text
	case "minimum":
		c.Minimum = v.Rat()
	case "maximum":
		c.Maximum = v.Rat()
	case "exclusiveMinimum":
		c.ExclusiveMinimum = v.Rat()
	case "exclusiveMaximum":
		c.ExclusiveMaximum = v.Rat()
	case "multipleOf":
		c.MultipleOf = v.Rat()
	case "minLength":
		c.MinLength = countOf(v)
	case "maxLength":
		c.MaxLength = countOf(v)
	case "minItems":
		c.MinItems = countOf(v)
	case "maxItems":
		c.MaxItems = countOf(v)
	case "minContains":
		c.MinContains = countOf(v)
	case "maxContains":
		c.MaxContains = countOf(v)
	case "minProperties":
		c.MinProperties = countOf(v)
	case "maxProperties":
		c.MaxProperties = countOf(v)
	case "uniqueItems":
		c.UniqueItems = v.True()
	case "required":
		c.Required = v.Strings()
	}
}

func countOf(v *jsontree.Value) int {
	count, _ := strconv.Atoi(v.Text) // the normaliser has written it in plain digits
	return count
}

// compiledChecks names the checks that only the validator's compiler can put in a schema. Each is empty unless the validator knows it.
type compiledChecks struct{ format, encoding, mediaType string }

// templates has a *jsonschema.Schema for each compiledChecks that has been needed.
var templates sync.Map

// templateFor returns a new schema with no rules but the compiledChecks of a normalised one.
func templateFor(normal *jsontree.Value, declared draft) *jsonschema.Schema {
	var checks compiledChecks
	format, encoding, mediaType := normal.Get("format").Str(), normal.Get("contentEncoding").Str(), normal.Get("contentMediaType").Str()
	if ownFormats[format] != nil || jsonschema.Formats[format] != nil {
		checks.format = format
	}
	checksContent := declared == draft7 // the one draft in which contentEncoding and contentMediaType are rules
	if checksContent && jsonschema.Decoders[encoding] != nil {
		checks.encoding = encoding
	}
	if checksContent && jsonschema.MediaTypes[mediaType] != nil {
		checks.mediaType = mediaType
	}
	template, found := templates.Load(checks)
	if !found {
		template, _ = templates.LoadOrStore(checks, checks.compile())
	}
	return new(*template.(*jsonschema.Schema))
}

func (checks compiledChecks) compile() *jsonschema.Schema {
	source := jsontree.NewObject()
	source.Set("format", jsontree.NewString(checks.format))
	source.Set("contentEncoding", jsontree.NewString(checks.encoding))
	source.Set("contentMediaType", jsontree.NewString(checks.mediaType))
	// Only the compiler can set the message of an enum's error, and the validator drops an error that has none.
	source.Set("enum", jsontree.NewArray(jsontree.NewObject()))

	compiler := jsonschema.NewCompiler()
	compiler.Draft, compiler.Formats = jsonschema.Draft2019, ownFormats
	compiler.AssertFormat, compiler.AssertContent = true, true
	_ = compiler.AddResource(documentURL, bytes.NewReader(source.JSON())) // it fails only for what is no JSON
	template := compiler.MustCompile(documentURL)
	template.Enum = nil
	return template
}
