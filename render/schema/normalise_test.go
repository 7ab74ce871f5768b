package schema_test

import (
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

func metaSchema() *jsonschema.Schema { return jsonschema.MustCompile(jsonschema.Draft2019.URL()) }

// checkNormalised fails if the meta-schema refuses the normalised schema. It reports whether there is one.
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

// A graph does not check what it is given, so the normaliser must leave nothing for the meta-schema to refuse.
func TestNormalisedSchemasMeetTheMetaSchema(t *testing.T) {
	meta := metaSchema()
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
