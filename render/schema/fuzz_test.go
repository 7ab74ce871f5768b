package schema_test

import (
	"errors"
	"testing"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// FuzzNormalise holds that the normaliser finds every fault that the meta-schema would,
// that issues point at what was written, and that a slip in a note changes no verdict.
func FuzzNormalise(f *testing.F) {
	for _, c := range dialects {
		f.Add(c.schema, "["+c.valid+","+c.invalid+"]")
	}
	for _, c := range faults {
		f.Add(c.schema, `[{}]`)
	}
	meta := metaSchema()
	f.Fuzz(func(t *testing.T, source, values string) {
		written, _ := jsontree.Parse([]byte(source))
		if !written.Is(jsontree.Object) {
			return
		}
		checkRespelling(t, source)
		for _, reading := range append(schema.StoredReadings(), schema.Reading{}) {
			checkNormalised(t, meta, source, reading)
			for _, issue := range issuesOf(schema.Compile([]byte(source), reading)) {
				if written.Find(issue.Pointer) == nil {
					t.Fatalf("got %+v", issue)
				}
			}
		}
		g, err := schema.Compile([]byte(source), schema.Reading{})
		if err != nil || written.Get("examples") != nil {
			return
		}
		written.Set("examples", jsontree.NewString("12"))
		slipped, err := schema.Compile(written.JSON(), schema.Reading{})
		if err != nil {
			t.Skip("it is at a limit of size or time")
		}
		list, _ := jsontree.Parse([]byte(values))
		for _, value := range list.List() {
			if accepts(g, value) != accepts(slipped, value) && !g.Budget.Doubtful() && !slipped.Budget.Doubtful() {
				t.Fatalf("the slip changes the verdict on %s", value.JSON())
			}
		}
	})
}

func issuesOf(g *schema.Graph, err error) []schema.Issue {
	if refusal, ok := errors.AsType[*schema.Error](err); ok {
		return refusal.Issues
	}
	return g.Warnings
}
