package e2e

import (
	"net/http"
	"testing"
)

const toAnyone = `{"title":"Where to?","audience":{"kind":"open"}}`

func TestATabThatMissedTheAnswerDoesNotSendItAgain(t *testing.T) {
	t.Parallel()
	r := serve(t).create(toAnyone)
	first := open(t, r.Link)
	second := first.openBeside(r.Link)
	first.fill("Your answer", "Lisbon")
	second.wantValue("Your answer", "Lisbon")
	first.send()

	want(second, true, `dispatchEvent(new Event("focus"))`)

	second.see("Thank you", "Lisbon")
	r.wantAnswer(`{"answer":"Lisbon"}`)
}

func TestAnOpenLinksReceiptStaysInItsOwnBrowser(t *testing.T) {
	t.Parallel()
	r := serve(t).create(toAnyone)
	sender := open(t, r.Link)
	sender.fill("Your answer", "Lisbon")
	sender.send()

	sender.reload()
	sender.see("Thank you", "Lisbon")

	friend := open(t, read[string](sender, "location.href"))
	friend.miss("Lisbon")
	friend.fill("Your answer", "Porto")
	friend.send()
	if got := r.status().Counts.Answered; got != 2 {
		t.Errorf("got %d answers, want 2", got)
	}
}

func TestAnEditAfterALostReplyIsSaidNotToBeRecorded(t *testing.T) {
	t.Parallel()
	s, l := serveOverLine(t)
	r := s.create(toAnyone)
	p := open(t, r.Link)
	l.mute.Store(true)
	p.fill("Your answer", "Lisbon")
	p.tap("Send")
	p.see(dropped)
	p.fill("Your answer", "Porto")
	p.tap("Send")
	p.settle()
	l.mute.Store(false)

	p.tap("Send")

	for range 2 {
		p.see("Already sent", "What you changed after sending was not recorded", "Porto", "Lisbon")
		p.reload()
	}
	r.wantAnswer(`{"answer":"Lisbon"}`)
}

func TestADraftOfALinkThatHasEndedCanBeCopied(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(contact)
	p := open(t, r.Link)
	p.fill("Name", "Jordan")
	r.server.call(http.MethodDelete, r.path(), "")

	for range 2 {
		p.reload()
		p.see("This request is closed", "Not recorded: copy what you need", "Jordan")
	}
	want(p, 0, "localStorage.length")
}

func TestGoingBackBringsBackNothingOld(t *testing.T) {
	t.Parallel()
	r := serve(t).create(toAnyone)
	p := open(t, r.Link)
	leaveAndReturn := func() {
		p.tap("Privacy")
		p.tap("Back to the form")
	}
	p.fill("Your answer", "Lis")
	leaveAndReturn()
	p.fill("Your answer", "Lisbon")

	p.goBack(2)

	p.see(restored)
	p.wantValue("Your answer", "Lisbon")
	leaveAndReturn()
	p.send()

	p.goBack(2)

	want(p, true, `document.documentElement.classList.contains("has-form")`)
	p.wantValue("Your answer", "")
	r.wantAnswer(`{"answer":"Lisbon"}`)
}

func TestATabThatWasLeftWritesNothing(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(contact)
	left := open(t, r.Link)
	left.fill("Name", "Jo")
	r.server.call(http.MethodPatch, r.path(), `{"title":"A new title"}`)
	front := left.openBeside(r.Link)
	want(left, true, `Boolean(Storage.prototype.setItem = () => window.wrote = true)`)

	front.fill("Name", "Jordan")
	want(left, true, `person.control("Name").closest("[inert]") !== null || person.value("Name") === "Jordan"`)
	want(left, true, `(document.activeElement.blur(), dispatchEvent(new Event("focus")))`)

	left.wantValue("Name", "Jordan")
	left.settle()
	want(left, false, `"wrote" in window`)
}

func TestStartingAgainInOneTabLeavesTheOtherItsAnswers(t *testing.T) {
	t.Parallel()
	r := serve(t).create(toAnyone)
	first := open(t, r.Link)
	first.fill("Your answer", "Lisbon")
	second := first.openBeside(r.Link)

	second.tap("Start again")
	second.see("The form has been cleared")
	second.fill("Your answer", "Porto")

	first.wantValue("Your answer", "Porto")
	want(first, true, `dispatchEvent(new Event("focus"))`)
	first.tap("Switch to them")
	first.wantValue("Your answer", "Lisbon")
}

func TestAReceiptThatCannotBeLoadedIsNotReplacedByTheForm(t *testing.T) {
	t.Parallel()
	s, l := serveOverLine(t)
	p := open(t, s.create(toAnyone).Link)
	p.fill("Your answer", "Lisbon")
	p.send()
	l.badGateway.Store(true)

	p.reload()
	p.see("Your answer was sent, but")
	p.miss("Send")

	l.badGateway.Store(false)
	p.tap("Try again")
	p.see("Thank you", "Lisbon")
}
