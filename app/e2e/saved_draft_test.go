package e2e

import (
	"fmt"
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
