package e2e

import (
	"testing"
)

const offsite = `{"title":"Offsite dinner","description":"We book on **Friday**.","audience":{"kind":"open","maxSubmissions":20},
	"sections":[{"title":"Dinner","fields":["meal","slots"]},{"title":"Travel","description":"For the budget","fields":["budget","costs","car"]}],
	"schema":{"required":["meal"],"properties":{
	"meal":{"title":"Meal","description":"We order on Monday","oneOf":[{"const":"m1","title":"Fish"},{"const":"m2","title":"Risotto","description":"Vegetarian"}]},
	"slots":{"title":"When can you come?","type":"array","items":{"enum":["2027-03-01T23:30:00Z","2027-03-03T09:00:00Z"]},"x-sayso":{"widget":"slots"}},
	"budget":{"title":"Budget","type":"number","x-sayso":{"currency":"EUR"}},
	"costs":{"title":"Costs","type":"array","items":{"properties":{"what":{"title":"What","type":"string"},"sum":{"title":"Sum","type":"number","x-sayso":{"currency":"CHF"}}}}},
	"car":{"title":"By car?","type":"boolean"}},
	"if":{"properties":{"car":{"const":true}},"required":["car"]},"then":{"properties":{"plate":{"title":"Number plate","type":"string"}}}}}`

func (o office) answeredOffsite() request {
	r := o.create(offsite)
	r.answer(`{"data":{"meal":"m2","slots":["2027-03-01T23:30:00Z","2027-03-03T09:00:00Z"],"budget":12.5,"costs":[{"what":"Taxi","sum":30},{"what":"Train","sum":4.5}]}}`)
	r.answer(`{"data":{"meal":"m1","slots":["2027-03-01T23:30:00Z"],"budget":200,"car":true,"plate":"ZH 1234"}}`)
	return r
}

func TestARequestsTimesAreInTheAdminsZoneOrInOneThatTheyPick(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	page := o.URL + "/admin" + o.answeredOffsite().adminPath()

	p := o.signIn(device{Zone: "Asia/Tokyo"})
	p.visit(page)
	p.see("Times are in Asia/Tokyo", "Tuesday, 2 March 2027, 08:30", "JST")
	want(p, false, `document.querySelector("main").innerText.includes("UTC")`)

	p = o.signIn(device{Zone: "Asia/Tokyo", NoScript: true})
	p.visit(page)
	p.see("Monday, 1 March 2027, 23:30")
	p.tap("Times are in UTC")
	p.choose("Time zone", "America/New York")
	p.tap("Change")
	p.see("Times are in America/New York", "Monday, 1 March 2027, 18:30")
}

func TestAReportedRequestIsAccessibleBeforeAndAfterItsDeletion(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "SAYSO_LIMITS_ENABLED=false")
	r, p := o.answeredOffsite(), o.signIn(device{Zone: "Europe/Zurich"})
	r.report("Why does it want my number plate?")
	page := o.URL + "/admin" + r.adminPath()
	p.visit(page)
	p.see("Times are in Europe/Zurich", "Why does it want my number plate?", "only after certain answers")
	p.inspect("reported-request")
	p.visit(page + "/responses/1")
	p.tap("Times are in Europe/Zurich")
	p.inspect("reported-response")

	o.in.run("requests", "delete", r.ID, "--yes")
	p.visit(page)
	p.see("Reports about a deleted request", "Why does it want my number plate?", "Number plate", "Tuesday, 2 March 2027, 00:30")
	p.inspect("reported-deleted")
}
