package render

import (
	"strings"
	"testing"
)

func TestMarkdown(t *testing.T) {
	link := func(to, words string) string {
		return `<a href="` + to + `" target="_blank" rel="noopener noreferrer nofollow">` + words + `</a>`
	}
	leadsTo := func(host string) string { return ` <span class="leads-to" dir="ltr">(` + host + `)</span>` }
	for _, test := range []struct{ name, text, want string }{
		{"emphasis", "**a** _b_ `<c>`", "<p><strong>a</strong> <em>b</em> <code>&lt;c&gt;</code></p>"},
		{"a block of HTML", "<script>alert(1)</script>", "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>"},
		{"HTML in a line", "a <img src=x> b", "<p>a &lt;img src=x&gt; b</p>"},
		{"an image", "![a cat](https://example.com/cat.png)", "<p>a cat</p>"},
		{"an image by reference", "![a cat][1]\n\n[1]: https://example.com/cat.png", "<p>a cat</p>"},
		{"a heading", "# Big", "<h2>Big</h2>"},
		{"a link says where it leads", "[your bank](https://example.com/a?b&c)", "<p>" + link("https://example.com/a?b&amp;c", "your bank") + leadsTo("example.com") + "</p>"},
		{"a bare link", "http://example.com/a", "<p>" + link("http://example.com/a", "http://example.com/a") + "</p>"},
		{"mail", "[write](mailto:jo@example.com)", "<p>" + link("mailto:jo@example.com", "write") + leadsTo("jo@example.com") + "</p>"},
		{"a host behind a user name", "<https://bank.example@other.example>", "<p>" + link("https://bank.example@other.example", "https://bank.example@other.example") + leadsTo("other.example") + "</p>"},
		{"look-alike letters", "[a](https://ex\u0430mple.com)", "<p>" + link("https://ex\u0430mple.com", "a") + leadsTo("xn--exmple-4nf.com") + "</p>"},
		{"a quote in a link", `[a](https://example.com/"x)`, "<p>" + link("https://example.com/&#34;x", "a") + leadsTo("example.com") + "</p>"},
		{"javascript", "[a](javascript:alert(1)) [b](JaVa&#115;cript:x)", "<p>a b</p>"},
		{"javascript in brackets", "<javascript:alert(1)>", "<p>javascript:alert(1)</p>"},
		{"other schemes", "[a](data:text/html,x) [b](file:///x) [c](tel:1)", "<p>a b c</p>"},
		{"no scheme", "[a](/admin) [b](//example.com) [c](https:x)", "<p>a b c</p>"},
	} {
		var out strings.Builder
		if err := markdown(test.text).Render(t.Context(), &out); err != nil || strings.TrimSpace(out.String()) != test.want {
			t.Errorf("%s: %v\n got %s\nwant %s", test.name, err, &out, test.want)
		}
	}
}

func TestMarkdownThatWouldBeVastIsShownAsTyped(t *testing.T) {
	table := func(columns, rows int) string {
		return "<b>\n\n" + strings.Repeat("|a", columns) + "\n" + strings.Repeat("|-", columns) + "\n" + strings.Repeat("a\n", rows)
	}
	for name, test := range map[string]struct{ text, want string }{
		"an ordinary table":    {table(10, 200), "<table>"},
		"a padded table":       {table(2000, 6000), `<p class="given">&lt;b&gt;`},
		"a repeated reference": {"<b>\n\n[a]: https://example.com/" + strings.Repeat("x", 8000) + "\n\n" + strings.Repeat("[a] ", 3000), `<p class="given">&lt;b&gt;`},
	} {
		var out strings.Builder
		if err := markdown(test.text).Render(t.Context(), &out); err != nil || !strings.Contains(out.String(), test.want) || out.Len() > 50_000 {
			t.Errorf("%s: got %d bytes and %v, want a small page with %s", name, out.Len(), err, test.want)
		}
	}
}

func TestATablesFiguresAreKeptTogether(t *testing.T) {
	figure := func(text string) string { return `<span class="figure">` + text + `</span>` }
	for cell, want := range map[string]string{
		"1,250.00":                 "1,250.00",
		"1 250,00 € for 3":         figure("1 250,00 €") + " for 3",
		"**$ 12**":                 "<strong>" + figure("$ 12") + "</strong>",
		"on 2027-03-01, at 9:30":   "on " + figure("2027-03-01") + ", at 9:30",
		"+44 7700 900123":          "+" + figure("44 7700 900123"),
		"[a](mailto:1-2@a.b) & <b": `<a href="mailto:1-2@a.b" target="_blank" rel="noopener noreferrer nofollow">a</a> <span class="leads-to" dir="ltr">(` + figure("1-2") + "@a.b)</span> &amp; &lt;b",
	} {
		var out strings.Builder
		err := markdown("1 000\n\n|a|\n|-|\n|"+cell+"|").Render(t.Context(), &out)
		if got := out.String(); err != nil || !strings.Contains(got, "<td>"+want+"</td>") || !strings.HasPrefix(got, "<p>1 000</p>\n"+`<div class="table" tabindex="0"><table>`) {
			t.Errorf("%s: %v\n got %s\nwant %s", cell, err, got, want)
		}
	}
}
