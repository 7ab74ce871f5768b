package e2e

import (
	_ "embed"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"

	"sayso/render/jsontree"
)

//go:embed testdata/details.json
var sampleDetails string

func (s *server) askToApprove(details []byte) request {
	return s.create(fmt.Sprintf(`{"title":"Go ahead?","approval":{"details":%s}}`, details))
}

// wantDetailsInView holds that every piece of text in the details lies within the screen's width, and that nothing scrolls or is clipped.
func (p *tab) wantDetailsInView() {
	p.t.Helper()
	want(p, "", `[...document.querySelectorAll(".details :not(link, .offstage, .tab)")].filter((element) => {
		const box = element.getBoundingClientRect();
		const clipped = getComputedStyle(element).overflow !== "visible" || element.scrollWidth > element.clientWidth + 1;
		return !element.checkVisibility() || clipped || box.left < 0 || box.right > document.documentElement.clientWidth;
	}).map((element) => element.outerHTML).join("\n")`)
}

func TestDetailsCanBeJudgedOnAPhone(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, sample := range jsontree.Stored(sampleDetails).Members() {
		t.Run(sample.Key, func(t *testing.T) {
			p := device{Width: 360, Density: 2}.open(t, s.askToApprove(sample.Value.JSON()).Link)
			p.wantDetailsInView()
			p.miss("U+000")
			want(p, true, `[...document.querySelectorAll("pre")].every((pre) => getComputedStyle(pre).fontFamily.includes("monospace"))`)
			p.photograph("details-" + sample.Key + "-light")
			p.wantNoViolations() // it leaves the page dark
			p.photograph("details-" + sample.Key + "-dark")
			p.become(device{Width: 320})
			p.wantDetailsInView()
		})
	}
}

func TestEveryCellOfAFoldedTableIsUnderItsHeading(t *testing.T) {
	t.Parallel()
	link := serve(t).askToApprove(jsontree.Stored(sampleDetails).Get("claim").JSON()).Link
	p := device{Width: 360, NoScript: true}.open(t, link)
	const layouts = `new Set([...document.querySelector(".records").rows].map((row) =>
		[...row.cells].map((cell) => [cell.offsetLeft, cell.offsetWidth]).join())).size`
	want(p, 1, layouts)
	want(p, true, `[...document.querySelectorAll("td[data-figures] code")].every((figure) => figure.getClientRects().length === 1)`)
	want(p, 0.0, `(document.querySelector(".records").rows[4].scrollIntoView(), document.querySelector("thead").getBoundingClientRect().top)`)

	p.become(device{Width: 1360})
	want(p, 0, "(scrollTo(0, 0), scrollY)")
	want(p, 1, layouts)
	p.photograph("details-claim-desktop")
}

func TestACommandKeepsItsOrderInAnyScript(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).askToApprove([]byte(`{"path":"/א/ב/1","command":"mv ا ب 2","old_command":"cp א>ב","new_command":"cp א>ג 3"}`)).Link)
	want(p, "/א/ב/1 mvاب2 cpא>ב cpא>ג3", `[...document.querySelectorAll(".details pre > *")].map((line) => {
		const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
		const range = new Range();
		const placed = [];
		while (texts.nextNode()) {
			const node = texts.currentNode;
			for (let i = 0; i < node.length && !node.parentElement.closest("b, .offstage"); i++) {
				range.setStart(node, i);
				range.setEnd(node, i + 1);
				placed.push({ character: node.data[i].trim(), left: range.getBoundingClientRect().left });
			}
		}
		return placed.sort((a, b) => a.left - b.left).map((c) => c.character).join("");
	}).join(" ")`)
}

func TestDetailsKeepTheirLookThroughAnErrorAndInAnotherLanguage(t *testing.T) {
	t.Parallel()
	r := serve(t).askToApprove(jsontree.Stored(sampleDetails).Get("edit").JSON())
	p := device{Width: 360, Language: "de"}.open(t, r.Link)
	p.tap("Senden")
	want(p, "summary", "document.activeElement.id")
	p.see("1 Zeile entfernt · 2 Zeilen hinzugefügt")
	want(p, "break-spaces", `getComputedStyle(document.querySelector("ins")).whiteSpace`)
}

func TestAScreenReaderFindsATableAndADiff(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).askToApprove([]byte(`{"old":"a","new":"b","items":[{"sku":"x","count":1},{"sku":"y","count":2}]}`)).Link)
	var roles []string
	for _, node := range command(p, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{}).Nodes {
		if !node.Ignored && node.Name != nil {
			roles = append(roles, fmt.Sprintf("%s %s", node.Role.Value, node.Name.Value))
		}
	}
	for _, role := range []string{`"table" "2 items"`, `"columnheader" "sku"`, `"cell" "y"`, `"deletion"`, `"insertion"`, "Removed:", "Added:"} {
		wantIn(t, strings.Join(roles, "\n"), role)
	}
}

func TestTheDashboardShowsDetailsAsThePageDoes(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	r := o.askToApprove([]byte(sampleDetails))
	const drawn = `document.querySelector(".details > table").outerHTML`
	onThePage := read[string](open(t, r.Link), drawn)

	p := o.signIn(device{Width: 360})
	p.visit(o.URL + "/admin" + r.adminPath())
	want(p, onThePage, drawn)
	p.wantDetailsInView()
	p.inspect("details-dashboard")
}
