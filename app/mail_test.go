package app_test

import (
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

const (
	kim   = "kim@example.com"
	toKim = `"sendEmail":true,"audience":{"recipients":[{"name":"Kim","email":"kim@example.com"}]}`
)

func startWithMail(t testing.TB, env ...string) (*site, *mailtest.Server) {
	t.Helper()
	server := mailtest.Start(t, mailtest.Options{})
	return start(t, append(server.Env(), env...)...), server
}

// pass moves the clock on, and returns once no mail of the request is due.
func (s *site) pass(d time.Duration, c wire.Created) {
	s.t.Helper()
	s.clock.Advance(d)
	s.eventually("the mail that is due", func() bool {
		return !slices.ContainsFunc(s.deliveries(c), func(d wire.Delivery) bool {
			return (d.State == "queued" || d.State == "retrying") && !d.NextAttemptAt.After(s.clock.Now())
		})
	})
}

func (s *site) remind(c wire.Created, body string) wire.Reminded {
	s.t.Helper()
	return decode[wire.Reminded](s.api("POST", "/v1/requests/"+c.RequestID+"/remind", body).is(200))
}

func TestMailGoesOverEveryKindOfConnection(t *testing.T) {
	for _, o := range []mailtest.Options{{}, {Password: "pw"}, {TLS: "starttls"}, {TLS: "starttls", Password: "pw"}, {TLS: "tls", Password: "pw"}} {
		t.Run(fmt.Sprint(o), func(t *testing.T) {
			server := mailtest.Start(t, o)
			env := server.Env()
			if o.TLS == "tls" {
				file := t.TempDir() + "/password"
				must(0, os.WriteFile(file, []byte("pw\r\n"), 0o600))(t)
				env = append(env, "SAYSO_SMTP_PASSWORD=", "SAYSO_SMTP_PASSWORD_FILE="+file)
			}
			c := start(t, env...).create(`{"title":"a",` + toKim + `}`)
			equal(t, c.Links[0].Email, "sent")
			equal(t, server.To(kim)[0].Link(), c.Links[0].URL)
		})
	}
}

func TestTheInvitation(t *testing.T) {
	s, server := startWithMail(t, "SAYSO_ORGANIZATION_NAME=Acme")
	c := s.create(`{"title":"Größe <b>?\r\nBcc: x@example.com","requester":"Ava\nX-Evil: 1","description":"https://evil.example","sendEmail":true,
		"audience":{"recipients":[{"name":"Kim\r\nCc: y","email":"kim@example.com","timeZone":"Asia/Tokyo"},{"name":"Lee"}]}}`)
	equal(t, c.Links[0].Email+", "+c.Links[1].Email, "sent, no address")
	m := server.To(kim)[0]
	equal(t, m.Subject(), "Größe <b>? Bcc: x@example.com")
	equal(t, m.Header.Get("Bcc")+m.Header.Get("Cc")+m.Header.Get("X-Evil"), "")
	equal(t, m.Header.Get("From"), `"Acme" <ask@acme.example>`)
	equal(t, m.Header.Get("Auto-Submitted"), "auto-generated")
	for _, part := range []string{"Ava", "Acme", "8 March 2027, 21:00 (Asia/Tokyo)", c.Links[0].URL} {
		contains(t, m.Text, part)
		contains(t, m.HTML, part)
	}
	lacks(t, m.HTML, "<b>")
	lacks(t, m.Text+m.HTML, "evil.example")
}

func TestWithoutSMTPTheLinksStillCome(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a",` + toKim + `}`)
	equal(t, c.Links[0].Email, "off")
	contains(t, c.Warnings[0], "smtp.host")
	contains(t, s.remind(c, "").Skipped[0].Reason, "smtp.host")
	s.answer(c.Links[0].URL, hello).is(201)
}

func TestARefusalIsFinalAndAPassingFailureIsNot(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse(kim, 451)
	server.Refuse("typo@example.com", 550)
	c := s.create(`{"title":"a","sendEmail":true,"reminders":[],"audience":{"recipients":[{"email":"kim@example.com"},{"email":"typo@example.com"}]}}`)
	equal(t, c.Links[0].Email+" "+c.Links[1].Email, "queued failed")
	contains(t, c.Warnings[0]+c.Warnings[1], "has not taken 1")
	refused := s.deliveries(c)[0]
	lacks(t, s.log.String()+string(wire.Encode(s.deliveries(c))), "example.com")

	server.Refuse(kim, 0)
	s.pass(6*time.Second, c)
	equal(t, s.status(c).Pending[0].EmailStatus, "sent")
	fixed := decode[wire.Status](s.update(c, `{"reissue":[{"recipientId":"`+c.Links[1].RecipientID+`","email":"lee@example.com"}]}`).is(200))
	equal(t, string(fixed.Links[0].Email)+" "+server.To("lee@example.com")[0].Link(), "sent "+fixed.Links[0].URL)
	s.api("POST", "/v1/deliveries/"+refused.ID+"/retry", "").fails(fault.Conflict)
}

func TestAReminderWaitsForItsInvitationAndCanBeSentAgain(t *testing.T) {
	s, server := startWithMail(t, "SAYSO_REMINDERS_MIN_GAP=1m")
	server.Refuse(kim, 451)
	c := s.create(`{"title":"a","reminders":["1m"],` + toKim + `}`)
	s.pass(time.Minute, c)
	server.Refuse(kim, 0)
	s.pass(34*time.Second, c)
	server.Refuse(kim, 550)
	s.pass(time.Minute, c)
	reminder := s.deliveries(c)[0]
	equal(t, string(reminder.Type)+" "+string(reminder.State), "scheduled reminder failed")
	server.Refuse(kim, 0)
	s.api("POST", "/v1/deliveries/"+reminder.ID+"/retry", "").is(200)
	s.pass(0, c)
	equal(t, len(server.To(kim)), 2)
}

func TestASlowMailServerDelaysCreationByThreeSeconds(t *testing.T) {
	s, server := startWithMail(t)
	release := server.Hold()
	defer release()
	created := background(func() wire.Created { return s.create(`{"title":"a","reminders":[],` + toKim + `}`) })
	s.waiters(1)
	s.clock.Advance(3 * time.Second)
	c := created()
	equal(t, c.Links[0].Email, "queued")
	release()
	s.pass(0, c)
	equal(t, s.status(c).Pending[0].EmailStatus, "sent")
}

func TestALeaderWithoutSMTPLeavesMailWaiting(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse(kim, 451)
	c := s.create(`{"title":"a","reminders":[],` + toKim + `}`)
	server.Refuse(kim, 0)
	for _, env := range [][]string{nil, server.Env()} {
		equal(t, len(server.To(kim)), 0)
		s.stop()
		s.clock.Advance(time.Minute)
		s.configure(env...)
		s.serve()
	}
	s.pass(0, c)
	equal(t, len(server.To(kim)), 1)
}

func TestTheWholeReminderSchedule(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"Dates","sendEmail":true,"reminders":["1h","1d","2d","3d","4d","9d"],
		"audience":{"recipients":[{"email":"kim@example.com"},{"email":"lee@example.com"}]}}`)
	for i, setting := range []string{"reminders.min_gap", "reminders.max_per_person", "expiresIn"} {
		contains(t, c.Warnings[i], setting)
	}
	var counts []string
	for half := 1; half <= 12; half++ {
		if s.pass(day/2, c); half == 3 {
			s.answer(c.Links[1].URL, hello).is(201)
		}
		counts = append(counts, fmt.Sprint(len(server.To(kim)), len(server.To("lee@example.com"))))
	}
	equal(t, strings.Join(counts, ","), "1 1,2 2,2 2,3 2,3 2,4 2,4 2,4 2,4 2,4 2,4 2,4 2")

	invitation, reminder := server.To(kim)[0], server.To(kim)[3]
	equal(t, reminder.Subject(), invitation.Subject())
	equal(t, reminder.Header.Get("In-Reply-To"), invitation.Header.Get("Message-Id"))
	contains(t, reminder.Text, "reminder")
	equal(t, s.status(c).Pending[0].RemindedAt, s.clock.Now().Add(-3*day))
	contains(t, s.remind(c, "").Skipped[0].Reason, "reminders.max_per_person")
}

func TestTheDefaultReminderComesHalfwayAndWaitsForDaytime(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","expiresIn":"4d","sendEmail":true,
		"audience":{"recipients":[{"email":"kim@example.com","timeZone":"Asia/Tokyo"},{"email":"lee@example.com"}]}}`)
	s.pass(2*day, c) // 21:00 in Tokyo
	equal(t, fmt.Sprint(len(server.To(kim)), len(server.To("lee@example.com"))), "1 2")
	s.pass(11*time.Hour-time.Second, c)
	equal(t, len(server.To(kim)), 1)
	s.pass(time.Second, c)
	equal(t, len(server.To(kim)), 2)
}

func TestDowntimeBringsNoBurstOfReminders(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","reminders":["1d","2d","3d"],` + toKim + `}`)
	s.stop()
	s.clock.Advance(4 * day)
	s.serve()
	s.pass(0, c)
	s.pass(2*day, c)
	equal(t, len(server.To(kim)), 2)
}

func TestRemindGivesAReasonForEachSkip(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","sendEmail":true,"reminders":[],"audience":{"recipients":[{"email":"kim@example.com"},{"email":"lee@example.com"},{}]}}`)
	s.answer(c.Links[1].URL, hello).is(201)
	early := s.remind(c, "")
	equal(t, len(early.Sent), 0)
	for i, reason := range []string{"reminders.min_gap", "already responded", "no address"} {
		contains(t, early.Skipped[i].Reason, reason)
	}
	s.api("POST", "/v1/requests/"+c.RequestID+"/remind", `{"recipientIds":["x"]}`).fails(fault.InvalidRequest, "/recipientIds/0")

	s.clock.Advance(day)
	together(5, func(int) reply { return s.api("POST", "/v1/requests/"+c.RequestID+"/remind", "").is(200) })
	equal(t, len(server.To(kim)), 2)
	s.clock.Advance(day)
	only := s.remind(c, `{"recipientIds":["`+c.Links[0].RecipientID+`"]}`)
	equal(t, fmt.Sprint(only.Sent[0].EmailStatus, len(only.Skipped)), "sent0")
	s.close(c, "")
	s.api("POST", "/v1/requests/"+c.RequestID+"/remind", "").fails(fault.Conflict)
}

func TestOptingOut(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a",` + toKim + `}`)
	header := server.To(kim)[0].Header
	equal(t, header.Get("List-Unsubscribe-Post"), "List-Unsubscribe=One-Click")
	link := strings.Trim(header.Get("List-Unsubscribe"), "<>")
	s.visit(link).is(200).says("Stop messages from bot")
	equal(t, s.status(c).Pending[0].OptedOut, false)
	s.visit(link[:len(link)-20] + "a" + link[len(link)-20:]).is(404)

	s.post(link, url.Values{"List-Unsubscribe": {"One-Click"}}).is(200)
	equal(t, s.status(c).Pending[0].OptedOut, true)
	s.pass(4*day, c)
	contains(t, s.remind(c, "").Skipped[0].Reason, "opted out")
	again := s.create(`{"title":"b",` + toKim + `}`)
	equal(t, again.Links[0].Email, "off")
	contains(t, again.Warnings[0], "opted out")
	equal(t, len(server.To(kim)), 1)
	equal(t, s.as(s.newKey("other", wire.KeyInput{})).create(`{"title":"c",` + toKim + `}`).Links[0].Email, "sent")

	must(s.Ask.Close(t.Context(), operator, wire.CloseInput{Target: wire.Target{RequestID: c.RequestID}, Erase: true}))(t)
	s.post(link, s.visit(link).page().Press("Allow the messages again")).is(200)
	equal(t, s.create(`{"title":"d",` + toKim + `}`).Links[0].Email, "sent")
}

func TestTheOptOutPageSpeaksAsItsMailDid(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","requester":"Maya & Söhne","locale":"fr","audience":{"recipients":[{"email":"` + kim + `","locale":"de"}]},"sendEmail":true}`)
	link := strings.Trim(server.To(kim)[0].Header.Get("List-Unsubscribe"), "<>")
	contains(t, server.To(kim)[0].Text, link)
	s.close(c, "?erase=true").is(200)

	page := s.send("GET", link, "", "Accept-Language", "ja").is(200).says("Maya & Söhne", "von diesem Absender").page()
	lacks(t, page.Text(), "bot")
	s.post(link, page.Submit()).is(200).says("Maya & Söhne", "von diesem Absender")
}

func TestTheLongestSendersOptOutLinkFitsAHeader(t *testing.T) {
	s, server := startWithMail(t)
	s.create(`{"title":"a","requester":"` + strings.Repeat("語", 200) + `",` + toKim + `}`)
	header := server.To(kim)[0].Header.Get("List-Unsubscribe")
	equal(t, len(header) < 900, true)
	s.visit(strings.Trim(header, "<>")).is(200).says("Stop messages from 語語", "語…")
}

func TestTheOwnerIsToldCountsButNoAnswers(t *testing.T) {
	for when, want := range map[string]int{"off": 0, "each": 2, "complete": 1} {
		s, server := startWithMail(t)
		s = s.as(s.newKey("owned", wire.KeyInput{Owner: new("Ava <AVA@example.com>")}))
		c := s.create(`{"title":"Lunch","notifyEmail":"` + when + `","audience":{"kind":"open","maxSubmissions":2}}`)
		for range 2 {
			s.answer(c.URL, `{"data":{"answer":"marker"}}`).is(201)
			s.pass(0, c)
		}
		mails := server.To("ava@example.com")
		if equal(t, len(mails), want); want > 0 {
			contains(t, mails[want-1].Text, "Answered: 2\n")
			lacks(t, mails[want-1].Text+mails[want-1].HTML, "marker")
		}
	}
}

func TestAnEndedRequestHasNoReminderToCome(t *testing.T) {
	s, _ := startWithMail(t)
	c := s.create(`{"title":"a",` + toKim + `}`)
	s.close(c, "").is(200)
	reminder := s.deliveries(c)[0]
	equal(t, string(reminder.Type)+" "+string(reminder.State), "scheduled reminder skipped")
}
