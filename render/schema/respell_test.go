package schema_test

import (
	"bytes"
	"testing"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

func TestRespellSkipsOnlyWhatItWouldNotChange(t *testing.T) {
	for source := range oddSchemas {
		checkRespelling(t, source)
	}
}

func checkRespelling(t *testing.T, source string) {
	t.Helper()
	got, want := jsontree.Stored(source), jsontree.Stored(source)
	schema.Respell(got)
	schema.RespellAll(want)
	if !bytes.Equal(got.JSON(), want.JSON()) {
		t.Fatalf("%s\nis respelt as\n%s\nand not as\n%s", source, got.JSON(), want.JSON())
	}
}
