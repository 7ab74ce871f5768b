package render

import (
	"fmt"
	"html"
	"io"
	"net/url"
	"strings"
	"sync"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	mdhtml "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"
	"golang.org/x/net/idna"
)

// markdownParser is CommonMark with tables and bare links. It has no parsers
// for HTML, which therefore stays text.
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 1), util.Prioritized(parser.NewThematicBreakParser(), 2),
			util.Prioritized(parser.NewListParser(), 3), util.Prioritized(parser.NewListItemParser(), 4),
			util.Prioritized(parser.NewCodeBlockParser(), 5), util.Prioritized(parser.NewATXHeadingParser(), 6),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 7), util.Prioritized(parser.NewBlockquoteParser(), 8),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(parser.NewAutoLinkParser(), 3), util.Prioritized(parser.NewEmphasisParser(), 4),
			util.Prioritized[parser.InlineParser](unspacedLinks{}, 5),
		),
		parser.WithParagraphTransformers(util.Prioritized(parser.LinkReferenceParagraphTransformer, 1)),
		parser.WithExtensions(bareLinks(), extension.NewTableParser(), extension.NewStrikethroughParser()),
	)
})

var markdownRenderer = sync.OnceValue(func() mdhtml.Renderer {
	return mdhtml.New(
		mdhtml.WithHardWraps(),
		mdhtml.WithExtensions(
			extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.NewStrikethroughHTMLRenderer(),
		),
		mdhtml.WithNodeRenderers(map[ast.NodeKind]mdhtml.NodeRenderer{
			ast.KindLink: mdhtml.NodeRendererFunc(writeLink), ast.KindAutoLink: mdhtml.NodeRendererFunc(writeLink),
			ast.KindImage: mdhtml.NodeRendererFunc(writeLink), ast.KindHeading: mdhtml.NodeRendererFunc(writeHeading),
		}),
	)
})

// A short text can stand for a vast page: short rows are padded to a table's
// width, and every use of a link reference repeats its address.
const (
	maxTableCells   = 50_000
	maxMarkdownHTML = 500_000 // bytes
)

// markdown draws an agent's text. Past those limits it is shown as it was typed.
func markdown(text string) templ.Component {
	var out boundedBuffer
	source := []byte(text)
	if mostCells(text) > maxTableCells || markdownRenderer().Render(&out, source, markdownParser().Parse(source)) != nil {
		return templ.Raw(`<p class="given">` + html.EscapeString(text) + "</p>")
	}
	return templ.Raw(fitTables(string(out)))
}

// mostCells is how many cells the tables in a text can have at worst.
func mostCells(text string) (cells int) {
	columns := 0
	for line := range strings.Lines(text) {
		if strings.Trim(line, " \r\n") == "" { // it ends a table
			columns = 0
		}
		columns = max(columns, strings.Count(line, "|"))
		cells += columns
	}
	return cells
}

type boundedBuffer []byte

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if len(*b)+len(p) > maxMarkdownHTML {
		return 0, io.ErrShortWrite
	}
	*b = append(*b, p...)
	return len(p), nil
}

// writeLink allows http, https and mailto, and shows where a link leads. An
// image, which would tell its host who opened the page, leaves only its words.
func writeLink(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	var destination, label string
	switch link := n.(type) {
	case *ast.Link:
		destination = link.Destination.Value(source)
	case *ast.AutoLink:
		destination, label = link.Destination.Value(source), link.Label.Value(source)
	}
	var out string
	switch leadsTo := leadsTo(destination); {
	case leadsTo == "" && entering:
		out = html.EscapeString(label)
	case leadsTo == "":
	case entering:
		out = fmt.Sprintf(`<a href="%s" target="_blank" rel="noopener noreferrer nofollow">%s`, html.EscapeString(destination), html.EscapeString(label))
	case label != "" && strings.Contains(label, leadsTo) && strings.Count(label, "@") == strings.Count(leadsTo, "@"):
		out = "</a>"
	default:
		out = fmt.Sprintf(`</a> <span class="leads-to" dir="ltr">(%s)</span>`, html.EscapeString(leadsTo))
	}
	_, err := io.WriteString(w, out)
	return ast.WalkContinue, err
}

// leadsTo returns a link's host or address, or "" if it is not allowed.
func leadsTo(destination string) string {
	u, err := url.Parse(destination)
	switch {
	case err != nil:
	case u.Scheme == "http", u.Scheme == "https":
		if ascii, err := idna.Lookup.ToASCII(u.Hostname()); err == nil { // look-alike letters show as xn--
			return ascii
		}
	case u.Scheme == "mailto":
		return u.Opaque
	}
	return ""
}

// writeHeading keeps an agent's headings below the page's own.
func writeHeading(w io.Writer, _ []byte, _ ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	tag := "</h2>\n"
	if entering {
		tag = "<h2>"
	}
	_, err := io.WriteString(w, tag)
	return ast.WalkContinue, err
}
