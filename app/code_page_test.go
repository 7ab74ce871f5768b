package app_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/render/pagetest"
)

// follow posts a page, which must redirect, and returns the page that follows.
func (s *site) follow(link string, form url.Values) reply {
	s.t.Helper()
	posted := s.post(link, form)
	if posted.status == 200 { // an open link's receipt has no address
		return posted
	}
	return s.visit(posted.is(303).header.Get("Location"))
}

const codeField = "The 8-digit code"

func TestTheCodeStepWithoutJavaScript(t *testing.T) {
	s, server, c, link := verified(t)
	decision := s.visit(link).page().Fill("Amount", "80").Fill("Comment", "Less").Pick("Approve").Submit()
	first, _ := s.mailedCode(server, approver, func() { equal(t, together(3, func(int) reply { return s.post(link, decision) })[303], 3) })

	step := s.visit(link).is(200).says("We have emailed a code to "+approver, "Your decision Approve", "Changed: Amount 120 → 80", "Less")
	contains(t, step.body, `autocomplete="one-time-code"`)
	again := s.follow(link, step.page().Press("Start again")).says("was not confirmed").page()
	equal(t, again.Value("Amount")+again.Value("Comment")+again.Value("Approve"), "80Less")
	s.follow(link, step.page().Fill(codeField, first).Submit()).says("decide again")

	s.mailedCode(server, approver, func() { s.post(link, again.Pick("Approve").Submit()).is(303) })
	s.follow(link, step.page().Fill(codeField, first).Submit()).says("That page was out of date")
	resend := s.visit(link).page().Press("Send a new code")
	code, _ := s.mailedCode(server, approver, func() { step = s.follow(link, resend).says("We have sent a new code") })
	s.follow(link, resend).says("We have sent a new code") // a double tap
	equal(t, len(server.To(approver)), 3)

	equal(t, s.follow(link, step.page().Submit()).page().Error(codeField), "Enter the 8 digits from the newest message")
	entered := step.page().Fill(codeField, " "+code[:4]+" "+code[4:]+" ").Submit()
	for range 2 {
		s.follow(link, entered).says("You approved", "Changed: Amount 120 → 80")
	}
	equal(t, string(s.status(c).Responses[0].Changes), `[{"pointer":"/amount","from":120,"to":80}]`)
}

func TestOneTypoCostsOneTry(t *testing.T) {
	s, _, _, link := verified(t)
	page := s.follow(link, s.visit(link).page().Fill("Comment", "Mine").Pick("Approve").Submit()).page()
	lacks(t, s.visit(link+"?code=wrong").body, "is wrong") // it has not happened
	for _, left := range []string{"4 tries left", "3 tries left", "2 tries left", "1 try left"} {
		typo := page.Fill(codeField, "1").Submit()
		s.post(link, typo).is(303)
		location := s.post(link, typo).is(303).header.Get("Location") // a double tap
		for range 4 {
			page = s.visit(location).is(200).page()
			contains(t, page.Error(codeField), "That code is wrong")
			contains(t, page.Error(codeField), left)
		}
	}
	s.follow(link, page.Fill(codeField, "1").Submit()).says("Too many wrong codes")
	s.clock.Advance(time.Hour)
	equal(t, s.visit(link).page().Value("Comment"), "Mine")
}

func TestEverythingThatWasEnteredComesBack(t *testing.T) {
	const fields = `"schema":{"properties":{"amount":{"type":"integer"},"memo":{"type":"string"},"note":{"type":"string"},"tier":{"type":"string","default":"basic"},
		"when":{"type":"string","format":"date-time"},"scan":{"type":"string","format":"binary"}}},"prefill":{"amount":120,"memo":"The agent's"}`
	ways := map[string]func(s *site, link string, step *pagetest.Page) reply{
		"starting again": func(s *site, link string, step *pagetest.Page) reply {
			return s.follow(link, step.Press("Start again"))
		},
		"a code that ran out": func(s *site, link string, step *pagetest.Page) reply {
			s.clock.Advance(11 * time.Minute)
			return s.follow(link, step.Fill(codeField, "1").Submit()).says("Your code has run out")
		},
		"reopening after two days and a restart": func(s *site, link string, _ *pagetest.Page) reply {
			s.clock.Advance(2 * day)
			must(s.Retention.Sweep(s.t.Context()))(s.t)
			s.stop()
			s.serve()
			return s.visit(link).says("Your code has run out")
		},
	}
	for name, comeBack := range ways {
		for _, choice := range []string{"Approve", "Decline"} {
			t.Run(name+" "+choice, func(t *testing.T) {
				s, server := startWithMail(t)
				c := s.create(`{"title":"a","approval":{},` + fields + `,` + approvers(1) + `}`)
				link := c.Links[0].URL
				page := s.visit(link + "?zone=Asia/Tokyo").page()
				scan := page.Name("Scan")
				typed := page.Fill("Amount", "80").Fill("Memo", "").Fill("Tier", "").Fill("Note", "Mine").Fill("When", "2027-03-05T09:00").Fill("Comment", "Less").Pick(choice).Submit()
				file := decode[wire.File](s.upload(link, "invoice.txt", []byte("80")).is(201))
				typed.Set(scan[:len(scan)-len("--file")], file.FileID)
				s.post(link, typed).is(303)

				back := comeBack(s, link, s.visit(link).page()).is(200).says("invoice.txt").page()
				equal(t, back.Value("Comment")+back.Value("Approve")+back.Value("Decline"), "Less")
				code, _ := s.mailedCode(server, approver, func() { back = s.follow(link, back.Pick("Approve").Submit()).page() })
				s.follow(link, back.Fill(codeField, code).Submit()).says("You approved", "invoice.txt", "09:00 (Asia/Tokyo)", "The agent's → (empty)")
				equal(t, string(s.status(c).Responses[0].Data), `{"amount":80,"note":"Mine","when":"2027-03-05T09:00:00+09:00","scan":"`+file.FileID+`"}`)
			})
		}
	}
}

func TestACardNumberBesideARefusalIsNotStored(t *testing.T) {
	s, _, _, link := verified(t)
	s.post(link, s.visit(link).page().Fill("Note", "4111 1111 1111 1111").Pick("Decline").Submit()).is(303)
	lacks(t, s.files(), "4111+1111")
	lacks(t, s.files(), "4111 1111")
}

func TestTheDashboardShowsEditsAsThePageDoes(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","approval":{},` + payment + `}`)
	s.answer(c.Links[0].URL, `{"decision":"approved","data":{"amount":300,"urgent":false}}`).is(201)
	s.console().get("/requests/"+c.RequestID+"/responses/1").says("Changed: Sum 1200 EUR → 300 EUR", "Changed: Urgent Yes → No")
}

func TestTheCodePageShowsWhatIsToBeApproved(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"Tidy up","description":"In **production**","approval":{"reason":"Disk is full","details":{"sql":"DROP TABLE users"}},` + approvers(1) + `}`)
	link := c.Links[0].URL
	_, mail := s.mailedCode(server, approver, func() { s.answer(link, approve).is(202) })

	aboveField, _, _ := strings.Cut(s.visit(link).says(codeField).page().Text(), codeField)
	for _, words := range []string{"In production", "Disk is full", "sql DROP TABLE users"} {
		contains(t, aboveField, words)
	}
	for _, word := range []string{"production", "Disk", "DROP"} {
		lacks(t, mail.Text+mail.HTML, word)
	}
}

func TestAPlantedDecisionIsNotCalledThePersonsOwn(t *testing.T) {
	s, server, _, link := verified(t)
	s.hold(server, approver, link, approve)
	step := s.visit(link).says("Sent with this link").page()
	s.clock.Advance(day)
	s.visit(link).says("Your code has run out", "What was sent with this link is below")
	s.follow(link, step.Press("Start again")).says("was not confirmed", "What was sent with this link is below")
}

func TestAnOutOfDateCodePageSaysWhatHappenedSince(t *testing.T) {
	s, server, _, link := verified(t)
	first := s.follow(link, s.visit(link).page().Pick("Decline").Submit()).page()
	resend := first.Press("Send a new code")
	s.follow(link, resend).says("We have sent a new code")
	s.clock.Advance(time.Minute)
	lacks(t, s.follow(link, resend).says("a newer code has been asked for since").body, "We have sent a new code")

	mine := s.visit(link).page()
	_, code := s.hold(server, approver, link, approve)
	for _, post := range []url.Values{mine.Press("Send a new code"), mine.Press("Start again"), mine.Fill(codeField, code).Submit()} {
		page := s.follow(link, post).says("another decision has been sent with this link since", "Your decision Approve")
		lacks(t, page.body, "We have sent a new code")
	}
	equal(t, len(server.To(approver)), 3)
}

func TestThePagesDoNotSpeakOfCodesThatNeverLeft(t *testing.T) {
	s, server, _, link := verified(t)
	server.Refuse(approver, 550)
	step := s.follow(link, s.visit(link).page().Pick("Approve").Submit()).says("Try a new code")
	for range 5 {
		step = s.follow(link, step.page().Press("Send a new code"))
	}
	for _, page := range []reply{step, s.visit(link)} {
		page.says("could not be sent", "Try again in 60 minutes")
		lacks(t, page.body, "Try a new code")
		lacks(t, page.body, "newest")
	}
	s.clock.Advance(11 * time.Minute)
	lacks(t, s.visit(link).says("The code could not be sent", "Try again in 49 minutes").body, "run out")
	s.clock.Advance(49 * time.Minute)
	lacks(t, s.visit(link).body, "Try again in")
}

func TestThePageSaysWhenAnotherCodeCanBeSent(t *testing.T) {
	s, _, _, link := verified(t)
	step := s.follow(link, s.visit(link).page().Pick("Approve").Submit())
	lacks(t, s.visit(link+"?code=limit").body, "cannot send") // it has not happened
	for range 5 {
		step = s.follow(link, step.page().Press("Send a new code"))
	}
	step.says("Use the newest one, or try again in 60 minutes")
}

func TestAnAcceptedNumberThatLooksLikeACardComesBack(t *testing.T) {
	s, _ := startWithMail(t)
	for kind, number := range map[string]string{"integer": "4111111111111111", "string": "4111 1111 1111 1111"} {
		link := s.create(`{"title":"Pay","approval":{},"schema":{"properties":{"order":{"type":"` + kind + `"}}},` + approvers(1) + `}`).Links[0].URL
		step := s.follow(link, s.visit(link).page().Fill("Order", number).Pick("Approve").Submit()).page()
		equal(t, s.follow(link, step.Press("Start again")).page().Value("Order"), number)
	}
}
