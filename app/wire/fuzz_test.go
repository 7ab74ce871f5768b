package wire

import (
	"bytes"
	"net/mail"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// FuzzInput reads one text as a body, as a query and as each kind of value.
func FuzzInput(f *testing.F) {
	for _, seed := range []string{
		`{"title":"a","schema":{"a":[1]},"reminders":["1h",90],"approval":{"policy":{"n":2}},"audience":{"maxSubmissions":1,"recipients":[{"email":"a@b.c"}]}}`,
		`{"audience":"{\"kind\":\"open\"}","sendEmail":"true","sections":[{"fields":["a"]}]}`,
		"limit=5&wait=1.5&summary=true&cursor=a%20b", "1h30m", "P1DT1.5S", "3000000.5", `{"n":2}`, `"Lee, Jordan" <Jo@example.org>`,
		"2027-03-05T17:00:00.5+01:00", "2027-03-05 17:00 UTC", "2.5e1", "Lee, Jo <jo@example.org>,, group:finance,kim",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkBody(t, []byte(text))
		checkQuery(t, text)
		checkDuration(t, text)
		checkExpiry(t, text)
		checkWholeNumber(t, text)
		checkAddress(t, text)
		checkPolicy(t, text)
		checkAddressList(t, text)
	})
}

// checkBody holds that a body without faults means what it means to the library, and the same when read loosely.
func checkBody(t *testing.T, body []byte) {
	t.Helper()
	var strict, loose, library CreateInput
	looseErr := DecodeLoosely(body, &loose)
	if Decode(body, &strict) != nil || strict.faults.Err() != nil {
		return
	}
	if looseErr != nil || loose.faults.Err() != nil {
		t.Fatalf("refused only when read loosely: %v, %v", looseErr, loose.faults.Err())
	}
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	if !jsontext.Value(body).IsValid(jsontext.AllowDuplicateNames(true)) {
		t.Fatal("it is taken, and is no JSON")
	}
	// The library hands null and "" to the value's own reader, where Decode leaves the value out.
	if !jsontext.Value(body).IsValid() || bytes.Contains(body, []byte("null")) || bytes.Contains(body, []byte(`""`)) {
		return
	}
	byValue := json.WithUnmarshalers(json.UnmarshalFunc(func(data []byte, n *int) error { return (*wholeNumber)(n).UnmarshalJSON(data) }))
	if err := json.Unmarshal(body, &library, json.RejectUnknownMembers(true), byValue); err != nil || !bytes.Equal(Encode(strict), Encode(library)) {
		t.Fatalf("got %s, and the library %s, %v", Encode(strict), Encode(library), err)
	}
}

func checkQuery(t *testing.T, text string) {
	t.Helper()
	query, _ := url.ParseQuery(text)
	var in StatusInput
	if DecodeQuery(query, &in) != nil || in.faults.Err() != nil {
		return
	}
	if want := query.Get("cursor"); utf8.ValidString(want) && in.Cursor != want {
		t.Fatalf("the cursor is %q, want %q", in.Cursor, want)
	}
	var again StatusInput
	if err := Decode(Encode(in), &again); err != nil || !bytes.Equal(Encode(again), Encode(in)) {
		t.Fatalf("%s comes back as %s, %v", Encode(in), Encode(again), err)
	}
}

func checkDuration(t *testing.T, text string) {
	t.Helper()
	d, err := ParseDuration(text)
	if want, goErr := time.ParseDuration(text); err == nil && goErr == nil && (want-time.Duration(d)).Abs() > time.Millisecond {
		t.Fatalf("got %v, and Go %v", d, want)
	}
	if err != nil {
		return
	}
	if again, err := ParseDuration(d.String()); err != nil || again != d || d < Duration(time.Second) || d > Duration(100*365*day) {
		t.Fatalf("%v comes back as %v, %v", d, again, err)
	}
}

func checkExpiry(t *testing.T, text string) {
	t.Helper()
	e, err := ParseExpiry(text)
	if err != nil {
		return
	}
	if want, goErr := time.Parse(time.RFC3339, text); goErr == nil && !want.Truncate(time.Millisecond).Equal(e.At) {
		t.Fatalf("got %v, and Go %v", e.At, want)
	}
	var again Expiry
	if err := json.Unmarshal(Encode(e), &again); err != nil || again != e || e.IsZero() {
		t.Fatalf("%v comes back as %v, %v", e, again, err)
	}
}

func checkWholeNumber(t *testing.T, text string) {
	t.Helper()
	var n wholeNumber
	if json.Unmarshal([]byte(text), &n) != nil {
		return
	}
	var want float64
	if err := json.Unmarshal([]byte(text), &want); err != nil || float64(n) != want {
		t.Fatalf("got %d, and as a float %v, %v", n, want, err)
	}
}

func checkAddress(t *testing.T, text string) {
	t.Helper()
	name, address, ok := ParseAddress(text)
	if !ok {
		return
	}
	if _, again, _ := ParseAddress(address); again != address || strings.Count(address, "@") != 1 {
		t.Fatalf("%q comes back as %q", address, again)
	}
	header := (&mail.Address{Name: name, Address: address}).String()
	if parsed, err := mail.ParseAddress("<" + address + ">"); err != nil || parsed.Address != address || strings.ContainsAny(header, "\r\n") {
		t.Fatalf("the header %q is read as %v, %v", header, parsed, err)
	}
}

func checkPolicy(t *testing.T, text string) {
	t.Helper()
	p, err := ParsePolicy(text)
	if err != nil {
		return
	}
	var again Policy
	if err := json.Unmarshal(Encode(p), &again); err != nil || again != p || p.Needs(3) < 1 {
		t.Fatalf("%q comes back as %q, %v", p, again, err)
	}
}

// checkAddressList holds that splitting loses nothing but commas and spaces, and gives no empty entry.
func checkAddressList(t *testing.T, text string) {
	t.Helper()
	bare := func(s string) string { return strings.Join(strings.Fields(strings.ReplaceAll(s, ",", " ")), " ") }
	entries := SplitAddresses(text)
	if slices.Contains(entries, "") || bare(strings.Join(entries, ",")) != bare(text) {
		t.Fatalf("%q is split into %q", text, entries)
	}
}
