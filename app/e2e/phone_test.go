package e2e

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

func TestAWideTableScrollsAndBreaksNoFigure(t *testing.T) {
	t.Parallel()
	const table = `|Date|What|Net|Tax|Total|\n|-|-|-:|-:|-:|\n|2027-03-01|Three nights at the hotel by the station|1,250,000.00|237 500,00 €|$ 1,487,500.00|`
	p := device{Width: 320}.open(t, serve(t).create(`{"title":"Costs","description":"`+table+`"}`).Link)
	p.photograph("table")

	want(p, "1,true,1,1,1", `[...document.querySelectorAll("td")].map((cell) => {
		const text = document.createRange();
		text.selectNodeContents(cell);
		const lines = new Set([...text.getClientRects()].map((box) => box.top)).size;
		return /\d/.test(cell.textContent) ? lines : lines > 1;
	}).join()`)
	p.wantToFit()
	p.press(kb.Tab, kb.ArrowRight)
	want(p, true, `document.querySelector("table").parentElement.scrollLeft > 0`)
	p.wantNoViolations()
}

const pickers = `{"type":"object","properties":{
	"pace":{"type":"integer","minimum":0,"maximum":100,"x-sayso":{"widget":"slider"}},"shirt":{"type":"string","x-sayso":{"widget":"color"}}}}`

// touchThumb taps the middle of the slider with a finger. Unlike a mouse, that brings no click on the thumb.
func (p *tab) touchThumb() {
	p.t.Helper()
	p.settle()
	at := read[[2]float64](p, `{
		const box = document.querySelector("[type=range]").getBoundingClientRect();
		return [box.left + box.width / 2, box.top + box.height / 2];
	}`)
	command(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: at[0], Y: at[1]}}})
	command(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}})
}

func TestPickingWhatAnUnsetPickerShowsIsAnAnswer(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(pickers)
	p := open(t, r.Link)

	p.touchThumb()
	p.wantValue("Pace", "50")
	p.fill("Pace", "90")
	p.fill("Pace", "")
	p.touchThumb()
	p.wantValue("Pace", "50")
	want(p, true, `{ // the dialog is the system's, and tells only of a change
		const picker = document.querySelector("[type=color]");
		const changes = picker.value !== "#000000";
		picker.value = "#000000";
		return changes && picker.dispatchEvent(new Event("input", {bubbles: true}));
	}`)
	p.send()
	r.wantAnswer(`{"pace":50,"shirt":"#000000"}`)
}
