package e2e

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

const meeting = `{"type":"object","properties":{
	"start":{"type":"string","format":"date-time"},
	"calls":{"type":"array","items":{"enum":["2027-03-01T23:30:00Z"]},"x-sayso":{"widget":"slots"}}}}`

const zoneLabel = "Times are in the time zone"

func TestTimesAreInTheDevicesZone(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(meeting)
	p := device{Zone: "Asia/Tokyo"}.open(t, r.Link)

	p.wantValue(zoneLabel, "Asia/Tokyo")
	p.see("Tuesday, 2 March 2027")
	p.tap("08:30")
	p.key("Start", "07012027"+kb.Tab+"0900A")
	p.send()

	r.wantAnswer(`{"start":"2027-07-01T09:00:00+09:00","calls":["2027-03-01T23:30:00Z"]}`)
}

func TestTheRecipientsZoneComesFirstAndCanBeChanged(t *testing.T) {
	t.Parallel()
	r := serve(t).create(`{"title":"Meet","audience":{"recipients":[{"timeZone":"America/New_York"}]},"schema":` + meeting + `}`)
	p := device{Zone: "Asia/Tokyo"}.open(t, r.Link)
	p.see("18:30", "(America/New York)")

	p.choose(zoneLabel, "Europe/Berlin")
	p.see("00:30")
	p.key("Start", "07012027"+kb.Tab+"0900A")
	p.send()

	r.wantAnswer(`{"start":"2027-07-01T09:00:00+02:00"}`)
}

func TestTheDeadlineIsInTheDevicesZoneAndStaysPut(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(contact)
	p := device{Zone: "Asia/Kolkata"}.open(t, r.Link)
	p.see(r.status().ExpiresAt.In(must(time.LoadLocation("Asia/Kolkata"))).Format(":04") + " GMT+5:30")
	const deadline = `document.querySelector("time").textContent`
	before := read[string](p, deadline)

	p.fill("Seats", "0")
	p.tap("Name")
	p.wantError("Seats", "Enter a number from 1 to 50")

	want(p, before, deadline)
}
