package render

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// The parts of a bare link. GitHub's rule runs on to the next ASCII space, which a Chinese or Japanese sentence
// does not have. This one also ends at any other space, and at punctuation from outside ASCII.
const (
	unspaced   = `\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}`
	separators = `\s\pZ\pP\p{Cf}<\\\x{FF00}-\x{FF65}` // the range is the full-width signs
	// A host ends where such a sentence goes on, as in https://example.comをご覧ください.
	linkHost = `[0-9A-Za-z](?:\.[` + unspaced + `]+\.|[-._:@%]|[^` + separators + unspaced + `])*`
	// Within a word, some punctuation is part of a page's name, as in /wiki/ジョン・レノン.
	linkPath = `(?:[/?#](?:[!-;=-\[\]-~]|[・·‐–’\x{200C}][\pL\pN]|[^` + separators + `])*)?`
)

// bareLinks finds the addresses that stand in a text without brackets.
func bareLinks() parser.Extension {
	return extension.NewLinkifyParser(
		extension.WithURLRegexp(regexp.MustCompile(`^https?://`+linkHost+linkPath)),
		extension.WithWWWRegexp(regexp.MustCompile(`^www\.`+linkHost+linkPath)),
	)
}

var (
	schemeAfterSentence = regexp.MustCompile(`[^\x00-\x7F](https?)$`)
	afterScheme         = regexp.MustCompile(`^://` + linkHost + linkPath)
)

// unspacedLinks finds an address that follows a Chinese or Japanese word or mark, as in 详见：https://example.com.
// GitHub's rule wants a space before it. The parser is called only at ASCII punctuation, so this starts at the colon.
type unspacedLinks struct{}

func (unspacedLinks) Trigger() []byte { return []byte{':'} }

func (unspacedLinks) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, colon := block.PeekLine()
	before, ok := parent.LastChild().(*ast.Text)
	if !ok || pc.IsInLinkLabel() || before.Value.IsOwned() || before.Value.Index().Stop != colon.Start {
		return nil
	}
	const lookBack = len("請https")
	from := before.Value.Index().Start
	scheme := schemeAfterSentence.FindSubmatch(block.Source()[max(from, colon.Start-lookBack):colon.Start])
	if scheme == nil {
		return nil
	}
	rest := withoutClosingMarks(afterScheme.Find(line))
	if len(rest) == 0 {
		return nil
	}
	start := colon.Start - len(scheme[1])
	before.Value = text.NewSingleLineValueFromIndex(text.NewIndex(from, start), block.Decoder())
	block.Advance(len(rest))
	address := text.NewSingleLineValueFromIndex(text.NewIndex(start, colon.Start+len(rest)), text.IdentityDecoder)
	return ast.NewAutoLink(address, address, ast.WithAutoLinkText(address))
}

// withoutClosingMarks takes off the ASCII punctuation that ends the sentence, or a bracket opened before the link.
func withoutClosingMarks(link []byte) []byte {
	unopened := bytes.Count(link, []byte(")")) - bytes.Count(link, []byte("("))
	for {
		link = bytes.TrimRight(link, `?!.,:;*_~'"`)
		if unopened <= 0 || !bytes.HasSuffix(link, []byte(")")) {
			return link
		}
		link = link[:len(link)-1]
		unopened--
	}
}
