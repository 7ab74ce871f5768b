package app_test

import (
	"strings"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
)

const (
	newcomer       = "newcomer@example.com"
	addingNewcomer = `"addRecipients":[{"email":"newcomer@example.com"}]`
	onlyKim        = `"audience":{"recipients":[{"email":"kim@example.com"}]}`
)

func TestAnUpdateMailsThoseItAdds(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a",` + onlyKim + `}`)
	status := decode[wire.Status](s.agent().call("updateRequest", `{"requestId":%q,"sendEmail":true,%s}`, c.RequestID, addingNewcomer).is(200))
	equal(t, status.Links[0].Email, wire.EmailSent)
	equal(t, server.To(newcomer)[0].Link(), status.Links[0].URL)
	contains(t, status.Next, "Sayso sends the new links")

	// It held for that call alone.
	equal(t, decode[wire.Status](s.update(c, `{"addRecipients":[{"email":"third@example.com"}]}`).is(200)).Links[0].Email, wire.EmailOff)
	equal(t, s.reissue(c, 0, "").Email, wire.EmailOff)
	contains(t, decode[wire.Status](s.update(c, `{"sendEmail":true}`).is(200)).Warnings[0], "use remind")
	equal(t, len(server.To(kim)), 0)

	s.update(c, `{"sendEmail":true,"reissue":[{"recipientId":"`+c.Links[0].RecipientID+`"}]}`).is(200)
	equal(t, len(server.To(kim)), 1)
}

func TestALinkThatAnUpdateMailedIsMailedAgainWhenReplaced(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse("typo@example.com", 550)
	c := s.create(`{"title":"a",` + onlyKim + `}`)
	c.Links = decode[wire.Status](s.update(c, `{"sendEmail":true,"addRecipients":[{"email":"typo@example.com"}]}`).is(200)).Links
	equal(t, c.Links[0].Email, wire.EmailFailed)
	equal(t, s.reissue(c, 0, `"email":"`+newcomer+`"`).Email, wire.EmailSent)

	s.shell().prints("keys", "rotate", "bot", "--leaked")
	s.eventually("the replacement", func() bool { return len(server.To(newcomer)) == 2 })
	equal(t, len(server.To(kim)), 0)
}

func TestAnUpdateCanKeepFromMailing(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a",` + toKim + `}`)
	status := decode[wire.Status](s.update(c, `{"sendEmail":false,`+addingNewcomer+`}`).is(200))
	equal(t, status.Links[0].Email, wire.EmailOff)
	contains(t, status.Next, "Pass on the new links")
	s.pass(4*day, c)
	equal(t, len(server.To(kim)), 2)
	equal(t, len(server.To(newcomer)), 0)
}

func TestAnUpdatesMailLeavesAnApprovalsTermsAlone(t *testing.T) {
	for name, c := range map[string]struct {
		key       wire.KeyInput
		input     string
		holdsLink bool
		deciding  int // 202 where a code is needed
	}{
		"made without mail":  {input: `"approval":{}`, holdsLink: true, deciding: 202},
		"made with mail":     {input: `"approval":{},"sendEmail":true`, deciding: 201},
		"not to be verified": {input: `"approval":{"verify":"none"}`, holdsLink: true, deciding: 201},
		"verified by email":  {input: `"approval":{"verify":"email"}`, holdsLink: true, deciding: 202},
		"a key that insists": {key: wire.KeyInput{RequireVerify: new(true)}, input: `"approval":{}`, deciding: 202},
	} {
		t.Run(name, func(t *testing.T) {
			s, server := startWithMail(t)
			s = s.as(s.newKey("gate", c.key))
			request := s.create(`{"title":"a",` + onlyKim + `,` + c.input + `}`)
			if !c.holdsLink {
				s.update(request, `{"sendEmail":false,`+addingNewcomer+`}`).fails(fault.InvalidRequest, "/sendEmail")
			}
			updated := s.update(request, `{"sendEmail":true,`+addingNewcomer+`}`).is(200)
			link := server.To(newcomer)[0].Link()
			equal(t, strings.Contains(updated.body, link), c.holdsLink)
			s.answer(link, `{"decision":"approved"}`).is(c.deciding)
		})
	}
}

func TestAnUpdateMailsNobodyWhomItMayNot(t *testing.T) {
	s, server := startWithMail(t)
	s = s.as(s.newKey("narrow", wire.KeyInput{AllowRecipients: &[]string{kim}}))
	s.update(s.create(`{"title":"a",`+onlyKim+`}`), `{"sendEmail":true,`+addingNewcomer+`}`).fails(fault.Forbidden, "/addRecipients/0/email")
	equal(t, len(server.To(newcomer)), 0)

	s = start(t)
	status := decode[wire.Status](s.update(s.create(`{"title":"a"}`), `{"sendEmail":true,`+addingNewcomer+`}`).is(200))
	equal(t, status.Links[0].Email, wire.EmailOff)
	contains(t, status.Warnings[0], "smtp.host")
}
