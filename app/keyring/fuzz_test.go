package keyring

import (
	"reflect"
	"testing"
)

// FuzzOptOutToken holds that a token gives back what it was made from, and that no other text, however near, is taken.
func FuzzOptOutToken(f *testing.F) {
	k := &Keyring{secret: make([]byte, secretBytes)}
	f.Add(int64(1), "ava@example.org", uint8(3), uint8(1), "a")
	f.Add(int64(1<<40), "b", uint8(200), uint8(0), "\n")
	f.Fuzz(func(t *testing.T, seq int64, address string, at, dropped uint8, put string) {
		want := OptOut{KeySeq: seq, EmailHash: k.EmailHash("a" + address), Lang: "de", Sender: address}
		token := k.OptOutToken(want)
		if got, ok := k.ReadOptOutToken(token); !ok || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v", got, ok)
		}
		start := min(int(at), len(token))
		altered := token[:start] + put + token[min(start+int(dropped), len(token)):]
		if _, ok := k.ReadOptOutToken(altered); ok != (altered == token) {
			t.Fatalf("%q is taken for %q", altered, token)
		}
	})
}

func TestAnOptOutLinkOfRelease1IsRead(t *testing.T) {
	k := &Keyring{secret: make([]byte, secretBytes)}
	got, ok := k.ReadOptOutToken("wbl4v4yqmdebe36eodux2kywasxdxhgjd3vnp2mkzmvcblo7ppmai")
	if want := (OptOut{KeySeq: 300, EmailHash: k.EmailHash("ava@example.org")}); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, ok)
	}
}
