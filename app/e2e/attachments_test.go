package e2e

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"testing"

	"sayso/app/wire"
)

// barChart returns a PNG that is wider than a phone, and transparent around its dark bars.
func barChart() []byte {
	chart := image.NewNRGBA(image.Rect(0, 0, 900, 400))
	for i, height := range []int{120, 260, 200, 340} {
		draw.Draw(chart, image.Rect(60+i*210, 380-height, 210+i*210, 380), image.NewUniform(color.Gray{Y: 40}), image.Point{}, draw.Src)
	}
	var content bytes.Buffer
	must(0, png.Encode(&content, chart))
	return content.Bytes()
}

func TestAttachmentsOnAPhone(t *testing.T) {
	t.Parallel()
	attachments := []wire.AttachmentInput{
		{Name: "Invoice 2027-0412 Hotel Adlon Kempinski Berlin.pdf", Text: "%PDF-1.4"},
		{Name: "spend.png", Base64: base64.StdEncoding.EncodeToString(barChart())},
		{Name: "budget.diff", Text: "--- a/budget.yaml\n+++ b/budget.yaml\n@@ -1,2 +1,2 @@\n team: sales\n-travel: 4000\n+travel: 5200\n"},
		{Name: "logo\u202egnp.svg", Text: `<svg xmlns="http://www.w3.org/2000/svg" onload="console.error('ran')"/>`},
		{Name: "nights.csv", Text: strings.Repeat("2027-04-12,Berlin,189.00\n", 62)},
		{Name: "audit.log", Text: strings.Repeat("ok\n", 5000)},
	}
	body := `{"title":"Pay the hotel?","approval":{"reason":"Three nights at the fair."},"attachments":` + string(wire.Encode(attachments)) + `}`
	s := serve(t)

	p := device{Width: 320}.open(t, s.create(body).Link)
	p.see("6 attachments", "logo⟨U+202E⟩gnp.svg", "console.error('ran')", "1 line added", "Download it to read it.")
	want(p, 900, `document.querySelector("#attachments img").naturalWidth`)
	p.wantToFit()
	p.wantLargeTargets()
	p.photograph("attachments-light")
	p.wantNoViolations() // it leaves the page dark
	p.photograph("attachments-dark")

	r := s.create(body)
	p = device{NoScript: true, Language: "de"}.open(t, r.Link)
	p.see("6 Anhänge", "2027-04-12,Berlin")
	want(p, 900, `document.querySelector("#attachments img").naturalWidth`)
	p.tap("Freigeben")
	p.tap("Senden")
	r.awaitEnd()
}
