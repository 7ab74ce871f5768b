package app_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
)

func TestThePageSaysWhatBecameOfTheMail(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse(kim, 451)
	server.Refuse("typo@example.com", 550)
	c := s.create(`{` + trip + `,"audience":{"recipients":[{"email":"kim@example.com"},{"email":"typo@example.com"},{}]}}`)
	waiting := s.saveCity(c.Links[0].URL, "Leeds")
	s.visit(waiting).says("has not gone out yet")
	s.visit(s.saveCity(c.Links[1].URL, "Leeds")).says("could not be emailed")
	lacks(t, s.visit(s.saveCity(c.Links[2].URL, "Leeds")).page().Text(), "email")

	server.Refuse(kim, 0)
	s.clock.Advance(6 * time.Second)
	s.eventually("the page to tell of the mail", func() bool { return strings.Contains(s.visit(waiting).body, "We emailed") })
	equal(t, s.status(c).Pending[1].EmailStatus, "off") // the agent learns nothing from it

	s.post(strings.Trim(server.To(kim)[0].Header.Get("List-Unsubscribe"), "<>"), url.Values{}).is(200)
	lacks(t, s.visit(s.saveCity(c.Links[0].URL, "York")).page().Text(), "email")
	equal(t, len(server.To(kim)), 1)

	alone := start(t)
	lacks(t, alone.visit(alone.saveCity(alone.create(`{` + trip + `,` + toKim + `}`).Links[0].URL, "Leeds")).page().Text(), "email")
}

func TestAWaitingMailDoesNotFollowARecipientToANewAddress(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse(kim, 451)
	c := s.create(`{` + trip + `,"audience":{"recipients":[{"email":"kim@example.com"}]}}`)
	s.saveCity(c.Links[0].URL, "Leeds")
	s.update(c, `{"reissue":[{"recipientId":"`+c.Links[0].RecipientID+`","email":"bot@example.com"}]}`).is(200)

	s.clock.Advance(6 * time.Second)
	s.eventually("the mail to be skipped", func() bool {
		return must(s.Notify.Deliveries(t.Context(), operator, wire.DeliveriesInput{}))(t).Deliveries[0].State == wire.DeliverySkipped
	})
	equal(t, len(server.To("bot@example.com")), 0)
}

func TestTheMailIsInThePersonsLanguage(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{` + trip + `,"audience":{"recipients":[{"email":"kim@example.com","locale":"de"},{"email":"lee@example.com"}]}}`)
	for _, link := range c.Links {
		post := s.visit(link.URL).page().PressValue("save")
		post.Set("zone", "Asia/Tokyo")
		s.post(link.URL, post, "Accept-Language", "es").is(303)
	}
	equal(t, server.To(kim)[0].Subject(), "Ihr gespeicherter Entwurf: Trip")
	equal(t, server.To("lee@example.com")[0].Subject(), "Su borrador guardado: Trip")
	contains(t, server.To(kim)[0].Text, "21:00 Uhr (Asia/Tokyo)")
}
