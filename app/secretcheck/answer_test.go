package secretcheck_test

import (
	"strings"
	"testing"

	"sayso/app/secretcheck"
	"sayso/render/jsontree"
)

// fake makes a token of the right form that nobody could take for a real one.
func fake(prefix string, length int) string {
	return prefix + strings.Repeat("FAKE", length)[:length]
}

func pemHeader(blockType string) string { return "-----BEGIN " + blockType + "-----\nFAKE" }

// The card numbers are the issuers' published test numbers.
func TestInAnswerFindsSecrets(t *testing.T) {
	for want, texts := range map[string][]string{
		"a card number": {
			"4242424242424242", "5555 5555 5555 4444", "2223-0031-2200-3222", "3782 822463 10005", "6011111111111117",
			"3566002020360505", "3622 720627 1667", "6205500000000000004", "４２４２　４２４２　４２４２　４２４２",
			"Use 4242 4242 4242 4242 12/30 123, thanks.", "12/30 4242 4242 4242 4242", "カードは4242424242424242です",
			"order by card 4242424242424242", "data: 4242424242424242, as you asked",
		},
		"a private key": {pemHeader("PRIVATE KEY"), "Here:\n" + pemHeader("OPENSSH PRIVATE KEY"), pemHeader("CERTIFICATE") + pemHeader("PGP PRIVATE KEY BLOCK")},
		"an API key": {
			fake("ghp_", 36), fake("AKIA", 16), fake("sk-ant-", 40), "KEY=" + fake("sk_live_", 24), "It is " + fake("xoxb-", 40) + ".",
			fake("eyJ", 12) + fake(".eyJ", 12) + fake(".", 12),
		},
	} {
		for _, text := range texts {
			if got := describe(secretcheck.InAnswer(jsontree.NewString(text))); got != ": "+want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestInAnswerFindsATokenAtAnyOffset(t *testing.T) {
	for offset := range 45 {
		text := strings.Repeat("ab ", offset)[:offset] + " " + fake("AKIA", 16)
		if secretcheck.InAnswer(jsontree.NewString(text)) == nil {
			t.Errorf("nothing found in %q", text)
		}
	}
}

func TestInAnswerPassesLookalikes(t *testing.T) {
	for _, text := range []string{
		"4242424242424241", "1234567812345670", "+4242424242424242", "+49 30 1234 5678", "490154203237518", "356938035643809",
		"DE89 4242 4242 4242 4242 00", "DE894242424242424242", "9400 4242 4242 4242 4242 42", "4242 4242 4242 4242 4242",
		"42424242-4242-4242-8242-424242424242", "0.4242424242424242", "ORD-4242424242424242", "Tracking number: 4242424242424242",
		"https://example.com/posts/4242424242424242", "data:text/plain,4242424242424242",
		pemHeader("PUBLIC KEY"), "My PRIVATE KEY is lost", "sk-hynix-annual-report-and-outlook-for-2026", "ASIAPACIFICREGIONALOFFICE", fake("pk_live_", 24),
	} {
		if found := secretcheck.InAnswer(jsontree.NewString(text)); found != nil {
			t.Errorf("%q: found %v", text, found)
		}
	}
}

func TestInAnswerPointsAtValues(t *testing.T) {
	answer := parse(t, `{"a/b":[true,{"n":4242424242424242}],"e":4.242424242424242e15,"ratio":0.4242424242424242,
		"orderNumber":"4242424242424242","extra":{"4242424242424242":"mine"},"none":null}`)
	want := "/a~1b/1/n: a card number; /e: a card number; /extra: a card number"
	if got := describe(secretcheck.InAnswer(answer)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkInAnswer(b *testing.B) {
	megabyte := func(unit string) *jsontree.Value { return jsontree.NewString(strings.Repeat(unit, 1e6/len(unit))) }
	for _, bb := range []struct {
		name   string
		answer *jsontree.Value
	}{
		{"1KB", parse(b, `{"name":"Jordan Lee","phone":"+44 20 7946 0000","guests":4,"notes":"`+
			strings.Repeat("We arrive on 12 May at about 18:30 and would like a quiet table. ", 14)+`"}`)},
		{"1MB of digits", megabyte("4")},
		{"1MB of groups", megabyte("4242 ")},
		{"1MB of order numbers", megabyte("order 4242424242424242 ")},
		{"1MB of headers", megabyte("-BEGIN ")},
		{"1MB of prefixes", megabyte("sk-")},
	} {
		b.Run(bb.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if found := secretcheck.InAnswer(bb.answer); found != nil {
					b.Fatal(found)
				}
			}
		})
	}
}
