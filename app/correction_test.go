package app_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
)

const (
	shippingFields = `"name":{"type":"string"},"street":{"type":"string"},"zip":{"type":"string"},"scan":{"type":"string","format":"binary"}`
	shippingForm   = `{"title":"Where to?","schema":{"type":"object","required":["name","street"],"properties":{` + shippingFields + `}},"prefill":{"zip":"0000"},
		"audience":{"recipients":[{"name":"Jordan","email":"jordan@example.com","locale":"en-GB"},{"name":"Kim"},{"name":"Lee"}]}}`
	onlyJordan = `"audience":{"recipients":[{"name":" jordan "}]}`
)

// shipped returns a form that Jordan has answered with a file, Kim without one, and Lee not at all.
func (s *site) shipped() (c wire.Created, scan wire.File) {
	s.t.Helper()
	c = s.create(shippingForm)
	scan = decode[wire.File](s.upload(c.Links[0].URL, "id.txt", []byte(strings.Repeat("zqscan", 100_000))).is(201))
	s.answer(c.Links[0].URL, `{"data":{"name":"Zqjordan","street":"Elm 1","scan":"`+scan.FileID+`"}}`).is(201)
	s.answer(c.Links[1].URL, `{"data":{"name":"Kim K","street":"Ash 5","zip":"123"}}`).is(201)
	return c, scan
}

func TestAPersonCorrectsOneFieldAndKeepsTheirFile(t *testing.T) {
	s := start(t)
	first, _ := s.shipped()
	second := s.revise(first, onlyJordan+`,"editable":["street"]`)
	contains(t, strings.Join(second.Warnings, " "), "leaves out 1 of its people")
	person := s.status(second).Pending[0]
	equal(t, person.Name+" "+person.Email, "Jordan jordan@example.com")
	s.close(first, "?erase=true").is(200)
	s.sweep()

	link := second.Links[0].URL
	page := s.visit(link).says("You can change only this: Street", "Zqjordan", "id.txt").page()
	equal(t, fmt.Sprintln(page.Value("Street"), page.Has("Name"), page.Has("Zip"), strings.Contains(page.Text(), "0000")), "Elm 1 false false false\n")
	post := page.Fill("Street", "Oak 2").Submit()
	post.Set("f_name", "Forged")
	s.post(link, post).is(303)
	s.post(link, post).is(303)
	s.visit(link).says("Changed: Street", "Elm 1 → Oak 2", "id.txt")

	response := s.status(second).Responses[0]
	file := response.Files[0]
	equal(t, string(response.Data), `{"name":"Zqjordan","street":"Oak 2","scan":"`+file.FileID+`"}`)
	equal(t, string(response.Changes), `[{"pointer":"/street","from":"Elm 1","to":"Oak 2"}]`)
	equal(t, hashOf(s.visit(file.URL).is(200).body), file.SHA256)
	equal(t, file.SHA256, hashOf(strings.Repeat("zqscan", 100_000)))
	contains(t, s.api("GET", "/v1/requests/"+second.RequestID+"/export", "").is(200).body, `"Changes","Files","Revises"`)
	contains(t, s.api("GET", "/v1/requests/"+second.RequestID+"/export?format=jsonl", "").is(200).body, `"revises":"`+first.RequestID)

	s.close(second, "?erase=true").is(200)
	s.forgets("zqscan")
	s.forgets("zqjordan")
	equal(t, s.holdsChunks(), false)
}

// holdsChunks reports whether any file's content is still in the store.
func (s *site) holdsChunks() bool {
	return countRows(s.t, s.anotherProcess(), "chunks") > 0
}

func TestTheLocksHoldForJSON(t *testing.T) {
	s := start(t)
	first, _ := s.shipped()
	link := s.revise(first, onlyJordan+`,"editable":["/street","/zip"]`).Links[0].URL
	page := s.described(link)
	equal(t, fmt.Sprintln(page.Correction, page.Editable), "true [/street /zip]\n")
	other := decode[wire.File](s.upload(link, "b.txt", []byte("b")).is(201))
	s.answer(link, `{"data":{"street":"a","name":"Al","scan":"`+other.FileID+`"}}`).fails(fault.InvalidAnswer, "/name", "/scan")
	sent := decode[wire.Sent](s.answer(link, `{"data":{"street":"Elm 1","zip":"9"}}`).is(201))
	contains(t, string(sent.Data), `"name":"Zqjordan"`)
}

func TestAFileCanBeReplacedOrKeptThroughSeveralRevisions(t *testing.T) {
	s := start(t)
	first, scan := s.shipped()
	second := s.revise(first, onlyJordan)
	s.answer(second.Links[0].URL, `{"decision":"declined"}`).is(201)
	s.sweep()
	third := s.revise(second, "")
	s.close(second, "?erase=true").is(200)
	s.sweep()
	equal(t, len(s.api("GET", "/v1/files/"+scan.FileID, "").is(200).body), 600_000)
	s.close(first, "?erase=true").is(200)
	s.sweep()

	// A saved draft and a new link keep it too.
	link := s.reissue(third, 0, "").URL
	draft := s.post(link, s.visit(link).says("Change what is needed").page().Press("Save and finish later")).is(303).header.Get("Location")
	s.post(draft, s.visit(draft).says("id.txt").page().Submit()).is(303)
	kept := s.status(third).Responses[0]
	equal(t, string(kept.Changes), "[]")
	equal(t, len(s.visit(kept.Files[0].URL).is(200).body), 600_000)

	fourth := s.revise(third, `"editable":["/scan"]`)
	s.close(third, "?erase=true").is(200)
	other := decode[wire.File](s.upload(fourth.Links[0].URL, "b.txt", []byte("b")).is(201))
	s.sendFile(fourth.Links[0].URL, other).is(201)
	equal(t, string(s.status(fourth).Responses[0].Changes), fmt.Sprintf(`[{"pointer":"/scan","from":%q,"to":%q}]`, kept.Files[0].FileID, other.FileID))
	s.visit(fourth.Links[0].URL).says("id.txt → b.txt")
	s.forgets("zqscan")
}

func TestEachPersonStartsFromTheirOwnAnswerOrNone(t *testing.T) {
	s := start(t)
	first, _ := s.shipped()
	second := s.revise(first, `"editable":["/street"],"prefill":{"street":"Suggested"}`)
	contains(t, strings.Join(second.Warnings, " "), "1 of these people had not answered")
	equal(t, string(s.described(second.Links[1].URL).Prefill), `{"name":"Kim K","street":"Suggested","zip":"123"}`)
	equal(t, s.visit(second.Links[2].URL).page().Has("Name"), true)

	// Whoever gets a link in someone's place starts from nothing.
	for i, who := range []string{`"email":"max@example.com"`, `"name":"Max"`} {
		page := s.described(s.reissue(second, i, who).URL)
		equal(t, fmt.Sprintln(page.Correction, string(page.Prefill)), `false {"street":"Suggested"}`+"\n")
		equal(t, s.onward(first.Links[i].URL), "")
	}
}

func TestPeopleAreMatchedByAddressElseByName(t *testing.T) {
	s := start(t)
	for entries, want := range map[string]string{
		`{"email":"Jordan@Example.com","name":"Kim"}`:         "Zqjordan",
		`{"email":"jordan+2@example.com"}`:                    "Zqjordan",
		`{"name":"KIM","email":"kim@example.com"}`:            "Kim K",
		`{"name":"Jordan","email":"another@example.com"}`:     "",
		`{"name":"Kim"},{"name":"Kim","email":"k@a.example"}`: "",
		`{}`: "",
	} {
		first, _ := s.shipped()
		second := s.revise(first, `"audience":{"recipients":[`+entries+`]}`)
		equal(t, entries+s.visit(second.Links[0].URL).page().Value("Name"), entries+want)
		equal(t, strings.Contains(strings.Join(second.Warnings, " "), "start from an empty form"), want == "")
	}
}

func TestOnePersonIsCorrectedAfterAnother(t *testing.T) {
	s := start(t)
	first, _ := s.shipped()
	second := s.revise(first, onlyJordan+`,"editable":["/street"]`)
	s.answer(second.Links[0].URL, `{"data":{"street":"Oak 2"}}`).is(201)
	third := s.revise(second, `"audience":{"recipients":[{"name":"Kim"}]}`)
	s.visit(third.Links[0].URL).says("only this: Street", "Kim K")
	equal(t, s.onward(first.Links[1].URL), third.Links[0].URL)
	equal(t, s.onward(first.Links[0].URL), "")

	fourth := s.revise(third, onlyJordan+`,"editable":[]`)
	equal(t, s.visit(fourth.Links[0].URL).page().Value("Street"), "Oak 2")
	equal(t, s.onward(first.Links[0].URL), fourth.Links[0].URL)
}

func TestACorrectionOutlastsANewSchema(t *testing.T) {
	s := start(t)
	first, _ := s.shipped()
	second := s.revise(first, `"audience":{"recipients":[{"name":"Kim"}]},"editable":["/street"],"schema":{"type":"object","required":["name","street","phone"],
		"properties":{"name":{"type":"string","minLength":8},"street":{"type":"string"},"phone":{"type":"string"},"note":{"type":"string"}}}`)
	contains(t, strings.Join(second.Warnings, " "), "can also change /name, /phone.")
	link := second.Links[0].URL
	page := s.visit(link).page()
	equal(t, page.Has("Note"), false)
	page = s.post(link, page.Fill("Phone", "1").Submit()).is(422).page()
	s.post(link, page.Fill("Name", "Kim Keller").Submit()).is(303)
	equal(t, string(s.status(second).Responses[0].Changes),
		`[{"pointer":"/name","from":"Kim K","to":"Kim Keller"},{"pointer":"/zip","from":"123"},{"pointer":"/phone","to":"1"}]`)
	s.visit(link).says("(empty) → 1")
}

func TestAPersonsExportAndErasureCoverTheCopies(t *testing.T) {
	s := start(t)
	first, _ := s.shipped()
	second := s.revise(first, "")
	s.close(first, "?erase=true").is(200)
	record := must(s.Retention.ExportPerson(t.Context(), operator, "jordan@example.com"))(t).Requests[0]
	contains(t, string(record.EarlierAnswer), "Zqjordan")
	equal(t, record.Unsent[0].Name, "id.txt")

	must(s.Retention.ErasePerson(t.Context(), operator, "jordan@example.com"))(t)
	s.forgets("zqscan")
	s.forgets("zqjordan")
	equal(t, s.visit(second.Links[1].URL).page().Value("Name"), "Kim K")
}

func TestAnAnswerThatRacesItsRevisionIsCarriedOverOrRefused(t *testing.T) {
	s := start(t)
	for range 20 {
		first := s.create(`{"title":"a"}`)
		answered := background(func() reply { return s.answer(first.Links[0].URL, hello) })
		second := s.revise(first, "")
		equal(t, s.described(second.Links[0].URL).Correction, answered().status == 201)
	}
}

func TestAPreviewOfARevisionChangesNothing(t *testing.T) {
	s := start(t)
	first, _ := s.shipped()
	preview := decode[wire.Preview](s.agent().call("previewRequest", revision(first, onlyJordan+`,"editable":["/street"]`)).is(200))
	contains(t, preview.Outline, "Elm 1")
	s.post(preview.URL, s.visit(preview.URL).says("id.txt").page().Submit()).says("That was a preview", "id.txt")
	status := s.status(first)
	equal(t, fmt.Sprint(status.Status, status.RevisedBy, s.onward(first.Links[0].URL)), "partial")
}

func TestAnAgentsValueIsNeverLockedInAsThePersons(t *testing.T) {
	s := start(t)
	first := s.create(`{"title":"a","schema":{"type":"object","properties":{"street":{"type":"string"},"zip":{"type":"string"},"iban":{"type":"string"},
		"order":{"type":"string","readOnly":true},		"days":{"type":"array","uniqueItems":true,"items":{"enum":["Mon","Tue"]}}}}}`)
	s.answer(first.Links[0].URL, `{"data":{"street":"Elm 1","zip":"1","iban":"DE11","days":["Mon"]}}`).is(201)
	second := s.revise(first, `"editable":["/street"],"prefill":{"zip":"1","iban":"DE99","order":"A2","days":["Tue"]}`)
	contains(t, strings.Join(second.Warnings, " "), "can also change /iban, /days.")

	link := second.Links[0].URL
	page := s.visit(link).says("only this: Street Iban Days", "bot has filled in these changes", "DE11 → DE99", "Mon → Tue").page()
	equal(t, page.Has("Zip"), false)
	s.post(link, page.Fill("Iban", "DE11").Submit()).is(303)
	equal(t, string(s.status(second).Responses[0].Changes), `[{"pointer":"/days/0","from":"Mon","to":"Tue"},{"pointer":"/order","to":"A2"}]`)

	lacks(t, s.visit(s.revise(second, "").Links[0].URL).body, "has filled in")
}

func TestOnePersonsPrefillGoesToNobodyElse(t *testing.T) {
	s := start(t)
	const toZq = `{"title":"a","prefill":{"answer":"zqpersonal"},"audience":{"recipients":[{"email":"zq@example.com"}]}}`
	both := s.revise(s.create(toZq), `"audience":{"recipients":[{"email":"max@example.com"},{"email":"zq@example.com"}]}`)
	open := s.revise(s.create(toZq), `"audience":{"kind":"open"}`)
	lacks(t, s.visit(both.Links[0].URL).body+s.visit(open.URL).body, "zqpersonal")
	equal(t, s.visit(both.Links[1].URL).page().Value("Your answer"), "zqpersonal")

	must(s.Retention.ErasePerson(t.Context(), operator, "zq@example.com"))(t)
	s.forgets("zqpersonal")
}

func TestAnEditThatRequiresAFieldOpensIt(t *testing.T) {
	s := start(t)
	first := s.create(`{"title":"a","schema":{"type":"object","properties":{"kind":{"enum":["Car","Other"]}},
		"if":{"properties":{"kind":{"const":"Other"}},"required":["kind"]},"then":{"properties":{"why":{"type":"string"}},"required":["why"]}}}`)
	s.answer(first.Links[0].URL, `{"data":{"kind":"Car"}}`).is(201)
	second := s.revise(first, `"editable":["/kind"]`)
	link := second.Links[0].URL
	page := s.post(link, s.visit(link).page().Pick("Other").Submit()).page()
	s.post(link, page.Fill("Why", "A bike").Submit()).is(303)
	equal(t, string(s.status(second).Responses[0].Data), `{"kind":"Other","why":"A bike"}`)
}
