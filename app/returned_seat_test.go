package app_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

func TestASeatComesBackInItsHoldersLanguageAndZone(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse(atAcme("mxa"), 550)
	c := s.create(`{"title":"a","sendEmail":true,"approval":{},"audience":{"recipients":[{"email":"kim@acme.example","locale":"de","timeZone":"Asia/Tokyo"}]}}`)
	s.answer(s.invitation(server, "kim").Link(), delegateTo(atAcme("mxa"))).is(200)
	s.pass(0, c)
	again := server.To(atAcme("kim"))[1]
	contains(t, again.Text, "nicht zugestellt")
	contains(t, again.Text, "Tokyo")
}

func TestAnAgentCannotKeepASeatFromComingBack(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse(atAcme("mxa"), 450)
	c := s.create(staged("", "kim"))
	s.answer(s.invitation(server, "kim").Link(), delegateTo(atAcme("mxa"))).is(200)
	s.update(c, `{"reissue":[{"recipientId":"`+s.status(c).Pending[0].RecipientID+`"}]}`).is(200)
	server.Refuse(atAcme("mxa"), 550)
	s.pass(time.Minute, c)
	equal(t, s.status(c).Pending[0].Email, atAcme("kim"))
}

func TestADelegateWhoseReminderFailsHasBeenTold(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged("", "kim"))
	kim := s.invitation(server, "kim").Link()
	s.answer(kim, delegateTo(atAcme("max"))).is(200)
	server.Refuse(atAcme("max"), 550)
	s.pass(4*day, c)
	pending := s.status(c).Pending[0]
	equal(t, fmt.Sprintln(pending.Email, pending.EmailStatus), "max@acme.example sent\n")
	lacks(t, s.visit(kim).says("You passed it on").body, "has not been told")
}

func TestTheMailToSomeoneWhoHasLeftIsNotRetried(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse(atAcme("mxa"), 550)
	c := s.create(staged("", "kim"))
	s.answer(s.invitation(server, "kim").Link(), delegateTo(atAcme("mxa"))).is(200)
	deliveries := s.deliveries(c)
	failed := deliveries[slices.IndexFunc(deliveries, func(d wire.Delivery) bool { return d.State == wire.DeliveryFailed })]
	contains(t, s.api("POST", "/v1/deliveries/"+failed.ID+"/retry", "").fails(fault.Conflict).Detail, "no longer in the request")
}
