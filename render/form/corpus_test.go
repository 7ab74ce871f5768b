package form_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"sayso/render/form"
	"sayso/render/jsontree"
)

// TestCorpus takes real schemas, each with a valid answer, from the folder in SAYSO_CORPUS.
func TestCorpus(t *testing.T) {
	paths := samplesIn(t, "SAYSO_CORPUS")
	var boxed []string
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".json")
		t.Run(name, func(t *testing.T) {
			sample := readSample(t, path)
			f, err := form.Compile(sample.Get("schema").JSON())
			if _, refused := errors.AsType[*form.SchemaError](err); refused != (sample.Get("invalidSchema") != nil) {
				t.Fatalf("compiling gives %v", err)
			} else if refused {
				return
			}
			answer := sample.Get("answer")
			var readOnly []string
			for _, n := range nodes(f.Draw(newEnv(t, prefill(string(answer.JSON()))), nil).Root) {
				if n.ReadOnly {
					readOnly = append(readOnly, n.Text)
				}
			}
			if lost := differences(answer, roundTrip(t, f, answer), readOnly, ""); lost != nil {
				t.Errorf("filled in from empty, it differs at %q", lost)
			}
			if lost := unasked(f.Questions(newEnv(t)), answer); lost != nil {
				t.Errorf("no question accounts for %q", lost)
			}
			if slices.ContainsFunc(f.Warnings(), func(w form.Issue) bool { return strings.Contains(w.Detail, "box for JSON") }) {
				boxed = append(boxed, name)
			}
		})
	}
	t.Logf("%d schemas; these may show the JSON box: %s", len(paths), strings.Join(boxed, " "))
}

// TestRealSchemas takes schemas that were not written as forms from the folder in SAYSO_REAL_SCHEMAS.
// Their answers leave out fields that have defaults, which a page adds.
func TestRealSchemas(t *testing.T) {
	for _, path := range samplesIn(t, "SAYSO_REAL_SCHEMAS") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			sample := readSample(t, path)
			f, answer := compile(t, string(sample.Get("schema").JSON())), sample.Get("answer")
			sent := openForm(t, f, newEnv(t, prefill(string(answer.JSON())))).answer()
			if !includes(sent, answer) {
				t.Errorf("a page prefilled with the answer sends %s", sent.JSON())
			}
			if _, faults := f.Check(newEnv(t), answer); faults != nil {
				t.Errorf("as JSON it is refused: %q", faultTexts(faults))
			}
		})
	}
}

func samplesIn(t *testing.T, variable string) []string {
	folder := os.Getenv(variable)
	if folder == "" {
		t.Skip(variable, "is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	if len(paths) == 0 {
		t.Fatalf("no schemas in %s", folder)
	}
	return paths
}

func readSample(t *testing.T, path string) *jsontree.Value {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

// includes reports whether whole is part, but for more members in its objects.
func includes(whole, part *jsontree.Value) bool {
	if !whole.Is(part.Kind) || whole.Text != part.Text || len(whole.Items) != len(part.Items) {
		return false
	}
	for i, item := range part.Items {
		if !includes(whole.Items[i], item) {
			return false
		}
	}
	return !slices.ContainsFunc(part.Members(), func(m jsontree.Member) bool { return !includes(whole.Get(m.Key), m.Value) })
}

// differences lists where a typed answer is not the wanted one. Blanks may be
// left out, as may what nobody types: files, and readOnly values. A time may be spelt another way.
func differences(want, got *jsontree.Value, untyped []string, pointer string) (at []string) {
	below := func(want, got *jsontree.Value, token string) {
		at = append(at, differences(want, got, untyped, jsontree.Pointer(pointer, token))...)
	}
	switch {
	case want.Equal(got), got == nil && isEmpty(want, untyped), sameTime(want.Str(), got.Str()):
	case want.Is(jsontree.Object) && got.Is(jsontree.Object):
		for _, m := range slices.Concat(want.Members(), got.Members()) {
			below(want.Get(m.Key), got.Get(m.Key), m.Key)
		}
	case want.Is(jsontree.Array) && len(got.List()) > 0:
		for i := range max(len(want.List()), len(got.List())) {
			below(want.At(i), got.At(i), strconv.Itoa(i))
		}
	default:
		at = []string{pointer + ": " + string(want.JSON()) + " became " + string(got.JSON())}
	}
	slices.Sort(at)
	return slices.Compact(at)
}

func isEmpty(v *jsontree.Value, untyped []string) bool {
	filled := func(v *jsontree.Value) bool { return !isEmpty(v, untyped) }
	return (v.Text == "" || strings.HasPrefix(v.Text, "data:") || slices.Contains(untyped, v.Text)) &&
		!slices.ContainsFunc(v.List(), filled) && !slices.ContainsFunc(v.Members(), func(m jsontree.Member) bool { return filled(m.Value) })
}

func sameTime(a, b string) bool {
	x, y := instant(a), instant(b)
	return !x.IsZero() && x.Equal(y)
}

func instant(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "15:04:05Z07:00", time.TimeOnly, "15:04"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	return time.Time{}
}
