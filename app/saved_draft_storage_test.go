package app_test

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

func TestASaveThatIsRefusedSaysWhyAndKeepsTheInput(t *testing.T) {
	s := start(t, "SAYSO_UPLOADS_MAX_PER_REQUEST=10MB")
	link := s.create(`{` + trip + `}`).Links[0].URL
	page := s.visit(link).page().Fill("City", "Leeds")

	large := s.postWithFile(link, page.Press(saveLater), page.Name("Scan"), "a", make([]byte, 10_000_001)).is(303)
	withoutFile := s.visit(large.header.Get("Location")).page()
	equal(t, withoutFile.Value("City"), "Leeds")
	contains(t, withoutFile.Error("Scan"), "10 MB")

	card := s.post(link, page.Fill("City", "4111 1111 1111 1111").Press(saveLater)).is(422).says("Not saved").page()
	contains(t, card.Error("City"), "looks like a card number")
	reason := s.visit(link).page().Fill("Say why", "4111 1111 1111 1111")
	contains(t, s.post(link, reason.Press(saveLater)).is(422).page().Error("Say why"), "looks like a card number")
	lacks(t, s.files(), "4111+1111")
	draft := s.save(link, card.Pick("What I typed is no card number, key or token"))
	equal(t, s.cityAt(draft), "4111 1111 1111 1111")

	s.upload(link, "a", make([]byte, 9_990_000)).is(201)
	long := strings.Repeat("x", 20_000)
	equal(t, s.post(draft, s.visit(draft).page().Fill("City", long).Press(saveLater)).is(422).says("no room").page().Value("City"), long)
	equal(t, s.cityAt(draft), "4111 1111 1111 1111")

	preview := decode[wire.Preview](s.api("POST", "/v1/requests/preview", `{`+trip+`}`).is(200)).URL
	s.post(preview, s.visit(preview).page().Press(saveLater)).is(200).says("a preview stores no drafts")
}

func TestDraftsAndVersionsAreLimited(t *testing.T) {
	s := start(t)
	link := s.create(`{` + trip + `}`).Links[0].URL
	page := s.visit(link).page()
	draft := s.save(link, page)
	for i := range 19 {
		s.saveCity(link, "Leeds")
		s.save(link, page.Fill("City", fmt.Sprint(i)))
	}
	s.post(link, s.visit(link).page().Press(saveLater)).is(422).says("too many saved drafts")
	s.post(link, page.Fill("City", "York").Press(saveLater)).is(422).says("too many saved drafts")
	s.saveCity(draft, "York")
}

func TestAFullQuotaTakesOnlyOldFilesThatNoDraftNeeds(t *testing.T) {
	s := start(t, "SAYSO_UPLOADS_MAX_PER_REQUEST=10MB")
	c := s.create(`{` + trip + `,` + toAnyone + `}`)
	file := make([]byte, 3_000_000)
	draft := s.saveWithScan(c.URL, s.visit(c.URL).page().Fill("City", "Leeds"), "saved.pdf", file)
	var unsaved []string
	for range 2 {
		s.clock.Advance(time.Minute)
		unsaved = append(unsaved, decode[wire.File](s.upload(c.URL, "a", file).is(201)).FileID)
	}
	s.upload(c.URL, "a", file).fails(fault.TooLarge, "")

	s.clock.Advance(3 * day)
	must(s.Retention.Sweep(t.Context()))(t)
	s.upload(c.URL, "a", file).is(201)

	s.answer(c.URL, `{"data":{"city":"York","scan":"`+unsaved[0]+`"}}`).fails(fault.InvalidAnswer, "/scan")
	s.answer(c.URL, `{"data":{"city":"York","scan":"`+unsaved[1]+`"}}`).is(201)
	sent := s.visit(draft).says("saved.pdf").page().Submit()
	for range 2 { // a file from days ago does not make the second tap a fault
		s.follow(draft, sent).says("Thank you", "saved.pdf")
	}
	equal(t, len(s.status(c).Responses), 2)
}

func TestSavedDraftsAreExportedAndErased(t *testing.T) {
	s := start(t)
	named, open := s.create(`{` + trip + `,` + toKim + `}`).Links[0].URL, s.create(`{`+trip+`,`+toAnyone+`}`).URL
	own := s.saveCity(named, "qqnamed")
	var others string
	for range 25 {
		others = s.saveCity(open, "joakim@example.com")
	}
	byAddress := s.saveWithScan(open, s.visit(open).page().Fill("City", " KIM@example.com"), "qqfile", []byte("qqscan"))

	exported := s.shell().prints("people", "export", kim)
	for _, part := range []string{"qqnamed", "qqfile", "savedAt"} {
		contains(t, exported, part)
	}
	for _, part := range []string{"joakim", path.Base(own), path.Base(byAddress)} {
		lacks(t, exported, part)
	}

	equal(t, must(s.Retention.ErasePerson(t.Context(), operator, kim))(t).Places, 2)
	for _, marker := range []string{"qqnamed", "qqfile", "qqscan"} {
		s.forgets(marker)
	}
	s.visit(byAddress).is(404)
	equal(t, s.cityAt(others), "joakim@example.com")
	s.visit("/privacy").says("If you save a form to finish later")
}

func TestASavedDraftSurvivesAMove(t *testing.T) {
	s := start(t)
	link := s.create(`{` + trip + `}`).Links[0].URL
	draft := s.saveWithScan(link, s.visit(link).page().Fill("City", "Leeds"), "ticket.pdf", []byte("%PDF"))
	file := s.backUp()
	s.stop()

	s.moveToEmpty()
	s.shell().prints("restore", file)
	s.serve()
	s.follow(draft, s.visit(draft).page().Submit()).says("Leeds", "ticket.pdf")
}
