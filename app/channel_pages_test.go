package app_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"sayso/delivery/slack/slacktest"
)

func TestTheCodePageOfAServerWithOnlySlack(t *testing.T) {
	slack := slacktest.Start(t, approver)
	s := start(t, slack.Env()...)
	link := s.create(`{"title":"Refund?","approval":{"verify":"email"},` + refund + `,` + approvers(1) + `}`).Links[0].URL
	decision := s.visit(link).says("We will send you a code on Slack").page().Pick("Approve").Submit()

	step := s.follow(link, decision).says("We have sent you a code on Slack.").page()
	lacks(t, step.Text(), "mail")
	wrong := s.follow(link, step.Fill(codeField, "1").Submit()).page()
	contains(t, wrong.Error(codeField), "from the newest message")

	code := regexp.MustCompile(`\b\d{8}\b`).FindString(slack.To(approver)[0].Text)
	s.follow(link, wrong.Fill(codeField, code).Submit()).says("You approved")
}

func TestACodeThatSlackHasNotCarried(t *testing.T) {
	slack := slacktest.Start(t)
	s := start(t, slack.Env()...)
	decide := func() reply {
		link := s.create(`{"title":"Refund?","approval":{"verify":"email"},` + refund + `,` + approvers(1) + `}`).Links[0].URL
		return s.follow(link, s.visit(link).page().Pick("Approve").Submit())
	}
	unknown := decide().says("We could not send your code", "The code could not be sent to you on Slack")
	lacks(t, unknown.page().Text(), "mail")

	slack.Fail(http.StatusServiceUnavailable)
	lacks(t, decide().says("Your code has not gone out on Slack yet").page().Text(), "mail")
}

func TestTheSavedDraftPageOfAServerWithOnlySlack(t *testing.T) {
	slack := slacktest.Start(t, kim, "lee@example.com")
	s := start(t, slack.Env()...)
	c := s.create(`{` + trip + `,"audience":{"recipients":[{"email":"kim@example.com"},{"email":"typo@example.com"},{"email":"lee@example.com"}]}}`)
	saysWithoutMail := func(draft, text string) {
		t.Helper()
		lacks(t, s.visit(draft).says(text).page().Text(), "mail")
	}

	saysWithoutMail(s.saveCity(c.Links[0].URL, "Leeds"), "We sent you the link on Slack.")
	equal(t, s.cityAt(slack.To(kim)[0].Link()), "Leeds")
	saysWithoutMail(s.saveCity(c.Links[1].URL, "York"), "The link could not be sent to you on Slack")
	slack.Fail(http.StatusServiceUnavailable)
	saysWithoutMail(s.saveCity(c.Links[2].URL, "Hull"), "The link has not gone out on Slack yet")
}

func TestThePrivacyPageTellsWhatGoesThroughOtherChannels(t *testing.T) {
	const heading, carried, codes = "What goes through other services", "the sender's name, the title, the deadline and your link", "Codes, with the decision"
	slack := slacktest.Start(t)

	onlyMail, _ := startWithMail(t)
	lacks(t, onlyMail.visit(onlyMail.url+"/privacy").is(200).body, heading)

	both, _ := startWithMail(t, slack.Env()...)
	lacks(t, both.visit(both.url+"/privacy").says(heading, "on Slack", carried).body, codes)

	onlySlack := start(t, slack.Env()...)
	onlySlack.visit(onlySlack.url+"/privacy").says(heading, "on Slack", carried, codes)
}

func TestSavingADraftWaitsForNoChannelThatHangs(t *testing.T) {
	slack := slacktest.Start(t, atAcme("kim"))
	s, _ := startWithBridge(t, []string{"kim"}, slack.Env()...)
	defer slack.Hold()()
	c := s.create(`{` + trip + `,"audience":{"recipients":[{"email":"kim@acme.example"}]}}`)
	s.visit(s.saveCity(c.Links[0].URL, "Leeds")).says("We sent you the link")
	lacks(t, s.log.String(), "delivery failed") // as Slack's attempt would have by the time it gave up
}

func TestTheDashboardSaysWhatEachChannelHasDone(t *testing.T) {
	s, _ := startWithBridge(t, []string{"kim"}, slacktest.Start(t).Env()...)
	c := s.create(staged("", "kim", "lee in 2"))
	text := s.console().get("/requests/"+c.RequestID).says("Slack: does not know them", "Bridge: sent").page().Text()
	equal(t, strings.Count(text, "when their turn comes"), 1)
	lacks(t, text, "mail")
}
