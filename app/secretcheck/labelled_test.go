package secretcheck_test

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"sayso/app/secretcheck"
	"sayso/render/jsontree"
)

func TestModelLabelled(t *testing.T) {
	list, err := os.ReadFile("testdata/model-labelled.txt")
	if err != nil {
		t.Fatal(err)
	}
	total, right := map[string]int{}, map[string]int{}
	for line := range strings.Lines(string(list)) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		var columns [5]string
		for i, column := range strings.SplitN(line, "|", len(columns)) {
			columns[i] = strings.TrimSpace(column)
		}
		want, name, title, description, keywords := columns[0], columns[1], columns[2], columns[3], columns[4]

		schema := parse(t, fmt.Sprintf(`{"properties":{%q:%s}}`, name, cmp.Or(keywords, `{"type":"string"}`)))
		field := schema.Get("properties").Get(name)
		field.Set("title", jsontree.NewString(title))
		field.Set("description", jsontree.NewString(description))

		found := secretcheck.InSchema(schema)
		total[want]++
		if (found != nil) == (want == "refuse") {
			right[want]++
		} else {
			t.Errorf("%s: found %v", line, found)
		}
	}
	if len(total) != 2 {
		t.Fatalf("want labels refuse and accept, got %v", total)
	}
	t.Logf("refused %d of %d, accepted %d of %d", right["refuse"], total["refuse"], right["accept"], total["accept"])
}
