package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"sayso/delivery/mail/mailtest"
)

func TestAFormIsSavedOnAPhoneAndFinishedOnALaptop(t *testing.T) {
	t.Parallel()
	smtp := mailtest.Start(t, mailtest.Options{})
	r := serve(t, smtp.Env()...).create(`{"title":"Trip","audience":{"recipients":[{"email":"kim@acme.example"}]},"schema":` + everyShape + `}`)
	phone := open(t, r.Link)
	fillEveryShape(phone)

	phone.tap("Save and finish later")

	phone.see("Saved, but not sent yet", "We emailed the link to kim@acme.example")
	draft := awaitMail(t, smtp, 1).Link()
	want(phone, draft, "location.href")
	want(phone, true, `document.querySelector("#saved-box svg").getBoundingClientRect().bottom < innerHeight`)
	open(t, r.Link).wantValue("Guest 1 > Name", "")

	laptop := device{Width: 1280}.open(t, draft)
	laptop.see("ticket.pdf")
	laptop.wantValue("Locker", "12")
	laptop.tap("Add another")
	laptop.fill("Guest 3 > Name", "Cy")
	laptop.tap("Save and finish later")
	laptop.wantValue("Guest 3 > Name", "Cy")
	laptop.miss("Other versions")
	laptop.send()
	response := r.response()
	wantJSON(t, response.Data, fmt.Sprintf(
		`{"ticket":%q,"guests":[{"name":"Ada"},{"name":"Ben"},{"name":"Cy"}],"delivery":{"kind":"collect","locker":12}}`, response.Files[0].FileID))

	phone.reload()
	phone.see("Thank you")
}

func TestSavingTypingOnAndSendingEndsInThanks(t *testing.T) {
	t.Parallel()
	r := serve(t).create(`{"title":"Where to?"}`)
	p := open(t, r.Link)
	p.fill("Your answer", "Lis")
	p.tap("Save and finish later")
	p.see("Saved, but not sent yet")

	p.visit(r.Link)
	p.miss(restored)
	p.photograph("saved-earlier")
	p.wantNoViolations()
	p.tap("Open the saved draft")
	p.wantValue("Your answer", "Lis")
	p.fill("Your answer", "Lisbon")
	p.send()

	p.reload()
	p.see("Thank you", "Lisbon")
	p.miss("not recorded")
	want(p, 0, "localStorage.length")
}

func TestTheNextPersonAtADeviceGetsNothingOfASavedDraft(t *testing.T) {
	t.Parallel()
	r := serve(t).create(toAnyone)
	p := open(t, r.Link)
	p.fill("Your answer", "Lisbon")
	p.tap("Save and finish later")
	p.see("Saved, but not sent yet")
	draft := read[string](p, "location.href")

	p.visit(r.Link)
	want(p, 0, "localStorage.length")
	p.fill("Your answer", "Porto")
	p.send()

	home := open(t, draft)
	home.wantValue("Your answer", "Lisbon")
	home.send()
	want(home, r.Link+"?sent", "location.href")
	home.reload()
	home.see("Thank you", "Lisbon")
}

func TestADecisionFromElsewhereLeavesTheDevicesDraft(t *testing.T) {
	t.Parallel()
	smtp := mailtest.Start(t, mailtest.Options{})
	r := serve(t, smtp.Env()...).create(`{"title":"Refund?","approval":{},"audience":{"recipients":[{"email":"kim@acme.example"}]}}`)
	p := open(t, r.Link)
	p.fill("Comment", "Only half")
	r.server.call(http.MethodPost, strings.TrimPrefix(r.Link, r.server.URL), `{"decision":"approved"}`)

	p.reload()
	p.see("Confirm your decision")
	p.tap("Start again")

	p.wantValue("Comment", "Only half")
}
