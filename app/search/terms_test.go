package search

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func finds(search string, texts ...string) bool {
	f := folder{}
	return len(readTerms(f, search).notIn(f, texts...)) == 0
}

func TestWhatASearchFinds(t *testing.T) {
	for _, c := range []struct {
		text         string
		hits, misses []string
	}{
		{
			"Offsite dinner in Zürich",
			[]string{"zurich offsite", "ZÜRICH", "zu\u0308rich", "offs  din", "Zurich, dinner?", `"dinner in" zurich`, "“Dinner  in”", `zurich "offsite`, "zurich\u3000in", " "},
			[]string{"zurich lunch", `"zurich offsite"`, "„zurich offsite“", "«in dinner»", "offsitedinner", "?", `""`, "\u0301"},
		},
		{"Zu\u0308rich", []string{"zürich", "zurich"}, []string{"zorich"}},
		{"Große Straße", []string{"STRASSE grosse", "STRAẞE"}, []string{"strase"}},
		{"Strasse", []string{"straße"}, nil},
		{"İstanbul ve Diyarbakır", []string{"istanbul", "ISTANBUL", "ıstanbul", "DİYARBAKIR", "diyarbakir"}, nil},
		{"Łódź, Tromsø, Đà Nẵng, Œuvre", []string{"lodz tromso", `"da nang"`, "oeuvre"}, nil},
		{"ΟΔΌΣ Ёлка", []string{"οδος", "οδοσ", "елка"}, nil},
		{"ＡＢＣ－１２ ﬁle ﾊﾟｿｺﾝ", []string{"abc-12 file", "パソコン"}, []string{"ハソコン"}},
		{"東京での予算会議（Q3）", []string{"予算", "会議 東京", "会議\u3000東京", "Q3予算", "「予算会議」"}, []string{"京都", "「会議 予算」"}},
		{"山田 太郎", []string{"山田太郎", "太郎 山田", `"山田 太郎"`}, nil},
		{"がっこう", []string{"か\u3099っこう"}, []string{"か"}},
		{"한국 회의", []string{"회의", norm.NFD.String("한국"), "한국회의"}, []string{"하"}},
		{"مُحَمَّد שָׁלוֹם", []string{"محمد שלום"}, nil},
		{"किताब", []string{"किताब"}, []string{"कताब"}},
		{"Kim’s bud\u00adget\u00a0 plan", []string{"kim's budget", `"budget plan"`}, nil},
		{`{"ticket":"HR-212"}`, []string{`"ticket":"HR-212"`, "hr-212"}, []string{"hr-213"}},
		{`A 27" screen for C#?`, []string{`27" screen`, "c#", "?", `"`}, []string{"f#"}},
	} {
		for _, search := range c.hits {
			if !finds(search, c.text) {
				t.Errorf("%q misses %q", search, c.text)
			}
		}
		for _, search := range c.misses {
			if finds(search, c.text) {
				t.Errorf("%q finds %q", search, c.text)
			}
		}
	}
}

func TestWordsMayBeInDifferentFieldsButAPhraseIsInOne(t *testing.T) {
	if !finds("kim dinner", "Dinner", "Kim") || finds(`"dinner kim"`, "Dinner", "Kim") {
		t.Error("the fields are not kept apart")
	}
}

func TestAShortWordIsNotFoundInAnID(t *testing.T) {
	for query, notFound := range map[string]string{"Q3 abq3tax7": "[q3]", "tax": "[tax]", "req_abq3": "[]"} {
		if got := fmt.Sprint(readTerms(folder{}, query).notInID("req_abq3tax7cd")); got != notFound {
			t.Errorf("%s: got %s", query, got)
		}
	}
}

func FuzzATextFindsItself(f *testing.F) {
	for _, text := range []string{"Offsite in Zürich", `"a  b" c"`, "Q3予算 「会 議」", "ﾊﾟ İ ẞ ¨", "?!", "\u0301", strings.Repeat("a b1 c2 ", 40)} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		all := readTerms(folder{}, text)
		if len(all) > mostTerms || (len(all) == 0) != (strings.TrimSpace(text) == "") {
			t.Fatalf("%q has the terms %q", text, all)
		}
		visible := strings.TrimSpace(folder{}.fold(text)) != ""
		if utf8.ValidString(text) && visible && !finds(text, text) {
			t.Fatalf("%+q, as %+q, misses %+q", text, all, folder{}.fold(text))
		}
	})
}

func BenchmarkFold(b *testing.B) {
	for name, text := range map[string]string{"ASCII": "Offsite dinner in Lisbon, 14 May", "Accents": "Offsite dinner in Zürich, 14 May", "CJK": "東京での予算会議、五月十四日"} {
		b.Run(name, func(b *testing.B) {
			f := folder{}
			for b.Loop() {
				f.fold(text)
			}
		})
	}
}
