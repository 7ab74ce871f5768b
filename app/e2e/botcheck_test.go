package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
)

func TestTheBotCheckPassesUnnoticed(t *testing.T) {
	t.Parallel()
	s := serve(t, "SAYSO_LIMITS_UNSOLVED=1/1h")
	r := s.create(`{"title":"Your wish?","audience":{"kind":"open"}}`)
	answerByJSON(t, r.Link, hello) // the allowance is gone, so only a solution will do
	p := open(t, r.Link)
	p.fill("Your answer", "Peace")
	p.send()

	p.visit(s.create(`{"title":"Your wish?"}`).Link)
	if fetched := read[string](p, `performance.getEntriesByType("resource").map((r) => r.name).join()`); strings.Contains(fetched, "proof.js") {
		t.Errorf("a named link loaded the solver: %s", fetched)
	}
}

// TestHowLongTheBotCheckTakes reports the time for the most work that a
// challenge asks, on a processor slowed four times. Run it alone, with -v.
func TestHowLongTheBotCheckTakes(t *testing.T) {
	p := open(t, serve(t).create(`{"title":"a","audience":{"kind":"open"}}`).Link)
	command(p, emulation.SetCPUThrottlingRate, emulation.SetCPUThrottlingRateParams{Rate: 4})
	const hardest = 99_999
	got := read[[]float64](p, `(async () => {
		const bytes = new Uint8Array(36);
		new DataView(bytes.buffer).setUint32(32, $[0]);
		const hash = [...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))].map((b) => b.toString(16).padStart(2, "0")).join("");
		const { solve } = await import(document.querySelector("script").src.replace("form.js", "proof.js?cold"));
		const began = performance.now();
		const { counter } = await solve({ parameters: { salt: "0".repeat(32), nonce: "0".repeat(32), keyPrefix: hash.slice(0, 32) } });
		return [counter, performance.now() - began];
	})()`, hardest)
	if t.Logf("%.0f hashes took %.0f ms", got[0]+1, got[1]); got[0] != hardest {
		t.Errorf("it found %.0f", got[0])
	}
}
