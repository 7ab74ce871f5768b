package app_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
)

const dubious = `{"title":"qqcopy prize","requester":"qqcopy bank","description":"qqcopy **hurry**","retention":"1h","metadata":{"a":"qqrequest"},
	"prefill":{"pet":"qqperson prefill"},"audience":{"recipients":[{"name":"qqperson","email":"kim@example.com"},{"name":"qqperson too"}]},
	"schema":{"properties":{"pet":{"title":"qqcopy first pet","type":"string"}}}}`

func (s *site) reportAbuse(link, comment string) {
	s.t.Helper()
	s.post(link+"/report", url.Values{"reason": {"phishing"}, "comment": {comment}}).is(303)
}

func TestAReportKeepsWhatWasReportedUntilItsTime(t *testing.T) {
	s := start(t)
	c, admin := s.create(dubious), s.console()
	path, reports := "/requests/"+c.RequestID, "/reports?request="+c.RequestID
	s.reportAbuse(c.Links[0].URL, "qqwords of Kim")
	admin.get(path).says("Reason: phishing", "qqwords of Kim", "qqcopy first pet")

	s.update(c, `{"title":"qqrequest lunch","description":"qqrequest","schema":{"properties":{"pet":{"type":"string"}}}}`).is(200)
	s.answer(c.Links[1].URL, `{"data":{"pet":"qqperson answer"}}`).is(201)
	s.close(c, "?erase=true").is(200)
	s.forgets(ofPerson)
	s.forgets(ofRequest)
	admin.get("/reports").says("qqcopy prize Deleted", "qqwords of Kim")
	equal(t, admin.get(path).is(303).header.Get("Location"), "/admin"+reports)
	admin.get(reports).says("qqwords of Kim", "qqcopy prize", "Asked by qqcopy bank", "qqcopy hurry", "qqcopy first pet", "kept until 31 Mar 2027, 12:00 UTC")
	contains(t, s.shell().prints("reports", "show", c.RequestID), "qqcopy first pet")

	s.clock.Advance(30*day - time.Second)
	s.shell().prints("purge", "--trust-clock")
	equal(t, s.lacksMarker("qqcopy") || s.lacksMarker("qqwords"), false)
	s.clock.Advance(time.Second)
	s.forgets("qqcopy")
	s.forgets("qqwords")
	s.console().get(reports).says("Reason: phishing", "No copy of the request is kept")
}

func TestAReportIsKeptAsLongAsItsRequestAndCanBeErasedSooner(t *testing.T) {
	s := start(t, "SAYSO_RETENTION_DEFAULT=1h")
	c := s.create(dubious)
	s.reportAbuse(c.Links[0].URL, "qqwords")
	s.update(c, `{"title":"Lunch"}`).is(200)
	s.reportAbuse(c.Links[1].URL, "qqwords again")
	s.clock.Advance(2 * time.Hour)
	s.purge()
	page := s.console().get("/reports?request="+c.RequestID).says("qqcopy prize", "qqwords again", "for as long as the request is")
	equal(t, strings.Count(page.body, "What they reported"), 2)

	s.close(c, "").is(200)
	contains(t, s.shell().prints("reports", "erase", c.RequestID, "--yes"), "Reports emptied: 2.")
	s.forgets("qqwords")
	lacks(t, s.shell().prints("reports", "show", c.RequestID), "qqcopy")
	contains(t, s.auditTrail(), "reports erase")
	contains(t, s.shell().complains("reports", "erase", "req_none", "--yes"), "no reports")
}

func TestAReportsCopyIsBounded(t *testing.T) {
	s := start(t)
	var fields []string
	for i := range 150 {
		fields = append(fields, fmt.Sprintf(`"f%d":{"type":"string","description":%q}`, i, strings.Repeat("é", 500)))
	}
	c := s.create(`{"title":"a","approval":{"reason":"Pay now","details":{"log":"` + strings.Repeat("é", 20_000) + `"}},"schema":{"properties":{` + strings.Join(fields, ",") + `}}}`)
	s.reportAbuse(c.Links[0].URL, "")
	if size := len(wire.Encode(must(s.Operator.ReportsOf(t.Context(), operator, c.RequestID, wire.PageInput{}))(t))); size > 100_000 {
		t.Errorf("the copy has %d bytes", size)
	}
	s.console().get("/reports?request="+c.RequestID).says("Pay now", "éééé", "too long to be shown whole")
}

func TestAMemberReadsOnlyTheirKeysReportsAndOnlyForMembers(t *testing.T) {
	settings := filepath.Join(t.TempDir(), "config.yaml")
	must(0, os.WriteFile(settings, []byte(`admin: {roles: [{role: member, who: [kim@example.com], keys: [bot, idle]}]}`), 0o600))(t)
	s, server := startWithMail(t, "SAYSO_CONFIG="+settings)
	ours, theirs := s.create(`{"title":"a"}`), s.as(s.newKey("other", wire.KeyInput{})).create(`{"title":"qqtheirs"}`)
	s.reportAbuse(theirs.Links[0].URL, "qqtheirs")
	s.reportAbuse(ours.Links[0].URL, "About ours")
	s.askForLink(kim)
	member, admin := s.spend(s.mailedLink(server, 1)), s.console()

	list := member.get("/reports").says("About ours", "Unread")
	lacks(t, list.body, "qqtheirs")
	member.get("").says("1 Unread reports")
	for range 2 {
		lacks(t, member.follow(member.post("/reports/read", list.page().Press("Mark as read"))).body, "Unread")
	}
	equal(t, strings.Count(s.auditTrail(), "reports read"), 1)
	s.newKey("idle", wire.KeyInput{})
	member.get("").says("0 Unread reports")
	admin.get("").says("2 Unread reports")

	admin.post("/requests/"+theirs.RequestID+"/delete", nil).is(303)
	member.get("/reports?request=" + theirs.RequestID).is(404)
	member.get("/requests/" + theirs.RequestID).is(404)
	member.post("/requests/"+theirs.RequestID+"/delete", nil).is(404)
}
