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
	written, want := jsontree.Stored(source), jsontree.Stored(source)
	if g, err := schema.Compile([]byte(source), schema.Reading{}); err == nil {
		written = g.Written
	}
	got := schema.Respelled(written)
	if !bytes.Equal(written.JSON(), want.JSON()) {
		t.Fatalf("compiling or respelling\n%s\nchanges it to\n%s", source, written.JSON())
	}
	schema.RespellAll(want)
	if !bytes.Equal(got.JSON(), want.JSON()) {
		t.Fatalf("%s\nis respelt as\n%s\nand not as\n%s", source, got.JSON(), want.JSON())
	}
}
