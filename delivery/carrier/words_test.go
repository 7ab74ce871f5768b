package carrier_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"sayso/delivery"
	"sayso/delivery/carrier"
	"sayso/delivery/carrier/carriertest"
)

// live is what some app would act on.
var live = regexp.MustCompile(`(?i)@\w|<[!@#/a-z]|://|\b(https?|tel|mailto):\w|www\d*\.|\w\.[a-z]{2}|:[\w+-]{1,100}:|\d\.\d{1,3}\.\d{1,3}\.\d|=\?`)

func FuzzWordsStayText(f *testing.F) {
	for _, seed := range carriertest.Tricks() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fitted := carrier.Fit(delivery.Notice{Title: text}, func(delivery.Notice) bool { return true }).Title
		if live.MatchString(fitted) || !utf8.ValidString(fitted) || strings.ContainsFunc(fitted, unicode.IsControl) || strings.Contains(fitted, "\u202e") {
			t.Errorf("%q became %q", text, fitted)
		}
		if utf8.ValidString(text) && carriertest.Visible(carrier.Inert(text)) != carriertest.Visible(text) {
			t.Errorf("%q reads as %q", text, carrier.Inert(text))
		}
	})
}

func TestOrdinaryWordsAreLeftAlone(t *testing.T) {
	for _, text := range []string{"Pay 1.250,50 € by 14:30. Or: don't!", "Deploy v1.2 @ noon", "drop_table"} {
		if got := carrier.Inert(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestNoFieldBringsALinkOrAMention(t *testing.T) {
	each(t, func(t *testing.T, r rig) {
		for _, trick := range carriertest.Tricks() {
			n := carriertest.Saying(trick)
			r.Forget()
			sent := r.Send(t.Context(), n)
			m := r.only(t)
			if sent.Err != nil || !slices.Equal(m.Links, []string{n.Link.URL, n.OptOut.URL}) {
				t.Errorf("%q: got %+v, %+v", trick, sent, m)
			}
			if !strings.ContainsAny(trick, "\n\u202e") && !strings.Contains(m.Text, trick) {
				t.Errorf("%q reads as %q", trick, m.Text)
			}
		}
	})
}
