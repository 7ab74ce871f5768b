package render

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/a-h/templ"

	"sayso/render/jsontree"
	"sayso/render/listing"
)

// mostElements is room for a megabyte of ordinary code. A megabyte of line breaks or of list items
// would take several times as many, and a phone would never finish the page.
const mostElements = 150_000

var errTooManyElements = errors.New("too many elements")

// orDense draws what layOut returns, unless that takes over mostElements. It then draws the JSON of what
// was to be laid out, which is one value or the two sides of a difference.
func orDense(f Frame, layOut func() templ.Component, values ...*jsontree.Value) templ.Component {
	asJSON := templ.ComponentFunc(func(ctx context.Context, out io.Writer) error { return dense(f, values).Render(ctx, out) })
	if breaksAndMarks(values) > mostElements { // spares the memory that trying would take
		return styled(f, asJSON)
	}
	return styled(f, bounded(layOut(), asJSON))
}

// bounded draws c, or instead if c takes over mostElements.
func bounded(c, instead templ.Component) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, out io.Writer) error {
		var drawn elementBuffer
		err := c.Render(ctx, &drawn)
		if drawn.elements > mostElements {
			return instead.Render(ctx, out)
		}
		if err != nil {
			return err
		}
		_, err = drawn.html.WriteTo(out)
		return err
	})
}

func breaksAndMarks(values []*jsontree.Value) int {
	count := 0
	for _, text := range jsontree.NewArray(values...).Strings() {
		for _, r := range text {
			if r == '\n' || isUnseen(r) && r != '\r' {
				count++
			}
		}
	}
	return count
}

func dense(f Frame, values []*jsontree.Value) templ.Component {
	lines := []listing.Line{{Text: PlainJSON(values[0])}}
	if len(values) == 2 {
		lines[0].Kind, lines[0].End = listing.Removed, listing.LF
		lines = append(lines, listing.Line{Kind: listing.Added, Text: PlainJSON(values[1])})
	}
	return listed(f, textView{Listing: listing.Listing{Lines: lines}, Dense: true})
}

// elementBuffer takes HTML until it has over mostElements.
type elementBuffer struct {
	html     bytes.Buffer
	elements int
}

func (b *elementBuffer) Write(p []byte) (int, error) {
	b.elements += bytes.Count(p, []byte("</"))
	if b.elements > mostElements {
		return 0, errTooManyElements
	}
	return b.html.Write(p)
}
