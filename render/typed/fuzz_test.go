package typed

import (
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

// FuzzNumber holds that what is typed gives a JSON number with no digit lost or made up, and
// that a number is read back as CLDR writes it in the person's language.
func FuzzNumber(f *testing.F) {
	tags := strings.Fields("en de fr de-CH en-IN ja ar-EG es pt-BR fa")
	f.Add(uint8(0), "-1,234.50", false, int32(123456789))
	f.Add(uint8(1), "１ 234,5", true, int32(-5))
	f.Add(uint8(6), "1,5e-3", false, int32(100000))
	f.Fuzz(func(t *testing.T, which uint8, text string, whole bool, cents int32) {
		tag := tags[int(which)%len(tags)]
		marks := MarksOf(language.MustParse(tag))
		written := message.NewPrinter(language.MustParse(tag)).Sprint(number.Decimal(float64(cents) / 100))
		got, err := Number(written, marks, false)
		if value, ok := new(big.Rat).SetString(got); !errors.Is(err, ErrAmbiguous) && (!ok || value.Cmp(big.NewRat(int64(cents), 100)) != 0) {
			t.Fatalf("%s: %q is read as %q, %v", tag, written, got, err)
		}

		literal, err := Number(text, marks, whole)
		if err != nil {
			return
		}
		if !json.Valid([]byte(literal)) || strings.Trim(literal, "0123456789+-.eE") != "" {
			t.Fatalf("%s: %q is no JSON number", tag, literal)
		}
		if ascii := !strings.ContainsFunc(text, func(r rune) bool { return r > '~' }); ascii && significant(literal) != significant(text) {
			t.Fatalf("%s: %q has other digits", tag, literal)
		}
		if again, err := Number(ShowNumber(literal, marks), marks, whole); again != literal && !errors.Is(err, ErrAmbiguous) {
			t.Fatalf("%s: %q is shown as %q, which is read as %q, %v", tag, literal, ShowNumber(literal, marks), again, err)
		}
	})
}

func significant(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '1' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// FuzzAmount holds that taking the currency off an amount takes no digit with it.
func FuzzAmount(f *testing.F) {
	f.Add("-€1.234,50")
	f.Add("US$ 5 CAD")
	f.Fuzz(func(t *testing.T, text string) {
		for _, code := range []string{"EUR", "CAD", "XYZ"} {
			if number, foreign := Amount(text, code); foreign == "" && significant(Plain(number)) != significant(Plain(text)) {
				t.Fatalf("%q in %s is %q", text, code, number)
			}
		}
	})
}

// FuzzPhone holds that each spelling has the digits that were typed, and that the first is a phone number again.
func FuzzPhone(f *testing.F) {
	f.Add("+44\ufe0d (0)20 7946–0000 ext. 12")
	f.Add("０３ー１２３４ー５６７８")
	f.Fuzz(func(t *testing.T, text string) {
		spellings := Phone(text)
		for _, spelling := range spellings {
			if significant(spelling) != significant(Plain(text)) || Visible(spelling) != spelling {
				t.Fatalf("%q is spelt %q", text, spelling)
			}
		}
		if spellings != nil && !IsPhone(spellings[0]) {
			t.Fatalf("%q is spelt %q, which is no phone number", text, spellings[0])
		}
	})
}

// FuzzText holds that dropping marks drops nothing that can be seen, and that any text has a spelling as an address.
func FuzzText(f *testing.F) {
	f.Add("Ann <in\u200bfo@straße.example>")
	f.Add("می\u200cخواهم 👩\u200d💻 1\ufe0f\u20e3")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		if kept := WithoutStrayMarks(text); Visible(kept) != Visible(text) {
			t.Fatalf("%q became %q", text, kept)
		}
		if (Tidy(text) == "") != (Visible(text) == "") {
			t.Fatalf("%q is tidied to %q", text, Tidy(text))
		}
		if len(Email(text)) == 0 || len(URL(text)) == 0 || len(Host(text)) == 0 || ReadableEmail(text) == "" && text != "" {
			t.Fatalf("%q has no spelling", text)
		}
	})
}

// FuzzTime holds that what is read is read the same once it has been written.
func FuzzTime(f *testing.F) {
	zone := time.FixedZone("", 5*3600+1800)
	for _, seed := range []string{"2027-03-01 09:00", "2027-03-01T09:00:00.5Z", "1.3.2027", "9:30", "1.5 hours and 2 s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if moment, err := Moment(text, zone); err == nil {
			if again, err := Moment(MomentSpellings(moment)[0], time.UTC); err != nil || !again.Equal(moment) {
				t.Fatalf("%q is %v, and then %v", text, moment, again)
			}
		}
		if day, ok := Date(text); ok {
			if again, _ := Date(day.Format(time.DateOnly)); !again.Equal(day) {
				t.Fatalf("%q is %v, and then %v", text, day, again)
			}
		}
		today := time.Date(2027, 1, 15, 12, 0, 0, 0, zone)
		if _, shows := ShowClock(text, today); shows != (Clock(text, today) != nil) {
			t.Fatalf("%q is either shown or read, and not both", text)
		}
		if iso := Duration(text); iso != nil && !strings.HasPrefix(strings.ToLower(Plain(text)), "p") {
			if again := Duration(ShowDuration(iso[0])); again != nil && !slices.Equal(again, iso) {
				t.Fatalf("%q is %q, and then %q", text, iso, again)
			}
		}
	})
}
