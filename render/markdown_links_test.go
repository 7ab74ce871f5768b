package render

import (
	"strings"
	"testing"
)

func TestABareLinkEndsWhereItsSentenceGoesOn(t *testing.T) {
	check := func(link, rest string) {
		t.Helper()
		var out strings.Builder
		if err := markdown("See "+link+rest).Render(t.Context(), &out); err != nil || !strings.Contains(out.String(), ">"+link+"</a>"+rest) {
			t.Errorf("%s before %q: got %s and %v", link, rest, &out, err)
		}
	}
	for _, link := range []string{"https://example.com", "https://example.com/a?b=c", "www.example.com/a", "https://example.com/wiki/東京", "jo@example.com"} {
		for _, rest := range []string{"，然后填写", "。", "。次へ", "）と", "」を", "、", "！", "？", "：", "；", "】", "》", "（注）", "\u3000次", "\u00a0!", "”.", "»", "’", "…", "—so", "، ثم", "।", ".", ", and"} {
			check(link, rest)
		}
	}
	check("https://example.com", "をご覧ください")
	for _, link := range []string{
		"https://example.com/wiki/ジョン・レノン", "https://example.com/wiki/1914–18", "https://example.com/wiki/L’Aquila", "https://example.com/a_(b)",
		"https://example.com:8443/a,b;c#d",
	} {
		check(link, "。")
	}
	for _, link := range []string{"https://bücher.example", "https://www.例え.example/"} {
		var out strings.Builder
		if err := markdown(link+"。").Render(t.Context(), &out); err != nil || !strings.Contains(out.String(), `href="`+link+`"`) {
			t.Errorf("%s: got %s and %v", link, &out, err)
		}
	}
}

func TestABareLinkNeedsNoSpaceBeforeItInASentenceThatHasNone(t *testing.T) {
	draw := func(source string) string {
		var out strings.Builder
		if err := markdown(source).Render(t.Context(), &out); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	const link = "https://example.com/a_(b)?c=d"
	for _, around := range [][2]string{{"请访问", "，然后填写"}, {"详见：", "。"}, {"（", "）"}, {"「", "」を"}, {"«", "»"}, {"(详见", ")."}} {
		got := draw(around[0] + link + around[1])
		if !strings.Contains(got, around[0]+`<a href="`+link+`"`) || !strings.Contains(got, ">"+link+"</a>"+around[1]) {
			t.Errorf("got %s", got)
		}
	}
	for source, links := range map[string]int{"`见" + link + "`": 0, "见https: 无": 0, "见xhttps://example.com": 0, "[见" + link + "](https://example.org)": 1} {
		if got := draw(source); strings.Count(got, "<a ") != links {
			t.Errorf("%s: got %s", source, got)
		}
	}
}
