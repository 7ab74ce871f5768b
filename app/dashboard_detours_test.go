package app_test

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"sayso/app/wire"
)

func TestChartsHaveTheWordsThatPeopleSaw(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","audience":{"kind":"open"},"schema":{"properties":{"japan":{"type":"boolean"},"rate":{"type":"number","x-sayso":{"currency":"USD"}},
		"pay":{"title":"Pay","oneOf":[{"title":"By card","properties":{"kind":{"const":"c1"}},"required":["kind"]},{"title":"In cash","properties":{"kind":{"const":"c2"}},"required":["kind"]}]}},
		"if":{"properties":{"japan":{"const":false}}},
		"then":{"properties":{"sum":{"title":"Euros","type":"number","x-sayso":{"currency":"EUR"}},"meal":{"title":"Dinner","oneOf":[{"const":"m1","title":"Fish"},{"const":"m2"}]}}},
		"else":{"properties":{"sum":{"title":"Yen","type":"number","x-sayso":{"currency":"JPY"}},"meal":{"title":"Lunch","oneOf":[{"const":"m1","title":"Tofu"},{"const":"m2"}]}}}}}`)
	s.answer(c.URL, `{"data":{"japan":false,"rate":0.002,"pay":{"kind":"c2"},"sum":30,"meal":"m1"}}`).is(201)
	s.answer(c.URL, `{"data":{"japan":true,"rate":0.004,"pay":{"kind":"c2"},"sum":5000,"meal":"m1"}}`).is(201)
	admin := s.console()
	charts := admin.get("/requests/"+c.RequestID+"/charts").says("In cash 2 100% By card 0 0%", "Dinner / Lunch 2 answers Fish / Tofu 2 100%", "Mean 0.003 USD")
	lacks(t, charts.page().Text(), "Euros") // a mean of euros and yen is none
	admin.get("/requests/"+c.RequestID).says("Yen: 5000 JPY", "Lunch: Tofu", "0.004 USD In cash")
	contains(t, admin.post("/requests/"+c.RequestID+"/export", nil).body, `"Euros","Dinner"`)
}

func TestReassigningToSomeoneWhoIsAwayNamesTheirDeputyAndIsSafeToRepeat(t *testing.T) {
	s, server := withTeam(t)
	s.byMail(server, "max").goAway("dep", 1, 5)
	c, admin := s.askToApprove("A", "email", "", "kim"), s.console()
	path := "/requests/" + c.RequestID
	form := admin.get(path).page().Fill("Address of the new approver", atAcme("max")).Press("Reassign")
	for range 2 {
		admin.follow(admin.post(path+"/reassign", form)).says("The seat is reassigned.", "dep@acme.example")
	}
	s.shell().prints("requests", "reassign", c.RequestID, atAcme("dep"), atAcme("lee"))
	admin.post(path+"/reassign", form).is(409).says("That seat has changed hands")

	c = s.askToApprove("B", "email", "", "kim")
	for range 2 {
		contains(t, s.shell().prints("requests", "reassign", c.RequestID, atAcme("kim"), atAcme("max")), "dep@acme.example has the seat now")
	}
}

func TestAnActionOnARequestThatHasEndedSaysSoAndItsAddressLeadsBack(t *testing.T) {
	s, _ := startWithMail(t)
	c, admin := s.create(`{"title":"a","mode":"approval",`+toKim+`}`), s.console()
	path := "/requests/" + c.RequestID
	page := admin.get(path).page().Fill("Address of the new approver", "lee@example.com")
	s.close(c, "").is(200)
	for action, button := range map[string]string{"/extend": "Extend", "/remind": "Remind everyone", "/reassign": "Reassign"} {
		admin.post(path+action, page.Press(button)).is(409).says("The request has ended, so nothing was done.")
		equal(t, admin.get(path+action+"?from=q%3Da").is(303).header.Get("Location"), "/admin"+path+"?from=q%3Da")
	}
	admin.follow(admin.get(path + "/close")).says("The request had already ended.")
}

func TestTheAuditLogSaysHowFarARequestWasExtended(t *testing.T) {
	s := start(t)
	c, admin := s.create(`{"title":"a"}`), s.console()
	path := "/requests/" + c.RequestID
	admin.post(path+"/extend", admin.get(path).page().Press("Extend")).is(303)
	admin.get("/audit").says("expiry: 2027-03-08T12:00:00Z → 2027-03-15T12:00:00Z")
}

func TestAResponseLeadsBackToItsPageOfAnswers(t *testing.T) {
	s := start(t, "SAYSO_LIMITS_ENABLED=false")
	c, admin := s.create(`{"title":"a","audience":{"kind":"open"}}`), s.console()
	for range 21 {
		s.answer(c.URL, hello).is(201)
	}
	path := "/requests/" + c.RequestID
	contains(t, admin.get(path+"/responses/20").body, path+"?page=1#answers")
	contains(t, admin.get(path+"/responses/21").body, path+"?page=2#answers")
}

func TestRemindingOnALaterPageOfPeopleSaysWhoWasSkipped(t *testing.T) {
	s, server := startWithMail(t)
	people := strings.Repeat(`{"name":"Someone"},`, wire.MaxApprovers)
	c, admin := s.create(fmt.Sprintf(`{"title":"a","sendEmail":true,"audience":{"recipients":[%s{"email":%q}]}}`, people, kim)), s.console()
	s.eventually("the invitation", func() bool { return len(server.To(kim)) == 1 })
	path := "/requests/" + c.RequestID
	second := admin.get(path + regexp.MustCompile(`\?pending=[^"]+`).FindString(admin.get(path).body))
	admin.post(path+"/remind", second.page().Press("Remind "+kim)).says("Nobody was reminded.", "Not "+kim, "This page lists 1 of")
}

func TestMetadataIsSearchedAsItReads(t *testing.T) {
	s := start(t)
	s.create(`{"title":"a","metadata":{"user":"ACME\\nadia","place":"Bern\nWest"}}`)
	admin := s.console()
	for text, want := range map[string]string{`acme\nadia`: "a", `"bern west"`: "a", "nwest": ""} {
		equal(t, admin.get("/requests?q="+url.QueryEscape(text)).listed(), want)
	}
}
