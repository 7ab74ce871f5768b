package app_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/render/form"
)

const amountToEdit = `"prefill":{"amount":120},"schema":{"properties":{"amount":{"type":"integer"},"scan":{"type":"string","format":"binary"},"letter":{"type":"string","maxLength":20000}}}`

func editableForKim() string {
	return strings.Replace(staged("", "kim"), "{", "{"+amountToEdit+",", 1)
}

// After a lost reply and a reload, the script posts the device's draft with do=redraw, to learn what became of it.
func TestADraftThatWasPassedOnIsNotCalledUnrecorded(t *testing.T) {
	s, server := startWithMail(t)
	s.create(editableForKim())
	kim := s.invitation(server, "kim").Link()
	page := s.visit(kim).page().Fill("Amount", "50").Fill("Comment", "Yours now").Fill(delegateField, atAcme("max"))
	sent, draft := page.Press(passItOn), page.Submit()
	draft.Set("do", "redraw")
	s.post(kim, sent).is(303)
	lacks(t, s.post(kim, draft).is(200).body, "Not recorded")

	s.clock.Advance(time.Hour)
	lacks(t, s.post(kim, sent).is(200).body, "max@")
	lacks(t, s.post(kim, draft).is(200).body, "Not recorded")
	draft.Set("comment", "Yours") // a guess at its beginning tells nothing
	s.post(kim, draft).is(409).says("Not recorded", "Yours")
}

func TestEditsThatWentIntoTheCommentAreNotCalledUnrecorded(t *testing.T) {
	s, server := startWithMail(t)
	s.create(editableForKim())
	kim := s.invitation(server, "kim").Link()
	page := s.visit(kim).page().Fill("Amount", "50").Fill("Comment", "Less").Pick("Request changes")
	draft := page.Submit()
	s.post(kim, draft).is(303)
	draft.Set("do", "redraw")
	lacks(t, s.post(kim, draft).is(200).body, "Not recorded")
	s.post(kim, page.Fill("Amount", "40").Submit()).is(409).says("Not recorded", "40")
}

func TestEditsThatAreTooLongForTheCommentAreNamedAsTheCause(t *testing.T) {
	s, server := startWithMail(t)
	s.create(editableForKim())
	kim := s.invitation(server, "kim").Link()
	post := s.visit(kim).page().Fill("Letter", strings.Repeat("word ", 2500)).Fill("Comment", "So").Pick("Request changes").Submit()
	contains(t, s.post(kim, post).is(422).page().Error("Comment"), "What you entered in the fields")
}

func TestAFileIsNotReducedToItsNameInAComment(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(editableForKim())
	kim := s.invitation(server, "kim").Link()
	page := s.visit(kim).page().Fill("Comment", "See the quote")
	scan, file := page.Name("Scan"), decode[wire.File](s.upload(kim, "quote.txt", []byte("50")).is(201))
	for _, post := range []url.Values{page.Pick("Request changes").Submit(), page.Fill(delegateField, atAcme("max")).Press(passItOn)} {
		post.Set(strings.TrimSuffix(scan, form.FileSuffix), file.FileID)
		page := s.post(kim, post).is(422).says("a file can go only with an approval", "quote.txt").page()
		equal(t, page.Value("Comment"), "See the quote")
	}
	equal(t, s.status(c).Pending[0].Email, atAcme("kim"))
}
