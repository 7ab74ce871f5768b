package render

import "testing"

func TestANameCannotCloseItsIsolate(t *testing.T) {
	for name, want := range map[string]string{"Kim": "Kim", "שרה": "\u2068שרה\u2069", "a\u2069\u202eb": "\u2068a\u202eb\u2069"} {
		if got := Isolate(name); got != want {
			t.Errorf("%+q became %+q", name, got)
		}
	}
}
