package jsontree_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/render/jsontree"
)

func parse(t *testing.T, text string) *jsontree.Value {
	t.Helper()
	v, err := jsontree.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestOrderAndNumbersPassThrough(t *testing.T) {
	const text = `{"z":1.50,"10":[1E+2,null,true],"a":{"":"<é>"},"n":12345678901234567890123}`
	if got := string(parse(t, text).JSON()); got != text {
		t.Errorf("got %s", got)
	}
}

func TestParseRefuses(t *testing.T) {
	for _, c := range []struct{ text, pointer, detail string }{
		{``, "", "empty"},
		{`1 2`, "", "nothing after it"},
		{`{"a":[1,}`, "/a", "not valid JSON"},
		{`{"a":1,"a":2}`, "/a", "duplicate"},
		{"\"\xff\"", "", "UTF-8"},
		{`{"a":[0,1e999999999]}`, "/a/1", "out of range"},
		{`1e-99999999999999999999`, "", "out of range"},
		{strings.Repeat("9", 1001), "", "out of range"},
		{strings.Repeat("[", 65) + strings.Repeat("]", 65), strings.Repeat("/0", 64), "64 levels"},
	} {
		if _, err := jsontree.Parse([]byte(c.text)); err == nil || err.Pointer != c.pointer || !strings.Contains(err.Detail, c.detail) {
			t.Errorf("%.30s: got %#v", c.text, err)
		}
	}
}

func TestOnlyManyValuesUnderALongKeyAreRefusedAndOnlyAsInput(t *testing.T) {
	under := func(keyBytes, values int) string {
		return `{"` + strings.Repeat("k", keyBytes) + `":[0` + strings.Repeat(",0", values-1) + `]}`
	}
	for _, sound := range []string{under(500_000, 20), under(100, 45_000), under(1000, 1000)} {
		if _, err := new(jsontree.Budget).Parse([]byte(sound)); err != nil {
			t.Errorf("%d bytes: %v", len(sound), err)
		}
	}
	costly := under(50_000, 4000)
	_, asAnswer := new(jsontree.Budget).Parse([]byte(costly))
	_, asSchema := jsontree.Parse([]byte(costly))
	if asAnswer == nil || asSchema == nil || !strings.Contains(asAnswer.Detail, "long keys") {
		t.Errorf("got %v and %v", asAnswer, asSchema)
	}
	if string(jsontree.Stored(costly).JSON()) != costly {
		t.Error("what was stored does not open")
	}
}

func TestEqualGoesByMeaning(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		equal bool
	}{
		{`{"a":1,"b":[2.0]}`, `{"b":[0.2e1],"a":1}`, true},
		{`-0`, `0`, true},
		{`1`, `"1"`, false},
		{`[1,2]`, `[2,1]`, false},
		{`0.1`, `0.10000000000000001`, false},
	} {
		if parse(t, c.a).Equal(parse(t, c.b)) != c.equal {
			t.Errorf("%s and %s: want %v", c.a, c.b, c.equal)
		}
	}
	if parse(t, `null`).Equal(nil) {
		t.Error("null is not absent")
	}
}

func TestFindFollowsPointers(t *testing.T) {
	v := parse(t, `{"a/b":[{"~":1}],"0":{"":2}}`)
	for pointer, want := range map[string]string{"/a~1b/0/~0": "1", "/0/": "2", "/a~1b/1": "", "/x/y": ""} {
		if got := string(v.Find(pointer).JSON()); got != want {
			t.Errorf("%s: got %q, want %q", pointer, got, want)
		}
	}
}

func TestACloneChangesApart(t *testing.T) {
	const written = `{"b":[1.50,{"c":null}],"a":{}}`
	v := parse(t, written)
	clone := v.Clone()
	clone.Find("/b/1").Set("c", jsontree.NewBool(true))
	clone.Delete("a")
	if got := string(clone.JSON()); got != `{"b":[1.50,{"c":true}]}` || string(v.JSON()) != written {
		t.Errorf("the clone is %s, and the original %s", got, v.JSON())
	}
}

func TestLargeObjectStaysSearchable(t *testing.T) {
	v := parse(t, `{}`)
	for i := range 40 {
		v.Set(fmt.Sprint(i), jsontree.NewString(fmt.Sprint(i)))
	}
	v.Delete("3")
	v.Set("39", jsontree.NewString("last"))
	if v.Get("3") != nil || v.Get("4").Str() != "4" || v.Members()[38].Value.Str() != "last" {
		t.Errorf("got %s", v.JSON())
	}
}
