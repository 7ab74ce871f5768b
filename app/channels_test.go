package app_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/delivery/bridge/bridgetest"
	"sayso/delivery/carrier/carriertest"
	"sayso/delivery/mail/mailtest"
	"sayso/delivery/slack/slacktest"
	"sayso/delivery/teams/teamstest"
)

// startWithBridge serves with a bridge that knows these people at acme.example, and with no mail.
func startWithBridge(t testing.TB, names []string, env ...string) (*site, *bridgetest.Server) {
	t.Helper()
	var addresses []string
	for _, name := range names {
		addresses = append(addresses, atAcme(name))
	}
	bridge := bridgetest.Start(t, addresses...)
	return start(t, append(bridge.Env(), env...)...), bridge
}

// sentForm returns one that Sayso sends to people at acme.example. more is further members, each with its comma.
func sentForm(more string, names ...string) string {
	var recipients []string
	for _, name := range names {
		recipients = append(recipients, fmt.Sprintf(`{"email":%q}`, atAcme(name)))
	}
	return `{"title":"Lunch?","sendEmail":true,` + more + `"audience":{"recipients":[` + strings.Join(recipients, ",") + `]}}`
}

// message waits for someone's nth message, from 1.
func (s *site) message(service *carriertest.Service, name string, nth int) carriertest.Message {
	s.t.Helper()
	s.eventually("a message to "+name, func() bool { return len(service.To(atAcme(name))) >= nth })
	return service.To(atAcme(name))[nth-1]
}

// reach says what each channel did with a link.
func reach(mail wire.EmailStatus, channels wire.Channels) string {
	return string(mail) + " " + string(wire.Encode(channels))
}

func TestAnApprovalNeedsOnlyAChat(t *testing.T) {
	slack := slacktest.Start(t, atAcme("kim"))
	s := start(t, slack.Env()...)
	s = s.as(s.newKey("strict", wire.KeyInput{RequireVerify: new(true)}))
	c := s.create(staged(`"reason":"a marker","details":{"total":"another marker"}`, "kim"))
	equal(t, c.Links[0].URL+reach(c.Links[0].Email, c.Links[0].Channels), `off {"slack":"sent"}`)
	contains(t, c.Next, "Sayso sends each person their link")

	invitation := s.message(slack.Service, "kim", 1)
	for _, part := range []string{"strict asks for your approval", "Buy 12 laptops?", "8 March 2027"} {
		contains(t, invitation.Text, part)
	}
	lacks(t, string(invitation.Body), "marker")

	held := decode[wire.Confirmation](s.answer(invitation.Link(), `{"decision":"approved","comment":"a marker"}`).is(202))
	equal(t, held.EmailStatus, "sent")
	code := s.message(slack.Service, "kim", 2)
	lacks(t, string(code.Body), "marker")
	s.enter(invitation.Link(), held.ConfirmationID, eightDigits.FindString(code.Text)).is(201)
	status := s.status(c)
	equal(t, fmt.Sprint(status.Verdict, " ", status.Unverified), "approved false")
}

func TestACodeGoesByMailWhereThereIsMail(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{})
	s, bridge := startWithBridge(t, []string{"kim"}, server.Env()...)
	c := s.create(staged(`"verify":"email"`, "kim"))
	equal(t, reach(c.Links[0].Email, c.Links[0].Channels), `sent {"bridge":"sent"}`)
	s.confirm(server, atAcme("kim"), s.message(bridge.Service, "kim", 1).Link(), `{"decision":"approved"}`).is(201)
	equal(t, len(bridge.Messages()), 1)
}

func TestACodeHasGoneIfOneChannelTookIt(t *testing.T) {
	slack := slacktest.Start(t)
	s, bridge := startWithBridge(t, []string{"kim"}, slack.Env()...)
	c := s.create(`{"title":"a","approval":{},"audience":{"recipients":[{"email":"kim@acme.example"},{"email":"lee@acme.example"}]}}`)
	for i, want := range []wire.EmailStatus{"sent", "failed"} {
		s.answer(c.Links[i].URL, `{"decision":"approved"}`).is(202)
		s.pass(0, c)
		equal(t, s.status(c).Pending[i].CodeStatus, want)
	}
	equal(t, len(bridge.Messages()), 1)
}

func TestSomeoneWhomOneChannelDoesNotKnowIsReachedByAnother(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{})
	server.Refuse(atAcme("lee"), 550)
	s, _ := startWithBridge(t, []string{"lee"}, server.Env()...)
	c := s.create(staged("", "kim", "lee"))
	equal(t, reach(c.Links[0].Email, c.Links[0].Channels), `sent {"bridge":"unknown"}`)
	equal(t, reach(c.Links[1].Email, c.Links[1].Channels), `failed {"bridge":"sent"}`)
	lacks(t, c.Next+strings.Join(c.Warnings, "")+s.status(c).Next, "reissue")
}

func TestTeamsHidesNoMistypedAddress(t *testing.T) {
	s, server := startWithMail(t, teamstest.Start(t).Env()...)
	server.Refuse(atAcme("mik"), 550)
	mistyped := s.create(staged("", "mik"))
	contains(t, mistyped.Warnings[0], "refused 1")
	contains(t, mistyped.Next, "reissue")
	contains(t, s.status(mistyped).Next, "reissue")

	c := s.create(staged("", "kim"))
	s.answer(s.invitation(server, "kim").Link(), delegateTo(atAcme("mik"))).is(200)
	s.pass(0, c)
	equal(t, s.status(c).Pending[0].Email, atAcme("kim")) // the seat has come back
}

func TestAChannelThatIsDownHidesNoMistypedAddress(t *testing.T) {
	slack := slacktest.Start(t)
	slack.Fail(503)
	s, server := startWithMail(t, slack.Env()...)
	server.Refuse(atAcme("mik"), 550)
	c := s.create(staged("", "mik"))
	contains(t, c.Warnings[0], "refused 1")
	contains(t, s.status(c).Next, "reissue")
}

func TestSomeoneWhomNoChannelKnowsIsToldToTheAgent(t *testing.T) {
	s, bridge := startWithBridge(t, []string{"kim", "lee"})
	c := s.create(staged("", "lea"))
	contains(t, c.Warnings[0], "No channel knows the address of 1")
	contains(t, c.Next, "could not be sent")
	contains(t, s.status(c).Next, "could not be sent")

	s.update(c, `{"reissue":[{"recipientId":"`+c.Links[0].RecipientID+`","email":"kim@acme.example"}]}`).is(200)
	s.answer(s.message(bridge.Service, "kim", 1).Link(), delegateTo(atAcme("lea"))).is(200)
	contains(t, s.message(bridge.Service, "kim", 2).Text, "could not be delivered") // the seat has come back
	equal(t, s.status(c).Pending[0].Email, atAcme("kim"))
}

func TestAChannelThatHangsDelaysNoOther(t *testing.T) {
	server, slack := mailtest.Start(t, mailtest.Options{}), slacktest.Start(t, atAcme("kim"))
	s, bridge := startWithBridge(t, []string{"kim"}, slices.Concat(server.Env(), slack.Env())...)
	defer slack.Hold()()
	defer server.Hold()()
	const approvals = 12 // more than either has connections
	var creating []func() wire.Created
	for range approvals {
		creating = append(creating, background(func() wire.Created { return s.create(staged("", "kim")) }))
	}
	s.message(bridge.Service, "kim", approvals)
	s.eventually("the bridge's outcomes", func() bool {
		delivered := wire.DeliveriesInput{Kind: wire.DeliveryBridge, State: wire.DeliveryDelivered}
		return len(must(s.Notify.Deliveries(t.Context(), operator, delivered))(t).Deliveries) == approvals
	})
	s.waiters(approvals)
	s.clock.Advance(3 * time.Second)
	for _, created := range creating {
		c := created()
		equal(t, reach(c.Links[0].Email, c.Links[0].Channels), `queued {"slack":"queued","bridge":"sent"}`)
		lacks(t, strings.Join(c.Warnings, ""), "taken")
	}
}

func TestRemindersAndOptOutsHoldAcrossChannels(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{})
	s, bridge := startWithBridge(t, []string{"kim", "lee"}, append(server.Env(), "SAYSO_REMINDERS_MAX_PER_PERSON=2")...)
	c := s.create(sentForm(`"reminders":["1d"],`, "kim", "lee"))
	equal(t, len(s.status(c).Pending[0].RemindersDue), 1)
	s.post(s.message(bridge.Service, "lee", 1).Links[1], url.Values{}).is(200)
	counts := func(name string) string {
		return fmt.Sprint(len(server.To(atAcme(name))), len(bridge.To(atAcme(name))))
	}

	s.pass(day, c)
	equal(t, counts("kim")+", "+counts("lee"), "2 2, 1 1")
	contains(t, s.remind(c, "").Skipped[0].Reason, "reminders.min_gap")
	s.clock.Advance(day)
	reminded := s.remind(c, "")
	equal(t, reach(reminded.Sent[0].EmailStatus, reminded.Sent[0].Channels), `sent {"bridge":"sent"}`)
	contains(t, reminded.Skipped[0].Reason, "opted out")
	s.clock.Advance(day)
	contains(t, s.remind(c, "").Skipped[0].Reason, "reminders.max_per_person")

	s.create(sentForm("", "lee"))
	equal(t, counts("kim")+", "+counts("lee"), "3 3, 1 1")
}

func TestAReminderIsNotRepeatedByAChannelThatWasDown(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{})
	s, bridge := startWithBridge(t, []string{"kim"}, server.Env()...)
	bridge.Fail(503)
	c := s.create(sentForm(`"reminders":["1d"],`, "kim"))
	s.pass(day, c)
	bridge.Fail(0)
	s.pass(time.Hour, c)
	s.pass(day, c)
	equal(t, fmt.Sprint(len(server.To(atAcme("kim"))), len(bridge.Messages())), "2 1")
}

func TestAReminderFindsSomeoneWhoHasJoinedAChannel(t *testing.T) {
	slack := slacktest.Start(t)
	s := start(t, slack.Env()...)
	c := s.create(staged("", "kim"))
	contains(t, s.remind(c, "").Skipped[0].Reason, "does not know")
	slack.Add(slacktest.Person{Address: atAcme("kim")})
	equal(t, s.remind(c, "").Sent[0].Channels.Slack, "sent")
	contains(t, s.message(slack.Service, "kim", 1).Text, "asks for your approval")
}

func TestAFailedReminderLeavesItsInvitationSent(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","reminders":["1d"],` + toKim + `}`)
	server.Refuse(kim, 552)
	s.pass(day, c)
	status := s.status(c)
	equal(t, status.Pending[0].EmailStatus, "sent")
	lacks(t, status.Next, "reissue")
}

func TestOwnersAdminsAndDraftsNeedNoMail(t *testing.T) {
	s, bridge := startWithBridge(t, []string{"kim", "ava", "ops"}, "SAYSO_ADMIN_EMAILS="+atAcme("ops"))
	s = s.as(s.newKey("owned", wire.KeyInput{Owner: new(atAcme("ava"))}))
	c := s.create(`{` + trip + `,"notifyEmail":"complete","audience":{"recipients":[{"email":"kim@acme.example"}]}}`)
	draft := s.saveCity(c.Links[0].URL, "Leeds")
	equal(t, strings.HasSuffix(s.message(bridge.Service, "kim", 1).Link(), draft), true)

	report := c.Links[0].URL + "/report"
	fields := s.visit(report).page().Submit()
	fields.Set("reason", "spam")
	fields.Set("comment", "a marker")
	s.post(report, fields)
	lacks(t, string(s.message(bridge.Service, "ops", 1).Body), "marker")

	s.answer(c.Links[0].URL, `{"decision":"declined"}`).is(201)
	contains(t, s.message(bridge.Service, "ava", 1).Text, "Declined: 1")
}

func TestAGateNeedsOnlyAChannel(t *testing.T) {
	bridge, file := bridgetest.Start(t, kim), t.TempDir()+"/config.yaml"
	writeGate(t, file, "approvers: [kim@example.com]")
	g := gated{site: start(t, append(bridge.Env(), "SAYSO_CONFIG="+file)...)}
	g.call(wire.GatePending, "refund", `{"amount":70}`)
	g.answer(bridge.To(kim)[0].Link(), `{"decision":"approved"}`).is(201)
	g.call(wire.GateAllow, "refund", `{"amount":70}`)
}
