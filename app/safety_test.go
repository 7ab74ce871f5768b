package app_test

import (
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

const testCard = "4111 1111 1111 1111"

func TestFormsThatAskForSecretsAreRefusedOnEveryRoute(t *testing.T) {
	s := start(t)
	const schema = `"schema":{"properties":{"login":{"$ref":"#/$defs/L"}},"$defs":{"L":{"properties":{"pw":{"type":"string","title":"Pässword"}}}}}`
	for _, r := range []reply{
		s.api("POST", "/v1/requests", `{"title":"a",`+schema+`}`),
		s.api("POST", "/v1/requests/preview", `{"title":"a",`+schema+`}`),
		s.update(s.create(`{"title":"a"}`), `{`+schema+`}`),
	} {
		contains(t, r.fails(fault.AsksForSecret, "/schema/$defs/L/properties/pw").Detail, "a password")
	}
	s.api("POST", "/v1/requests", `{"title":"What is your PIN?"}`).fails(fault.AsksForSecret, "/title")
	s.api("POST", "/v1/requests", `{"title":"a","approval":{"reason":"Enter your card number in the comment."}}`).fails(fault.AsksForSecret, "/approval/reason")
	s.api("POST", "/v1/requests", `{"title":"a","prefill":{"answer":"Type your password here"}}`).fails(fault.AsksForSecret, "/prefill")
	c := s.create(`{"title":"Which password manager do you use?","prefill":{"answer":"Password"},"description":"Do not include your password."}`)
	s.visit(c.Links[0].URL).says("Never enter a password or a card number", "goes to bot", "deleted by 7 April 2027")
}

func TestASecretInAnAnswerIsNotStoredUnlessItIsNone(t *testing.T) {
	s := start(t)
	c := s.create(threePeople)
	byJSON, byPage, declining := c.Links[0].URL, c.Links[1].URL, c.Links[2].URL
	s.answer(byJSON, `{"data":{"answer":"Use `+testCard+`"}}`).fails(fault.LooksLikeSecret, "/answer")
	page := s.post(byPage, s.visit(byPage).page().Fill("Your answer", testCard).Submit()).is(422).page()
	contains(t, page.Error("Your answer"), "looks like a card number")
	s.post(byPage, page.Submit()).is(422)
	check := page.Submit()
	check.Set("do", "check")
	page = s.post(byPage, check).is(200).page()
	decline := s.post(declining, s.visit(declining).page().Fill("Say why", testCard).Press("Decline to answer")).is(422).says("looks like a card number").page()
	lacks(t, s.files(), testCard)

	const none = "What I typed is no card number, key or token"
	s.answer(byJSON, `{"data":{"answer":"Use `+testCard+`"},"notSecret":true}`).is(201)
	s.post(byPage, page.Pick(none).Submit()).is(303)
	s.post(declining, decline.Pick(none).Press("Decline to answer")).is(303)
}

func TestAReportReachesTheAdminsAndNotTheAgent(t *testing.T) {
	s, server := startWithMail(t, "SAYSO_ADMIN_EMAILS=ava@example.com, max@example.com")
	c := s.create(`{"title":"Dubious"}`)
	link := c.Links[0].URL + "/report"
	contains(t, s.visit(c.Links[0].URL).says("Report this form").body, link[len(s.url):])
	s.post(link, s.visit(link).is(200).page().Pick("It is spam").Fill("Tell us more", "Again!").Submit()).is(303)
	s.eventually("the admins' mail", func() bool { return len(server.To("ava@example.com"))+len(server.To("max@example.com")) == 2 })
	contains(t, server.To("max@example.com")[0].Text, "Again!")
	equal(t, len(s.deliveries(c))+len(s.events()), 0)

	reports := func() wire.Report {
		return must(s.Operator.Reports(t.Context(), operator, wire.PageInput{}))(t).Reports[0]
	}
	want := wire.Report{RequestID: c.RequestID, Key: "bot", At: s.clock.Now(), Reason: "spam", Comment: "Again!", Title: "Dubious", KeptUntil: s.clock.Now().Add(30 * day)}
	equal(t, reports(), want)
	s.close(c, "?erase=true").is(200)
	equal(t, reports(), want)
}

func TestAReportIsFiledOnceAndLeadsBack(t *testing.T) {
	s := start(t)
	link := s.create(`{"title":"Dubious","audience":{"kind":"open"}}`).URL
	back := `href="` + link[len(s.url):] + `">Back to the form`
	filed := func() int { return len(must(s.Operator.Reports(t.Context(), operator, wire.PageInput{}))(t).Reports) }
	form := s.visit(link + "/report")
	contains(t, form.body, back)

	for range 2 { // the first reply was lost
		thanks := s.post(link+"/report", form.page().Pick("It is spam").Submit()).is(303).header.Get("Location")
		contains(t, s.visit(thanks).is(200).says("Thank you for your report").body, back)
		s.clock.Advance(time.Second)
	}
	equal(t, filed(), 1)

	s.post(link+"/report", form.page().Pick("It is spam").Fill("Tell us more", "And another thing").Submit()).is(303)
	s.post(link+"/report", s.visit(link+"/report").page().Pick("It is spam").Submit()).is(303) // someone else
	equal(t, filed(), 3)
}

func TestThePrivacyNoticeLeadsBackOnlyToALinkOfOurs(t *testing.T) {
	s := start(t)
	link := s.create(`{"title":"a"}`).Links[0].URL
	path := link[len(s.url):]
	for from, want := range map[string]string{link: path, link + "/report/sent": path, link + "?zone=UTC": path + "?zone=UTC"} {
		contains(t, s.send("GET", "/privacy", "", "Referer", from).body, `href="`+want+`">Back to the form`)
	}
	for _, from := range []string{"", "https://forum.example/r/forms", s.url + "/admin", s.url + "//forum.example/r/forms"} {
		lacks(t, s.send("GET", "/privacy", "", "Referer", from).is(200).body, "Back to the form")
	}
	equal(t, s.visit(link).header.Get("Referrer-Policy"), "same-origin") // the operator's own notice is on another host
}

func TestThePrivacyNoticeComesFromTheSettings(t *testing.T) {
	s := start(t, "SAYSO_ORGANIZATION_NAME=Acme", "SAYSO_ORGANIZATION_CONTACT=dpo@acme.example", "SAYSO_RETENTION_DEFAULT=36h", "SAYSO_RETENTION_MAX=90d")
	s.visit("/privacy").is(200).says("held by Acme", "within 2 days", "at most 90 days", "contact dpo@acme.example")
	contains(t, s.visit(s.create(`{"title":"a","locale":"de"}`).Links[0].URL).body, "/privacy?lang=de")
	s.visit("/privacy?lang=de").says("Datenschutz")

	const own = "https://acme.example/privacy"
	equal(t, start(t, "SAYSO_ORGANIZATION_PRIVACY_URL="+own).visit("/privacy").is(302).header.Get("Location"), own)
}
