package e2e

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"os"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

var writePicture = flag.Bool("picture", false, "write docs/images/form.png")

// The README's picture shows a form, and the answer that it really gave.
func TestTheReadmesPicture(t *testing.T) {
	t.Parallel()
	r := serve(t).create(testdata("picture.json"))
	p := device{Density: 1.5}.open(t, r.Link)
	p.tap("Yes")
	p.tap("18:30")
	p.tap("Vegan")
	p.tap("No nuts")
	want(p, true, `person.control("Send").getBoundingClientRect().bottom + scrollY < innerHeight`) // it fits the picture
	want(p, 0, `(scrollTo(0, 0), scrollY)`)
	p.do(chromedp.MouseEvent(chromedp.MouseMoved, 0, 0))
	screen := command(p, page.CaptureScreenshot, page.CaptureScreenshotParams{}).Data
	p.send()

	const answer = `{"coming":true,"times":["2027-03-04T18:30:00Z"],"diet":["Vegan","No nuts"]}`
	if r.wantAnswer(answer); !*writePicture {
		return
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, r.response().Data, "", "  "); err != nil {
		t.Fatal(err)
	}
	frame := fmt.Sprintf(testdata("picture.html"), base64.StdEncoding.EncodeToString(screen), html.EscapeString(indented.String()))
	p.do(chromedp.EmulateViewport(800, 720, chromedp.EmulateScale(1.5)),
		chromedp.Navigate("data:text/html;base64,"+base64.StdEncoding.EncodeToString([]byte(frame))))
	picture := command(p, page.CaptureScreenshot, page.CaptureScreenshotParams{}).Data
	if err := os.WriteFile(projectRoot+"/docs/images/form.png", picture, 0o600); err != nil {
		t.Fatal(err)
	}
}
