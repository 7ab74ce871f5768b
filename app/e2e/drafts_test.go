package e2e

import (
	"fmt"
	"net/http"
	"testing"
)

const restored = "Your unsent answers were kept on this device."

var everyShape = `{"type":"object","allOf":[` + guestList + `,` + deliveryUnion + `],"properties":{"ticket":{"type":"string","format":"binary"}}}`

func fillEveryShape(p *tab) {
	p.t.Helper()
	p.attach("Ticket", "ticket.pdf", []byte("%PDF"))
	p.fill("Guest 1 > Name", "Ada")
	p.tap("Add another")
	p.fill("Guest 2 > Name", "Ben")
	p.tap("I will collect it")
	p.fill("Locker", "12")
}

func TestADraftSurvivesAReloadUntilItIsSent(t *testing.T) {
	t.Parallel()
	r := serve(t).create(`{"title":"Trip","audience":{"kind":"open"},"schema":` + everyShape + `}`)
	p := open(t, r.Link)
	p.miss(restored)
	fillEveryShape(p)

	for range 2 {
		p.reload()
		p.see(restored, "ticket.pdf")
		p.wantValue("Guest 2 > Name", "Ben")
		p.wantValue("Locker", "12")
	}
	p.send()
	response := r.response()
	wantJSON(t, response.Data, fmt.Sprintf(
		`{"ticket":%q,"guests":[{"name":"Ada"},{"name":"Ben"}],"delivery":{"kind":"collect","locker":12}}`, response.Files[0].FileID))

	want(p, 0, "localStorage.length")
	p.visit(r.Link) // the next person at the same device
	p.wantValue("Guest 1 > Name", "")
}

func TestStartingAgainClearsTheDraft(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).create(`{"title":"Trip","prefill":{"guests":[{"name":"You"}]},"schema":`+everyShape+`}`).Link)
	fillEveryShape(p)
	p.reload()

	p.tap("Start again")

	p.wantValue("Guest 1 > Name", "You")
	p.wantValue("I will collect it", "false")
	for _, gone := range []string{restored, "Guest 2", "Locker", "ticket.pdf"} {
		p.miss(gone)
	}
	want(p, 0, "localStorage.length")
}

func TestADraftIsClearedAtExpiry(t *testing.T) {
	t.Parallel()
	s := serve(t)
	brief, other := s.ask(contact), s.ask(contact)
	p := open(t, other.Link)
	s.call(http.MethodPatch, brief.path(), `{"expiresIn":"4s"}`)
	p.visit(brief.Link)
	want(p, 1, `(person.control("Name").dispatchEvent(new Event("input", {bubbles: true})), localStorage.length)`)

	brief.awaitEnd()
	p.visit(other.Link)

	want(p, 0, "localStorage.length")
}

func TestADraftOutlivesAnUpdate(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(contact)
	p := open(t, r.Link)
	p.fill("Name", "Jordan")
	r.server.call(http.MethodPatch, r.path(), `{"schema":{"type":"object","properties":{"team":{"type":"string"},"name":{"type":"string"}}}}`)

	p.reload()

	p.see(restored, "This request was changed")
	p.send()
	r.wantAnswer(`{"name":"Jordan"}`)
}

func TestWhatAnUpdateHasNoPlaceForCanBeCopied(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(`{"properties":{"city":{"type":"string"},"story":{"type":"string"}}}`)
	p := open(t, r.Link)
	p.fill("City", "Leeds")
	p.fill("Story", "Once upon a time")
	r.server.call(http.MethodPatch, r.path(), `{"schema":{"properties":{"city":{"enum":["Hull","Leeds"]}}}}`)

	for range 2 {
		p.reload()
		p.see("Not part of your answer", "Once upon a time")
		p.wantValue("Leeds", "true")
		p.miss("What you typed is kept")
	}
	p.photograph("updated-aside")
	p.wantNoViolations()
	p.send()
	r.wantAnswer(`{"city":"Leeds"}`)
}

func TestARefusedDeclineLeavesTheDraft(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).ask(contact).Link)
	p.fill("Name", "Jordan")
	p.tap("I cannot answer this")
	p.fill("Say why", "Use 4111 1111 1111 1111")
	p.tap("Decline to answer")
	p.see("looks like a card number")

	p.fill("Say why", "No")
	p.reload()

	p.wantValue("Name", "Jordan")
	p.wantValue("Say why", "No")
}

func TestStartingAgainCanBeUndoneAfterAReload(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).ask(everyShape).Link)
	fillEveryShape(p)
	p.reload()
	p.tap("Start again")
	p.see("The form has been cleared")
	p.photograph("cleared")

	p.reload()
	p.tap("Switch to them")

	p.see("ticket.pdf")
	p.wantValue("Guest 2 > Name", "Ben")
}

func TestADeviceThatHasNoRoomSaysSoAndClaimsNothing(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).ask(contact).Link)
	p.fill("Name", "Jordan")
	p.settle()
	want(p, true, `{
		for (let size = 1 << 22, i = 0; size >= 1; i++) {
			try { localStorage.setItem(i, "x".repeat(size)); } catch { size >>= 1; }
		}
		return true;
	}`)

	p.fill("Email", "jordan.lee.of.the.travel.desk@example.com")

	p.see("This browser cannot keep your answers")
	p.reload()
	p.wantValue("Email", read[string](p, `document.querySelector("#restored").hidden ? "" : "jordan.lee.of.the.travel.desk@example.com"`))
}
