package typed_test

import (
	"slices"
	"testing"

	"sayso/render/typed"
)

func TestInvisibleMarks(t *testing.T) {
	for _, mark := range []string{"\ufe0d", "\ufe0f", "\u200b", "\u200c", "\u200d", "\u200e", "\u202a", "\u2066", "\u2060", "\u00ad", "\ufeff", "\u034f", "\u3164", "\x7f"} {
		text := mark + " Aé" + mark + "1" + mark + "2" + mark
		if visible, kept := typed.Visible(text), typed.WithoutStrayMarks(text); visible != "Aé12" || kept != "Aé12" {
			t.Errorf("%+q became %+q and %+q", text, visible, kept)
		}
		if got := typed.Tidy(mark + " " + mark); got != "" {
			t.Errorf("%+q alone is not blank: %+q", mark, got)
		}
	}
	for _, text := range []string{"می\u200cخواهم", "क्\u200dष", "👩🏽\u200d💻", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "葛\U000e0100", "🏴\U000e0067\U000e0062\U000e007f"} {
		if kept, tidy := typed.WithoutStrayMarks(text), typed.Tidy(text); kept != text || tidy != text {
			t.Errorf("%+q became %+q and %+q", text, kept, tidy)
		}
	}
}

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		read  func(string) []string
		typed string
		want  []string
	}{
		{typed.Email, "info@straße.example", []string{"info@straße.example", "info@xn--strae-oqa.example"}},
		{typed.Email, "Info@STRAẞE.example", []string{"Info@STRAẞE.example", "Info@straße.example", "Info@xn--strae-oqa.example"}},
		{typed.Email, "a@βόλος.example", []string{"a@βόλος.example", "a@xn--nxasmm1c.example"}},
		{typed.Email, "Bo <bo@bü\u00adcher.example>", []string{"bo@bücher.example", "bo@xn--bcher-kva.example"}},
		{typed.Email, "MAILTO:ａ＠ｂ。ｊｐ", []string{"a@b.jp"}},
		{typed.Email, "ann", []string{"ann"}},
		{typed.Host, "Bücher.example", []string{"Bücher.example", "bücher.example", "xn--bcher-kva.example"}},
		{typed.URL, "exam\u200bple.com/a", []string{"https://example.com/a"}},
		{typed.URL, "https://example.com/\u2060a", []string{"https://example.com/a"}},
		{typed.Code, "ａb\u200b1", []string{"ａb1", "ab1", "AB1"}},
		{typed.Color, "F\u200b0A", []string{"#ff00aa", "#FF00AA"}},
		{typed.Color, "red", nil},
		{typed.Duration, "1\u200e.5 hours", []string{"PT1H30M"}},
		{typed.Duration, "1 week and 2 days", []string{"P9D"}},
		{typed.Duration, "soon", nil},
		{typed.Duration, "", nil},
		{typed.Phone, "+44\ufe0d7700900123", []string{"+447700900123"}},
		{typed.Phone, "+44 (0)20 7946‑0000", []string{"+44 (0)20 7946-0000", "+442079460000"}},
		{typed.Phone, "0044 20 7946 0000", []string{"0044 20 7946 0000", "00442079460000", "+442079460000"}},
		{typed.Phone, "(0)20 7946 0000 x 12", []string{"(0)20 7946 0000 x 12", "02079460000x12"}},
		{typed.Phone, "tel:０３ー１２３４ー５６７８", []string{"03-1234-5678", "0312345678"}},
		{typed.Phone, "call me maybe", nil},
	} {
		got := slices.Compact(c.read(c.typed))
		if len(got) < len(c.want) || !slices.Equal(got[:len(c.want)], c.want) || c.want == nil && got != nil {
			t.Errorf("%+q: got %q, want it to begin with %q", c.typed, got, c.want)
		}
	}
}

func TestReadableEmail(t *testing.T) {
	for address, want := range map[string]string{"a@xn--strae-oqa.example": "a@straße.example", "A@Example.com": "A@Example.com", "a@Bücher.example": "a@Bücher.example"} {
		if got := typed.ReadableEmail(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestIsPhone(t *testing.T) {
	for _, text := range []string{
		"+44 7700 900123", "07700900123", "(415) 555-0132", "415.555.0132", "+1 (415) 555–0132", "(+49) 30 / 123 456-78", "06 12 34 56 78",
		"+ 33 6\u00a012\u202f34 56 78", "+683 4002", "112", "011 44 20 7946 0000", "＋８１（３）１２３４－５６７８", "٠٥٠١٢٣٤٥٦٧", "\u202a+1 415 555 0132\u202c",
		"415-555-0132 x12", "415-555-0132, ext. 12", "+1-415-555-0132;ext=12", "415 555 0132 (Ext 12)", "415 555 0132#12", "11 3456-7890 ramal 12",
		"03-1234-5678 内線12", "010-12345678转801", "01 23 45 67 89 poste 12", "Tel. 030 123456", "1-800-FLOWERS",
	} {
		if !typed.IsPhone(text) {
			t.Errorf("%q is refused", text)
		}
	}
	for _, text := range []string{
		"", "call me maybe", "call 07700900123", "07700900123 after 5", "n/a", "+", "---", "()", "12", "+44", "+44 123", "+0 123 456 789", "000000", "ext. 123",
		"44+7700900123", "++447700900123", "1234567890123456789", "+1234567890123456", "07700900123 / 07700900124", "ann@example.com", "555-CALL-ME",
	} {
		if typed.IsPhone(text) {
			t.Errorf("%q is taken", text)
		}
	}
}

func TestAmount(t *testing.T) {
	for _, c := range []struct{ code, typed, number, foreign string }{
		{"EUR", "45.20", "45.20", ""},
		{"EUR", "€45.20", "45.20", ""},
		{"EUR", "1 234,5\u00a0€", "1 234,5", ""},
		{"EUR", "eur -5", "-5", ""},
		{"EUR", "-€.5", "-.5", ""},
		{"EUR", "5 Euro", "5", ""},
		{"EUR", "1e3", "1e3", ""},
		{"USD", "US$5", "5", ""},
		{"CAD", "$5 CAD", "5", ""},
		{"CAD", "C$5", "5", ""},
		{"BRL", "R$ 5,50", "5,50", ""},
		{"JPY", "￥５００", "500", ""},
		{"JPY", "500円", "500", ""},
		{"CNY", "¥500", "500", ""},
		{"CHF", "Fr. 5.50", "5.50", ""},
		{"SEK", "5 kr", "5", ""},
		{"BTC", "5 btc", "5", ""},
		{"EUR", "£45.20", "", "£"},
		{"EUR", "45.20 gbp", "", "gbp"},
		{"EUR", "€45 USD", "", "USD"},
		{"EUR", "-$5", "", "$"},
		{"EUR", "5 zł", "", "zł"},
		{"USD", "$5 CAD", "", "CAD"},
		{"USD", "R$5", "", "R$"},
		{"USD", "A$5", "", "A$"},
		{"USD", "50¢", "", "¢"},
		{"JPY", "500元", "", "元"},
		{"EUR", "45€20", "45€20", ""}, // no number, rather than 4520
		{"EUR", "5k", "5k", ""},
	} {
		if number, foreign := typed.Amount(c.typed, c.code); number != c.number || foreign != c.foreign {
			t.Errorf("%q in %s: got %q and %q, want %q and %q", c.typed, c.code, number, foreign, c.number, c.foreign)
		}
	}
}
