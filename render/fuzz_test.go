package render

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// FuzzMarkdown holds that an agent's text gives only harmless elements, attributes and links,
// closes what it opens, and stays within the limit.
func FuzzMarkdown(f *testing.F) {
	f.Add("# a\n[b](https://example.org \"t\") ![c](http://example.org/i) <mailto:a@example.org> www.example.org <b x=1> [d](javascript:1)")
	f.Add("|a|b|\n|:-|-:|\n|`c`|~~d~~ **e**|\n\n```go\nx\n```\n> 3. [r]\n\n[r]: https://example.org/&quot;\n---")
	f.Add("详见：https://example.org/a_(b)，和*（http://example.org）*")
	elements := strings.Fields("div p h2 a span em strong del code pre ul ol li blockquote table thead tbody tr th td br hr")
	attributes := strings.Fields("div.class div.tabindex a.href a.target a.rel span.class span.dir p.class code.class ol.start th.align td.align")
	f.Fuzz(func(t *testing.T, text string) {
		var page strings.Builder
		if err := markdown(text).Render(t.Context(), &page); err != nil || page.Len() > maxMarkdownHTML+15*len(text) {
			t.Fatalf("got %d bytes, %v", page.Len(), err)
		}
		var open []string
		for tokens := html.NewTokenizer(strings.NewReader(page.String())); tokens.Next() != html.ErrorToken; {
			switch token := tokens.Token(); {
			case token.Type == html.TextToken:
			case !slices.Contains(elements, token.Data) || token.Type == html.CommentToken:
				t.Fatalf("%s is let through in %s", token, &page)
			case token.Type == html.EndTagToken:
				if len(open) == 0 || open[len(open)-1] != token.Data {
					t.Fatalf("%s closes what it did not open in %s", token, &page)
				}
				open = open[:len(open)-1]
			default:
				for _, a := range token.Attr {
					if !slices.Contains(attributes, token.Data+"."+a.Key) || a.Key == "href" && !isWebOrMail(a.Val) {
						t.Fatalf("%s is let through", token)
					}
				}
				if token.Data != "br" && token.Data != "hr" {
					open = append(open, token.Data)
				}
			}
		}
		if len(open) > 0 {
			t.Fatalf("%v stay open in %s", open, &page)
		}
	})
}

func isWebOrMail(link string) bool {
	u, err := url.Parse(link)
	return err == nil && (u.Scheme == "mailto" || (u.Scheme == "http" || u.Scheme == "https") && u.Host != "")
}
