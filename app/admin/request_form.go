package admin

import (
	"strconv"
	"time"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/render/dashboard"
)

// instant returns a time that a form carries, or the zero time.
func (v *visit) instant(name string) time.Time {
	millis, err := strconv.ParseInt(v.input(name), 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}

// seen returns how the request stood when the posted form was drawn.
func (v *visit) seen() ask.Seen {
	revision, _ := strconv.Atoi(v.input("revision"))
	return ask.Seen{Revision: revision, ExpiresAt: v.instant("expires"), Holder: v.input("holder")}
}

// refuse answers a form that an operation has turned down with the request as it is now, why, and what was entered.
func (v *visit) refuse(refusal error, entered dashboard.Entered) error {
	e := fault.From(refusal)
	if e.Code != fault.Conflict && e.Code != fault.InvalidRequest && e.Code != fault.Forbidden {
		return refusal
	}
	page, err := v.requestPage()
	if err != nil {
		return err
	}
	page.Refusal, page.Entered = v.inZone(e.Detail, page.Times.Zone), entered
	if page.Ended && e.Code == fault.Conflict { // the rules word this for agents
		page.Refusal = "The request has ended, so nothing was done."
	}
	return v.respond(e.Code.Status(), dashboard.OneRequest(page))
}
