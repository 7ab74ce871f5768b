package render

import (
	"bytes"
	"context"
	"html"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"sayso/render/jsontree"
	"sayso/render/listing"
)

// Difference draws all lines of two texts, and shows which were removed and which added.
// Of the frame it needs only the Locale and the Assets.
func Difference(f Frame, before, after string) templ.Component {
	return ValueDifference(f, jsontree.NewString(before), jsontree.NewString(after))
}

// textView is a listing, and how it is to be drawn.
type textView struct {
	listing.Listing
	// Command is true where a single space can change what the text does, so that each is drawn.
	Command bool
	// MayRun is true of a patch whose key or file name does not say that it is one. A script can be dressed up as one.
	MayRun bool
	// JSON is true where the lines are those of a value's encoding, and not of a string.
	JSON bool
	// Dense is true where there was too much to lay out, so that each line is the JSON of a whole value.
	Dense bool
}

func (v textView) isDiff() bool { return len(v.Lines) > 0 && v.Lines[0].Kind != listing.Plain }

// gutter says what stands before each line: a sign, nothing, or a number of so many digits.
func (v textView) gutter() string {
	switch {
	case v.isDiff():
		return "sign"
	case len(v.Lines) <= 1:
		return "none"
	}
	return strconv.Itoa(len(strconv.Itoa(len(v.Lines))))
}

// notes says what the lines do not show by themselves.
func (v textView) notes(f Frame) []string {
	if v.Dense {
		return []string{f.T("text.dense")}
	}
	var notes []string
	removed, added := v.Count(listing.Removed), v.Count(listing.Added)
	if removed > 0 {
		notes = append(notes, f.T("text.removed.count", "Count", removed))
	}
	if added > 0 {
		notes = append(notes, f.T("text.added.count", "Count", added))
	}
	if len(v.Lines) == 0 {
		notes = append(notes, f.T("approval.empty"))
	} else if v.Count(listing.Kept) == len(v.Lines) {
		notes = append(notes, f.T("text.same"))
	}
	if v.AllCRLF {
		notes = append(notes, f.T("text.crlf"))
	}
	if v.JSON {
		notes = append(notes, f.T("text.json"))
	}
	if v.Overruns {
		notes = append(notes, f.T("text.overruns"))
	}
	if v.MayRun && removed > 0 {
		notes = append(notes, f.T("text.mayRun"))
	}
	return notes
}

// lines draws the content of a pre element, where a template would add white space of its own.
func (v textView) lines(f Frame) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, out io.Writer) error {
		w := lineWriter{Frame: f, command: v.Command}
		for _, line := range v.Lines {
			w.html.Reset()
			w.line(line)
			if _, err := out.Write(w.html.Bytes()); err != nil {
				return err
			}
		}
		return nil
	})
}

// lineWriter writes the HTML of a line.
type lineWriter struct {
	Frame
	command bool
	html    bytes.Buffer
}

func (w *lineWriter) write(pieces ...string) {
	for _, piece := range pieces {
		w.html.WriteString(piece)
	}
}

func (w *lineWriter) line(line listing.Line) {
	element := "span"
	switch line.Kind {
	case listing.Plain:
		w.write(`<span>`)
	case listing.Header:
		w.write(`<span class="header">`)
	case listing.Kept:
		w.write(`<span><b> </b>`)
	case listing.Removed:
		element = "del"
		w.write(`<del><b aria-hidden="true">-</b>`)
		w.spoken(w.T("text.removed"))
	case listing.Added:
		element = "ins"
		w.write(`<ins><b aria-hidden="true">+</b>`)
		w.spoken(w.T("text.added"))
	}
	done := 0
	for _, edit := range line.Edits {
		w.stretch(line.Text[done:edit.Start], false)
		w.write("<em>")
		w.edit(line.Text[edit.Start:edit.End], edit.End == len(line.Text))
		w.write("</em>")
		done = edit.End
	}
	w.stretch(line.Text[done:], true)
	if line.ShowEnd {
		w.lineBreak(line.End)
	}
	if line.End != "" {
		w.write("\n")
	}
	w.write("</", element, ">")
}

// edit writes a stretch that differs from the line's counterpart. If it is only white space, nothing else would tell.
func (w *lineWriter) edit(text string, endsLine bool) {
	w.stretch(text, endsLine || strings.Trim(text, " \t") == "")
}

// stretch writes part of a line. With nameEnd, the white space that it ends in is drawn and spoken.
func (w *lineWriter) stretch(text string, nameEnd bool) {
	body := text
	if nameEnd {
		body = strings.TrimRight(text, " \t")
	}
	w.characters(body, w.command)

	end := text[len(body):]
	w.characters(end, true)
	if spaces := strings.Count(end, " "); spaces > 0 {
		w.spoken(w.T("text.spaces", "Count", spaces))
	}
	if tabs := strings.Count(end, "\t"); tabs > 0 {
		w.spoken(w.T("text.tabs", "Count", tabs))
	}
}

// characters writes text with its tabs drawn and its unseen characters named.
func (w *lineWriter) characters(text string, drawSpaces bool) {
	drawn := "\t"
	if drawSpaces {
		drawn = "\t "
	}
	for text != "" {
		end := strings.IndexAny(text, drawn)
		if end < 0 {
			end = len(text)
		}
		markUnseen(text[:end], w.seen, func(name string) { w.write("<mark>", name, "</mark>") })
		text = text[end:]

		rest := strings.TrimLeft(text, " ")
		switch {
		case len(rest) < len(text):
			w.write(`<span class="spaces">`, text[:len(text)-len(rest)], `</span>`)
		case rest != "":
			w.write("<span class=\"tab\">\t</span>")
			rest = rest[1:]
		}
		text = rest
	}
}

// spaceLookalikes are the dots that could pass for a drawn space.
const spaceLookalikes = "·‧∙⋅⸱ꞏ"

// rightToLeftWord matches a run from the blocks that Unicode keeps for scripts such as Hebrew and Arabic.
var rightToLeftWord = regexp.MustCompile(`[\x{590}-\x{8FF}\x{FB1D}-\x{FDFF}\x{FE70}-\x{FEFE}\x{10800}-\x{10FFF}\x{1E800}-\x{1EFFF}]+`)

func (w *lineWriter) seen(text string) {
	if !w.command {
		w.write(html.EscapeString(text))
		return
	}
	// Each word is isolated, or a browser would reverse a command's arguments and a path's folders.
	for _, r := range rightToLeftWord.ReplaceAllString(html.EscapeString(text), "<bdi>$0</bdi>") {
		if strings.ContainsRune(spaceLookalikes, r) {
			w.write("<mark>", codePoint(r), "</mark>")
		} else {
			w.html.WriteRune(r)
		}
	}
}

func (w *lineWriter) lineBreak(end string) {
	if end == listing.CRLF {
		w.write(`<span class="break crlf"></span>`)
		w.spoken("CRLF")
		return
	}
	w.write(`<span class="break"></span>`)
	w.spoken(w.T("text.break"))
}

// spoken writes words for a screen reader alone.
func (w *lineWriter) spoken(words string) {
	w.write(`<span class="offstage"> `, html.EscapeString(words), ` </span>`)
}
