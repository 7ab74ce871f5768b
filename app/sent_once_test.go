package app_test

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

// askForReceipt is the post by which a page's script asks what became of it.
func askForReceipt(sent url.Values) url.Values {
	return url.Values{"do": {"redraw"}, "nonce": sent["nonce"]}
}

func (s *site) answerOnce(link, key, body string) reply {
	s.t.Helper()
	return s.send("POST", link, body, "Content-Type", "application/json", "Idempotency-Key", key)
}

func TestALostReplyAndAnEditRecordAPersonOnce(t *testing.T) {
	s := start(t)
	for _, audience := range []string{toAnyone, toKim} {
		c := s.create(`{` + trip + `,` + audience + `}`)
		link := c.URL
		if link == "" {
			link = c.Links[0].URL
		}
		page := s.visit(link).page().Fill("City", "Leeds").Fill("Nights", "2")
		s.follow(link, page.Submit())
		s.clock.Advance(day)

		again := s.post(link, page.Fill("City", "York").Submit()).is(409)
		again.says("Already sent", "What you changed after sending was not recorded", "Not recorded: copy what you need City York")
		lacks(t, again.page().Text(), "Nights")
		s.follow(link, page.Fill("City", " Leeds ").Submit())
		equal(t, len(s.status(c).Responses), 1)
		equal(t, string(s.status(c).Responses[0].Data), `{"city":"Leeds","nights":2}`)
	}
}

func TestTakingSomethingAwayAfterALostReplyIsSaidNotToCount(t *testing.T) {
	s := start(t)
	link := s.create(`{` + trip + `}`).Links[0].URL
	page := s.visit(link).page().Fill("City", "Leeds").Fill("Nights", "2")
	s.follow(link, page.Submit())

	for _, post := range []url.Values{page.Press("Decline to answer"), page.Fill("Nights", "").Submit(), page.Fill("City", "").Submit()} {
		s.post(link, post).is(409).says("Already sent", "What you changed after sending was not recorded")
	}
}

func TestAPageThatIsPostedAgainWithItsFileHasNotChanged(t *testing.T) {
	s := start(t)
	open, named := s.create(`{`+trip+`,`+toAnyone+`}`), s.create(`{`+trip+`}`)
	for link, c := range map[string]wire.Created{open.URL: open, named.Links[0].URL: named} {
		page := s.visit(link).page().Fill("City", "Leeds")
		s.postWithFile(link, page.Submit(), page.Name("Scan"), "ticket.pdf", []byte("%PDF"))

		again := s.postWithFile(link, page.Submit(), page.Name("Scan"), "ticket.pdf", []byte("%PDF"))

		if again.status == 303 {
			again = s.visit(link)
		}
		lacks(t, again.is(200).says("Thank you", "ticket.pdf").body, "ot recorded")
		s.postWithFile(link, page.Submit(), page.Name("Scan"), "ticket.pdf", []byte("another")).is(409).says("Not recorded", "ticket.pdf")
		equal(t, len(s.status(c).Responses), 1)
	}
}

func TestADeclineWhoseReplyWasLostIsNotCalledAnAnswer(t *testing.T) {
	s := start(t)
	link := s.create(`{` + trip + `}`).Links[0].URL
	page := s.visit(link).page().Fill("City", "Leeds")
	s.follow(link, page.Press("Decline to answer"))

	lacks(t, s.post(link, page.Press("Add another")).says("You declined", "City Leeds").body, "What you changed")
	s.post(link, page.Submit()).is(409).says("You declined", "What you changed after sending was not recorded")
}

func TestASecondPersonOnOneDeviceCanSendASeparateAnswer(t *testing.T) {
	s := start(t)
	c := s.create(`{` + trip + `,` + toAnyone + `}`)
	page := s.visit(c.URL).page()
	s.follow(c.URL, page.Fill("City", "Leeds").Submit())

	refused := s.post(c.URL, page.Fill("City", "York").Submit()).is(409).page()
	separate := s.post(c.URL, refused.Press("Use it for a separate answer")).is(200).page()
	equal(t, len(s.status(c).Responses), 1)
	s.follow(c.URL, separate.Submit()).says("Thank you", "York")
	equal(t, len(s.status(c).Responses), 2)
}

func TestAnOpenLinksReceiptIsForThePageThatSentIt(t *testing.T) {
	s := start(t)
	c := s.create(`{` + trip + `,` + toAnyone + `}`)
	sent := s.visit(c.URL).page().Fill("City", "Leeds").Submit()
	receipt := s.post(c.URL, sent).is(200).says("Thank you", "Leeds")
	equal(t, receipt.header.Get("Location"), "")
	lacks(t, receipt.body, sent.Get("nonce"))

	for _, shared := range []string{c.URL, c.URL + "?sent", c.URL + "?nonce=" + sent.Get("nonce")} {
		equal(t, s.cityAt(shared), "")
	}
	equal(t, s.post(c.URL, askForReceipt(s.visit(c.URL).page().Submit())).is(200).page().Value("City"), "")
	s.post(c.URL, askForReceipt(sent)).is(200).says("Thank you", "Leeds")

	s.clock.Advance(15 * time.Minute)
	lacks(t, s.post(c.URL, askForReceipt(sent)).is(200).says("Already sent").body, "Leeds")
}

func TestAnIdempotencyKeyCountsAnAnswerOnce(t *testing.T) {
	const key, leeds = "0b6f3c1e-7c55-4d0e", `{"data":{"city":"Leeds"}}`
	s := start(t)
	c := s.create(`{` + trip + `,"audience":{"kind":"open","maxSubmissions":3}}`)
	equal(t, together(4, func(int) reply { return s.answerOnce(c.URL, key, leeds) })[201], 4)
	first := s.status(c).Responses[0].ResponseID
	changed := decode[wire.Sent](s.answerOnce(c.URL, key, `{"data":{"city":"York"}}`).is(201))
	equal(t, changed.ResponseID+string(changed.Data), first+`{"city":"Leeds"}`)
	equal(t, len(s.status(c).Responses), 1)

	s.answerOnce(c.URL, "another", leeds).is(201)
	s.answer(c.URL, leeds).is(201)
	s.answer(c.URL, leeds).fails(fault.Full)
	s.clock.Advance(day)
	equal(t, decode[wire.Sent](s.answerOnce(c.URL, `"`+key+`"`, leeds).is(201)).ResponseID, first)
	lacks(t, s.answerOnce(c.URL, "another", `{"data":{"city":"York"}}`).is(201).body, "Leeds") // a short key can be guessed
}

func TestWhoeverIsTooLateIsToldAndCanCopyTheirAnswer(t *testing.T) {
	for headline, end := range map[string]func(*site, wire.Created){
		"This form is full":       func(s *site, c wire.Created) { s.answer(c.URL, `{"data":{"city":"Hull"}}`).is(201) },
		"This request is closed":  func(s *site, c wire.Created) { s.close(c, "").is(200) },
		"This link has expired":   func(s *site, _ wire.Created) { s.clock.Advance(7 * day) },
		"This link was not found": func(s *site, c wire.Created) { s.close(c, "?erase=true").is(200) },
	} {
		t.Run(headline, func(t *testing.T) {
			s := start(t)
			c := s.create(`{` + trip + `,"audience":{"kind":"open","maxSubmissions":1}}`)
			late := s.visit(c.URL).page().Fill("City", "<b>Leeds</b>").Submit()
			end(s, c)
			told := s.post(c.URL, late).says(headline, "was not recorded", "<b>Leeds</b>")
			lacks(t, told.body, "<b>")
			lacks(t, told.body, "Hull")
		})
	}
}

func TestAnotherHolderOfALinkCannotFindOutAnOldAnswerByTrying(t *testing.T) {
	s := start(t)
	link := s.create(`{` + trip + `}`).Links[0].URL
	other := s.visit(link).page()
	s.follow(link, s.visit(link).page().Fill("City", "Leeds").Submit())
	s.clock.Advance(time.Hour)

	for _, guess := range []string{"Leeds", "York"} {
		s.post(link, other.Fill("City", guess).Submit()).is(409).says("Already answered", "was not recorded", "City "+guess)
	}
}

func TestADeclineIsOfTheRequestThatWasSeen(t *testing.T) {
	s := start(t)
	c := s.create(`{` + trip + `}`)
	link := c.Links[0].URL
	decline := s.visit(link).page().Fill("City", "Leeds").Fill("Say why", "Too far").Press("Decline to answer")
	s.update(c, `{"title":"A trip next door"}`).is(200)

	changed := s.post(link, decline).is(409).says("A trip next door", "was changed").page()
	equal(t, fmt.Sprint(changed.Value("City"), changed.Value("Say why"), len(s.status(c).Responses)), "LeedsToo far0")
	s.follow(link, changed.Press("Decline to answer")).says("You declined", "Too far")
	equal(t, string(s.status(c).Responses[0].Data), "{}")
}

func TestARefusedDeclineKeepsTheFields(t *testing.T) {
	s := start(t)
	link := s.create(`{` + trip + `}`).Links[0].URL
	decline := s.visit(link).page().Fill("City", "Leeds").Fill("Say why", "Use 4111 1111 1111 1111").Press("Decline to answer")

	refused := s.post(link, decline).is(422).page()
	equal(t, refused.Value("City")+refused.Error("City"), "Leeds")
	contains(t, refused.Error("Say why"), "looks like a card number")
}

func TestAFileForALinkThatHasEndedIsRefusedForThatReason(t *testing.T) {
	s := start(t)
	c := s.create(`{` + trip + `}`)
	link := c.Links[0].URL
	page := s.visit(link).page().Fill("City", "Leeds")
	s.close(c, "").is(200)

	s.upload(link, "a.pdf", []byte("%PDF")).fails(fault.Closed)
	s.postWithFile(link, page.Submit(), page.Name("Scan"), "a.pdf", []byte("%PDF")).is(410).says("is closed", "City Leeds")
}

func TestAFileLastsAsLongAsItsPageCanBeSent(t *testing.T) {
	s := start(t)
	c := s.create(`{` + trip + `}`)
	link := c.Links[0].URL
	page := s.visit(link).page()
	page = s.postWithFile(link, page.Submit(), page.Name("Scan"), "ticket.pdf", []byte("%PDF")).is(422).page()

	s.clock.Advance(6 * day)
	s.update(c, `{"expiresIn":"7d"}`).is(200)
	s.clock.Advance(6 * day)
	must(s.Retention.Sweep(t.Context()))(t)

	s.follow(link, page.Fill("City", "Leeds").Submit()).says("Thank you", "ticket.pdf")
}
