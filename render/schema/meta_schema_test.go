package schema_test

import (
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// realMetaSchema returns a copy of draft 2019-09's meta-schema that is switched on.
// Its references are recursive, so they lead to the copy, and it checks subschemas too.
func realMetaSchema(t testing.TB) *jsonschema.Schema {
	t.Helper()
	meta := *jsonschema.MustCompile(jsonschema.Draft2019.URL())
	meta.Always = nil
	return &meta
}

// checkNormalised fails if the meta-schema refuses what the compiler would be given. It reports whether that is anything.
func checkNormalised(t *testing.T, meta *jsonschema.Schema, source string, reading schema.Reading) bool {
	t.Helper()
	normal := schema.Normalised(source, reading)
	if normal == nil {
		return false
	}
	if err := meta.Validate(normal.Any()); err != nil {
		t.Fatalf("%s\nbecomes, under %+v,\n%s\n%v", source, reading, normal.JSON(), err)
	}
	return true
}

func TestOnlyTheCompilersMetaSchemaIsSwitchedOff(t *testing.T) {
	compile(t, `{}`)
	for _, source := range []string{
		`{"type":5}`, `{"properties":{"a":{"items":[{"minLength":-1}]}}}`, `{"definitions":{"a":{"not":{"required":["a","a"]}}}}`, `{"dependencies":{"a":{"allOf":[]}}}`,
	} {
		faulty := jsontree.Stored(source).Any()
		if err := jsonschema.MustCompile(jsonschema.Draft2019.URL()).Validate(faulty); err != nil {
			t.Errorf("the compiler still checks %s: %v", source, err)
		}
		if realMetaSchema(t).Validate(faulty) == nil {
			t.Errorf("the tests' meta-schema passes %s", source)
		}
	}
}

// The compiler does not check what it is given, so the normaliser must leave nothing for the meta-schema to refuse.
func TestNormalisedSchemasMeetTheMetaSchema(t *testing.T) {
	meta := realMetaSchema(t)
	lenient := schema.StoredReadings()[0]
	mended := 0
	for source := range oddSchemas {
		checkNormalised(t, meta, source, lenient)
		if checkNormalised(t, meta, source, schema.Reading{}) && meta.Validate(jsontree.Stored(source).Any()) != nil {
			mended++
		}
		issuesOf(schema.Compile([]byte(source), lenient)) // it must not panic
	}
	if mended < 500 {
		t.Errorf("only %d schemas were accepted that the meta-schema refuses as they are written", mended)
	}
}
