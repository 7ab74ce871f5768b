package typed_test

import (
	"errors"
	"testing"

	"golang.org/x/text/language"

	"sayso/render/typed"
)

// marksOf gives no marks for no language.
func marksOf(tag string) typed.Marks {
	if tag == "" {
		return typed.Marks{}
	}
	return typed.MarksOf(language.MustParse(tag))
}

func TestNumber(t *testing.T) {
	const ask, refuse = "ask", "refuse"
	for _, c := range []struct {
		language, typed string
		whole           bool
		want            string
	}{
		{"en", "1,234.50", false, "1234.50"},
		{"en", "1.234,50", false, "1234.50"},
		{"en", "1,234", false, "1234"},
		{"en", "1.234", false, "1.234"},
		{"en", "2,5", false, "2.5"},
		{"en", "0,125", false, "0.125"},
		{"en", ".5", false, "0.5"},
		{"en", "5.", false, "5"},
		{"en", "+007", false, "7"},
		{"en", "−0", false, "0"},
		{"en", "1e3", false, "1e3"},
		{"en", "12.00", true, "12"},
		{"en", "12.000", true, ask},
		{"en", "123456789012345678901234567890.5", false, "123456789012345678901234567890.5"},
		{"en-IN", "12,34,567.8", false, "1234567.8"},
		{"de", "1.234", false, "1234"},
		{"de", "1,234", false, "1.234"},
		{"de", "1.234.567", true, "1234567"},
		{"de", "2.5", false, "2.5"},
		{"de", "12,000", true, ask},
		{"de-CH", "1’234.5", false, "1234.5"},
		{"fr", "-1\u202f234,5", false, "-1234.5"},
		{"fr", "1.234", false, ask},
		{"fr", "1.234", true, "1234"},
		{"ja", "ー１，２３４．５", false, "-1234.5"},
		{"ar", "١٢٫٥", false, "12.5"},
		{"en", "\u202a1\ufe0f2\u00ad3\u2060.5\u202c", false, "123.5"},
		{"", "1,234", false, ask},
		{"", "12,000", true, "12000"},
		{"en", "", false, refuse},
		{"en", "-", false, refuse},
		{"en", "1,23,4", false, refuse},
		{"en", "1 2", false, refuse},
		{"en", "1.234.5", false, refuse},
		{"en", "1,234.567,8", false, refuse},
		{"en", "10²", false, refuse},
		{"en", "1½", false, refuse},
		{"en", "0x10", false, refuse},
		{"en", "NaN", false, refuse},
	} {
		got, err := typed.Number(c.typed, marksOf(c.language), c.whole)
		if errors.Is(err, typed.ErrAmbiguous) {
			got = ask
		} else if err != nil {
			got = refuse
		}
		if got != c.want {
			t.Errorf("%q in %q: got %s, want %s", c.typed, c.language, got, c.want)
		}
	}
}

func TestNumberReadsBackAsItWasWritten(t *testing.T) {
	for _, tag := range []string{"", "en", "de", "de-CH", "fr", "es", "es-MX", "pt-BR", "it", "ja", "zh", "ar", "fa", "hi"} {
		marks := marksOf(tag)
		for _, literal := range []string{"1234", "1.234", "-0.5", "1234567.125", "1.5e-7"} {
			if got, err := typed.Number(typed.ShowNumber(literal, marks), marks, false); got != literal {
				t.Errorf("%s in %q became %q (%v)", literal, tag, got, err)
			}
		}
	}
}
