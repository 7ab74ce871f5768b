package app_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"sayso/app/cli"
	"sayso/app/wire"
)

const (
	neil, ann  = "neil@example.com", "ann@example.com"
	complaints = `{"title":"Complaints","audience":{"kind":"open"},
		"schema":{"properties":{"from":{"type":"string"},"about":{"type":"string"},"text":{"type":"string"}}}}`
)

// complain answers an open link, and returns the response's id.
func (s *site) complain(c wire.Created, data string) string {
	s.t.Helper()
	return decode[wire.Sent](s.answer(c.URL, `{"data":{`+data+`}}`).is(201)).ResponseID
}

func (s *site) responseIDs(c wire.Created) (ids string) {
	s.t.Helper()
	for _, r := range s.status(c).Responses {
		ids += r.ResponseID
	}
	return ids
}

func TestOnlyAPersonsOwnAnswersAreExportedAndErased(t *testing.T) {
	s := start(t)
	c := s.create(complaints)
	own := s.complain(c, `"from":" Neil@Example.com ","text":"qq-own"`)
	namesake := s.complain(c, `"from":"o'neil@example.com","text":"qq-namesake"`)
	inText := s.complain(c, `"from":"`+ann+`","text":"qq-complaint: `+neil+` shouts"`)
	both := s.complain(c, `"from":"`+ann+`","about":"`+neil+`","text":"qq-both"`)
	a := s.agent()
	a.call("sendFeedback", `{"message":"o'neil@example.com never got it."}`).is(200)
	a.call("sendFeedback", `{"message":"Nor did neil@example.com."}`).is(200)

	for address, want := range map[string]string{
		neil: own + inText + "inText" + both + "severalAddresses",
		ann:  inText + "severalAddresses" + both + "severalAddresses",
	} {
		person, got := must(s.Retention.ExportPerson(t.Context(), operator, address))(t), ""
		for _, record := range person.Requests {
			got += record.Response.ResponseID
		}
		for _, m := range person.Mentions {
			got += m.ID + string(m.Why)
		}
		equal(t, got, want)
	}
	exported, told := s.shell().exits(0, "people", "export", neil)
	equal(t, strings.Count(exported+told, "qq-"), 1)
	contains(t, told, inText)
	lacks(t, exported+told, namesake)

	goes, stays, _ := strings.Cut(s.shell().complains("people", "erase", neil), "Will stay")
	contains(t, goes, own+"  "+c.RequestID+"  Complaints")
	contains(t, stays, both+"  one of several addresses")
	contains(t, stays, "(places: 1, audit entries: 0, agents' feedback: 1)")
	lacks(t, goes+stays, "qq-")

	contains(t, s.shell().prints("people", "erase", neil, "--yes"), inText+"  within a text")
	equal(t, s.responseIDs(c), namesake+inText+both)
	equal(t, fmt.Sprint(len(s.stats(2).Feedback), s.stats(2).Feedback[0].Message), "1o'neil@example.com never got it.")
}

func TestAnAddressIsNotEnoughWhereTheFormAsksForAnother(t *testing.T) {
	const email, shared, staff = `{"type":"string","format":"email"}`, `{"$ref":"#/$defs/email"}`, `{"enum":["` + ann + `","bo@example.com"]}`
	for _, c := range []struct{ about, you, want string }{
		{email, `{"type":"string"}`, "2 0"},
		{email, email, "0 2"},
		{shared, shared, "0 2"},
		{`{"type":"string"}`, staff, "0 2"},
		{email, `{"type":"array","items":` + email + `}`, "0 2"},
	} {
		s := start(t)
		form := s.create(`{"title":"a",` + toAnyone + `,"schema":{"$defs":{"email":` + email + `},"properties":{"about":` + c.about + `,"you":` + c.you + `}}}`)
		s.complain(form, `"about":"`+neil+`"`)
		page := s.visit(form.URL).page()
		post := page.Press(saveLater)
		post.Set(page.Name("About"), neil)
		s.post(form.URL, post).is(303)
		person := must(s.Retention.ExportPerson(t.Context(), operator, neil))(t)
		equal(t, fmt.Sprint(len(person.Requests), len(person.Mentions)), c.want)
	}
}

func TestAMentionInARequestThatIsHeldPastItsTimeIsInReach(t *testing.T) {
	s := start(t)
	c := s.create(complaints)
	id := s.complain(c, `"text":"qq, ask `+neil+`"`)
	s.close(c, "").is(200)
	s.stopFor(400 * day)
	s.api("GET", "/v1/requests/"+c.RequestID+"/status", "").is(404)

	mentions := func() []wire.Mention { return must(s.Retention.ExportPerson(t.Context(), operator, neil))(t).Mentions }
	equal(t, fmt.Sprint(mentions()), fmt.Sprint([]wire.Mention{{RequestID: c.RequestID, ID: id, Why: wire.DoubtInText}}))
	contains(t, s.shell().prints("people", "mention", "show", c.RequestID, id), "qq, ask")
	s.shell().prints("people", "mention", "delete", c.RequestID, id, "--yes")
	equal(t, len(mentions()), 0)
}

func TestAnAdminReadsAndDeletesOneMention(t *testing.T) {
	s := start(t)
	form, drafts := s.create(complaints), s.create(`{`+trip+`,`+toAnyone+`}`)
	other := s.complain(form, `"text":"all is well"`)
	s.complain(form, `"text":"qq, ask `+neil+`"`)
	draft := s.saveCity(drafts.URL, "qq, ask "+neil)

	person := must(s.Retention.ExportPerson(t.Context(), operator, neil))(t)
	equal(t, fmt.Sprint(len(person.Requests), len(person.Mentions)), "0 2")
	contains(t, s.shell().prints("people", "erase", neil), "Places erased: 0.")
	for _, m := range person.Mentions {
		contains(t, s.shell().prints("people", "mention", "show", m.RequestID, m.ID), "qq, ask")
		contains(t, s.shell().complains("people", "mention", "delete", m.RequestID, m.ID), "nothing was deleted")
		contains(t, s.shell().prints("people", "mention", "delete", m.RequestID, m.ID, "--yes"), "Deleted "+m.ID)
		contains(t, s.shell().complains("people", "mention", "delete", m.RequestID, m.ID, "--yes"), "has no response or saved draft")
	}
	equal(t, s.responseIDs(form), other)
	s.visit(draft).is(404)
	audit := s.shell().prints("audit")
	equal(t, fmt.Sprint(strings.Count(audit, "people mention show"), strings.Count(audit, "people mention delete")), "2 2")

	named := s.create(`{"title":"a"}`)
	id := decode[wire.Sent](s.answer(named.Links[0].URL, hello).is(201)).ResponseID
	contains(t, s.shell().complains("people", "mention", "delete", named.RequestID, id, "--yes"), "has no open link")
}

// slowYes is an admin who confirms once something else has happened.
type slowYes func()

func (meanwhile slowYes) Read(p []byte) (int, error) {
	meanwhile()
	return copy(p, "y\n"), io.EOF
}

func TestNoMoreIsErasedThanThePromptShowed(t *testing.T) {
	s := start(t)
	const approval = `{"title":"a","approval":{},"audience":{"recipients":[{"email":"` + neil + `"}]}}`
	form, drafts, shown := s.create(complaints), s.create(`{`+trip+`,`+toAnyone+`}`), s.create(approval)
	s.complain(form, `"from":"`+neil+`"`)
	draft := s.saveCity(drafts.URL, neil)

	var later string
	var unseen wire.Created
	var errs bytes.Buffer
	code := cli.Run(t.Context(), cli.Process{
		Args: []string{"people", "erase", neil}, Env: s.shell().env, Stdout: io.Discard, Stderr: &errs, Clock: s.clock,
		Stdin: slowYes(func() {
			later, unseen = s.complain(form, `"from":"`+neil+`"`), s.create(approval)
			s.saveCity(draft, ann)
		}),
	})
	equal(t, code, 1)
	contains(t, errs.String(), "came meanwhile, and is not erased (places: 2, audit entries: 1,")
	equal(t, s.responseIDs(form), later)
	equal(t, s.cityAt(draft), ann)
	equal(t, s.status(shown).Verdict+" "+s.status(unseen).Verdict, "closed pending")
	equal(t, must(s.Retention.ExportPerson(t.Context(), operator, neil))(t).Audit[0].Target, unseen.RequestID)
}

func TestAPersonWithManyPlacesIsErasedWhole(t *testing.T) {
	s := start(t)
	const many = 120
	together(many, func(int) reply {
		return s.api("POST", "/v1/requests", `{"title":"a","approval":{},"audience":{"recipients":[{"email":"`+neil+`"}]}}`).is(201)
	})
	equal(t, len(must(s.Retention.ExportPerson(t.Context(), operator, neil))(t).Requests), many)
	erased := must(s.Retention.ErasePerson(t.Context(), operator, neil))(t)
	equal(t, fmt.Sprint(erased.Places, erased.AuditEntries, len(erased.Closed), erased.Left.Empty()), fmt.Sprint(many, many, many, true))
	equal(t, strings.Count(s.shell().prints("audit", "--limit", "1000"), "people erase"), 1)
}
