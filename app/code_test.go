package app_test

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

const approver = "p0@acme.example"

var eightDigits = regexp.MustCompile(`\b\d{8}\b`)

// mailedCode returns the code that an action brings to an address, with its mail.
func (s *site) mailedCode(server *mailtest.Server, address string, action func()) (string, mailtest.Message) {
	s.t.Helper()
	before := len(server.To(address))
	action()
	s.eventually("the code", func() bool { return len(server.To(address)) > before })
	m := server.To(address)[before]
	return eightDigits.FindString(m.Text), m
}

// hold posts a decision, and returns the id and the code that would confirm it.
func (s *site) hold(server *mailtest.Server, address, link, decision string) (id, code string) {
	s.t.Helper()
	code, _ = s.mailedCode(server, address, func() { id = decode[wire.Confirmation](s.answer(link, decision).is(202)).ConfirmationID })
	return id, code
}

func (s *site) enter(link, id, code string) reply {
	s.t.Helper()
	return s.answer(link, fmt.Sprintf(`{"confirmationId":%q,"code":%q}`, id, code))
}

func (s *site) confirm(server *mailtest.Server, address, link, decision string) reply {
	s.t.Helper()
	id, code := s.hold(server, address, link, decision)
	return s.enter(link, id, code)
}

func verified(t *testing.T) (*site, *mailtest.Server, wire.Created, string) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"Refund?","approval":{"verify":"email"},` + refund + `,` + approvers(1) + `}`)
	return s, server, c, c.Links[0].URL
}

func TestACodeConfirmsOnlyItsOwnDecision(t *testing.T) {
	s, server, c, link := verified(t)
	declineID, declineCode := s.hold(server, approver, link, decline)
	approveID, approveCode := s.hold(server, approver, link, approve)
	contains(t, server.To(approver)[0].Subject(), "to decline")
	s.enter(link, approveID, declineCode).fails(fault.WrongCode, "/code")
	s.enter(link, declineID, declineCode).fails(fault.WrongCode, "/confirmationId")
	equal(t, s.status(c).Verdict, "pending")

	s.answer(link, fmt.Sprintf(`{"confirmationId":%q,"code":%q,"decision":"declined","data":{"amount":9}}`, approveID, approveCode)).is(201)
	s.enter(link, approveID, approveCode).fails(fault.AlreadyAnswered)
	response := s.status(c).Responses[0]
	equal(t, fmt.Sprint(response.Decision, response.Verified, string(response.Data)), `approvedemail{"amount":120}`)
}

func TestACodeEndsWithTime(t *testing.T) {
	s, server, c, link := verified(t)
	id, code := s.hold(server, approver, link, `{"decision":"approved","data":{"amount":80}}`)
	s.clock.Advance(10 * time.Minute)
	s.enter(link, id, code).fails(fault.WrongCode, "/confirmationId")
	equal(t, len(s.status(c).Responses), 0)
	equal(t, string(decode[wire.Page](s.send("GET", link, "", "Accept", "application/json")).Unconfirmed.Data), `{"amount":80}`)
	equal(t, s.visit(link).page().Value("Amount"), "80")
}

func TestParallelGuessesGetFiveTries(t *testing.T) {
	s, server, c, link := verified(t)
	for lockout := 1; lockout <= 3; lockout++ {
		first, _ := s.hold(server, approver, link, approve)
		s.enter(link, first, " ").fails(fault.WrongCode, "/code")
		s.enter(link, first, "x").fails(fault.WrongCode, "/code")
		id, code := s.hold(server, approver, link, approve) // a new code gives no new tries
		equal(t, fmt.Sprint(together(30, func(i int) reply { return s.enter(link, id, fmt.Sprint(i)) })), "map[422:4 429:26]")
		s.enter(link, id, code).fails(fault.Locked)
		s.answer(link, approve).fails(fault.Locked)
		if until := s.status(c).Pending[0].LockedUntil; lockout < 3 {
			equal(t, until, s.clock.Now().Add(time.Hour))
			s.visit(link).says("Too many wrong codes", s.clock.Now().Add(time.Hour).Format("15:04"))
		}
		s.clock.Advance(time.Hour)
	}
	s.clock.Advance(day)
	s.answer(link, approve).fails(fault.Locked)
	s.visit(link).says("takes no more codes")
	equal(t, s.status(c).Pending[0].LockedUntil, c.ExpiresAt)
	equal(t, s.status(c).Verdict, "closed") // nobody is left to decide
}

func TestCodesAreLimited(t *testing.T) {
	s, server, _, link := verified(t)
	for range 5 {
		s.hold(server, approver, link, approve)
	}
	r := s.answer(link, approve)
	r.fails(fault.RateLimited)
	equal(t, r.header.Get("Retry-After"), "3600")
	s.clock.Advance(time.Hour)
	s.confirm(server, approver, link, approve).is(201)
}

func TestCodesToOneAddressAreLimitedAcrossRequests(t *testing.T) {
	s, server := startWithMail(t, limitsOn, "SAYSO_LIMITS_MAILS_PER_ADDRESS=2/1h")
	for range 4 {
		c := s.create(`{"title":"a","sendEmail":true,"approval":{"verify":"email"},` + approvers(1) + `}`)
		s.answer(c.Links[0].URL, approve).is(202)
		s.pass(0, c)
	}
	equal(t, len(server.To(approver)), 4) // two invitations and two codes
}

func TestAReissuedLinkKeepsNothingOfItsLastHolder(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","approval":{"verify":"email"},"schema":{"properties":{"scan":{"type":"string","format":"binary"}}},` + approvers(1) + `}`)
	link := c.Links[0].URL
	s.hold(server, approver, link, `{"decision":"declined","comment":"qq-old"}`)
	s.upload(link, "qq-old.txt", nil).is(201)
	s.update(c, `{"reissue":[{"recipientId":"`+c.Links[0].RecipientID+`"}]}`).is(200)
	s.forgets("qq-old")
}

func TestOptingOutStopsNeitherAnApprovalNorItsCode(t *testing.T) {
	s, server := startWithMail(t)
	s.create(`{"title":"a",` + toKim + `}`)
	s.post(strings.Trim(server.To(kim)[0].Header.Get("List-Unsubscribe"), "<>"), url.Values{}).is(200)
	c := s.create(`{"title":"a","approval":{"verify":"email"},` + toKim + `}`)
	equal(t, c.Links[0].Email, "sent")
	contains(t, server.To(kim)[1].Text, "Sent with the API key: bot")
	s.confirm(server, kim, c.Links[0].URL, approve).is(201)
}

func TestALockOutStaysWithItsMailbox(t *testing.T) {
	s, server, c, link := verified(t)
	s.lockOut(server, approver, link)
	contains(t, s.status(c).Next, "lockedUntil")
	s.answer(s.reissue(c, 0, `"email":"p0+again@acme.example"`).URL, approve).fails(fault.Locked)

	s, server, c, link = verified(t)
	s.lockOut(server, approver, link)
	deputy := s.reissue(c, 0, `"email":"deputy@acme.example"`)
	equal(t, s.status(c).Pending[0].LockedUntil.IsZero(), true)
	s.confirm(server, "deputy@acme.example", deputy.URL, approve).is(201)
}

func TestALockOutFreesNoSeatWhereThatWouldLoseSomething(t *testing.T) {
	for name, history := range map[string]func(s *site, server *mailtest.Server, c wire.Created, link string){
		"a refusal": func(s *site, server *mailtest.Server, _ wire.Created, link string) {
			s.hold(server, approver, link, decline)
			s.lockOut(server, approver, link)
		},
		"an edit": func(s *site, server *mailtest.Server, _ wire.Created, link string) {
			s.hold(server, approver, link, `{"decision":"approved","data":{"amount":30}}`)
			s.lockOut(server, approver, link)
		},
		"it has lifted": func(s *site, server *mailtest.Server, _ wire.Created, link string) {
			s.lockOut(server, approver, link)
			s.clock.Advance(time.Hour)
		},
		"it has passed on before": func(s *site, server *mailtest.Server, c wire.Created, link string) {
			s.lockOut(server, approver, link)
			s.lockOut(server, kim, s.reissue(c, 0, `"email":"kim@example.com"`).URL)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, server, c, link := verified(t)
			history(s, server, c, link)
			s.update(c, reissuing(c, 0, `"email":"deputy@acme.example"`)).fails(fault.Conflict, "")
		})
	}
}

func (s *site) lockOut(server *mailtest.Server, address, link string) {
	s.t.Helper()
	id, _ := s.hold(server, address, link, approve)
	for range 5 {
		s.enter(link, id, "0").fails(fault.WrongCode, "/code")
	}
}

func TestTheCodesMailHoldsNoDetailsOrAnswers(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"Refund?","approval":{"reason":"qqreason","details":{"iban":"qqdetails"}},` + refund + `,` + approvers(1) + `}`)
	_, m := s.mailedCode(server, approver, func() {
		s.answer(c.Links[0].URL, `{"decision":"approved","comment":"qqcomment","data":{"amount":-7,"note":"qqnote"}}`).is(202)
	})
	for _, body := range []string{m.Text, m.HTML} {
		for _, part := range []string{"Refund?", "Approve", "bot"} {
			contains(t, body, part)
		}
		for _, part := range []string{"qq", "-7", "mount", "/r/"} {
			lacks(t, body, part)
		}
	}
}

func TestACodeThatWasNotMailedIsNotSaidToBe(t *testing.T) {
	s, server, c, link := verified(t)
	hold := func() wire.EmailStatus { return decode[wire.Confirmation](s.answer(link, approve).is(202)).EmailStatus }
	server.Refuse(approver, 451)
	equal(t, hold(), "queued")
	lacks(t, s.visit(link).says("has not gone out").body, "We have emailed")
	equal(t, s.status(c).Pending[0].CodeStatus, "queued")

	server.Refuse(approver, 550)
	equal(t, hold(), "failed")
	refused := s.visit(link).says("We could not send your code")
	lacks(t, s.follow(link, refused.page().Press("Send a new code")).says("could not be sent").body, "We have")
	s.clock.Advance(time.Hour)
	status := s.status(c)
	equal(t, status.Pending[0].CodeStatus, "failed")
	contains(t, status.Next, "code could not be sent")

	server.Refuse(approver, 0)
	equal(t, hold(), "sent")
	s.visit(link).says("We have emailed a code")
}
