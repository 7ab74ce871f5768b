package app_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
)

// revision returns the body that revises a request, with further members.
func revision(of wire.Created, members string) string {
	if members != "" {
		members = "," + members
	}
	return fmt.Sprintf(`{"revises":%q%s}`, of.RequestID, members)
}

func (s *site) revise(c wire.Created, members string) wire.Created {
	s.t.Helper()
	return s.create(revision(c, members))
}

func (s *site) tryRevising(c wire.Created, members string) reply {
	s.t.Helper()
	return s.api("POST", "/v1/requests", revision(c, members))
}

// described returns what a link shows, as JSON.
func (s *site) described(link string) wire.Page {
	s.t.Helper()
	r := s.send("GET", link, "", "Accept", "application/json")
	s.holdToOpenAPI("GET", "/r/token", r)
	return decode[wire.Page](r.is(200))
}

func TestARevisionTakesOverWhatIsLeftOut(t *testing.T) {
	s := start(t)
	first := s.create(`{"title":"Trip","requester":"Ava","description":"To Oslo","locale":"de","theme":{"accent":"#112233"},"metadata":{"n":1},"expiresIn":"2d",
		"approval":{"reason":"A fair","details":{"total":900},"policy":"majority"},` + approvers(3) + `}`)
	s.answer(first.Links[0].URL, approve).is(201)
	s.clock.Advance(day)

	second := s.revise(first, `"approval":{"details":{"total":450}}`)
	contains(t, second.Next, "only if the verdict")
	equal(t, second.ExpiresAt, s.clock.Now().Add(2*day))
	page := s.described(second.Links[0].URL)
	equal(t, fmt.Sprintln(page.Title, page.Requester, page.Description, page.Locale, page.Theme.Accent), "Trip Ava To Oslo de #112233\n")
	equal(t, fmt.Sprintln(page.Approval.Reason, string(page.Approval.Details), page.ApprovalsNeeded), "A fair {\"total\":450} 2\n")

	now := s.status(second)
	equal(t, fmt.Sprintln(now.Revises, now.Verdict, len(now.Responses), len(now.Pending), string(now.Metadata)), first.RequestID+" pending 0 3 {\"n\":1}\n")
	old := s.status(first)
	equal(t, fmt.Sprintln(old.RevisedBy, old.Verdict), second.RequestID+" closed\n")
	contains(t, old.Next, "do not go ahead on this one, and call getStatus with the requestId "+second.RequestID)
	s.answer(first.Links[1].URL, approve).fails(fault.Closed)

	s.answer(second.Links[0].URL, approve).is(201)
	var seen []string
	for _, e := range s.events() {
		seen = append(seen, fmt.Sprint(e.Type, " ", e.Data.Revises == first.RequestID, " ", e.Data.RevisedBy == second.RequestID))
	}
	equal(t, fmt.Sprint(seen), "[response.submitted false false request.closed false true response.submitted true false]")
}

func TestARequestHasOneSuccessor(t *testing.T) {
	s := start(t)
	first := s.create(`{"title":"a","approval":{}}`)
	equal(t, fmt.Sprint(together(8, func(int) reply { return s.tryRevising(first, "") })), "map[201:1 409:7]")
	second := wire.Created{RequestID: s.status(first).RevisedBy}

	const retried = `"idempotencyKey":"k","title":"c"`
	equal(t, fmt.Sprint(together(8, func(int) reply { return s.tryRevising(second, retried) })), "map[201:8]")
	third := s.revise(second, retried)
	equal(t, s.status(second).RevisedBy, third.RequestID)
	contains(t, s.tryRevising(first, "").fails(fault.Conflict, "/revises").Detail, third.RequestID)

	s.close(second, "?erase=true").is(200)
	again := s.revise(second, retried)
	equal(t, again.Links[0].URL, third.Links[0].URL)
	equal(t, again.Next, third.Next)
}

// onward returns where a link leads on to, or "". Its page and its JSON must agree.
func (s *site) onward(link string) string {
	s.t.Helper()
	header := s.send("GET", link, "", "Accept", "application/json").header.Get("Link")
	target := strings.TrimSuffix(strings.TrimPrefix(header, "<"), `>; rel="successor-version"`)
	page := s.visit(link)
	equal(s.t, strings.Contains(page.body, "Open the new version"), target != "")
	if target != "" {
		contains(s.t, page.body, `href="/r/`+path.Base(target)+`"`)
	}
	return target
}

func TestAnOldLinkLeadsOnlyItsOwnPersonOn(t *testing.T) {
	s := start(t)
	first := s.create(`{"title":"a",` + approvers(4) + `}`)
	s.update(first, fmt.Sprintf(`{"removeRecipientIds":[%q]}`, first.Links[3].RecipientID)).is(200)
	replacement := s.reissue(first, 2, "")
	second := s.revise(first, `"audience":{"recipients":[{"email":"p3@acme.example"},{"email":"p2@acme.example"},{"email":"p0@acme.example"}]}`)

	equal(t, s.onward(first.Links[0].URL), second.Links[2].URL)
	equal(t, s.onward(replacement.URL), second.Links[1].URL)
	for i, says := range map[int]string{1: "This request is closed", 2: "has been replaced", 3: "no longer asked"} {
		equal(t, s.onward(first.Links[i].URL), "")
		s.visit(first.Links[i].URL).says(says)
	}

	// A link is replaced because it has leaked, and then so may the one before it.
	s.reissue(second, 1, "")
	third := s.revise(second, "")
	equal(t, s.onward(first.Links[0].URL), third.Links[2].URL)
	equal(t, s.onward(replacement.URL), "")
	s.visit(replacement.URL).says("a link of its own")
	s.close(third, "?erase=true").is(200)
	equal(t, s.onward(first.Links[0].URL), "")
}

func TestAPostToAnOldPageIsShownAndNeverCounts(t *testing.T) {
	s := start(t)
	first := s.create(`{"title":"a","approval":{}}`)
	post := s.visit(first.Links[0].URL).page().Pick("Approve").Fill("Comment", "Fine by me").Submit()
	second := s.revise(first, `"title":"b"`)
	s.post(first.Links[0].URL, post).is(410).says("There is a newer version", "Open the new version", "was not recorded", "Fine by me")
	equal(t, len(s.status(first).Responses)+len(s.status(second).Responses), 0)
}

func TestARevisedOpenLinkShowsNobodysAnswer(t *testing.T) {
	s := start(t)
	first := s.create(`{"title":"a","audience":{"kind":"open","maxSubmissions":7}}`)
	s.answer(first.URL, hello).is(201)
	s.tryRevising(first, `"editable":["/answer"]`).fails(fault.InvalidRequest, "/editable")
	second := s.revise(first, "")
	equal(t, s.status(second).Places.Left, 7)
	equal(t, s.onward(first.URL), second.URL)
	lacks(t, s.visit(second.URL).is(200).body, "hello")

	named := s.revise(second, `"audience":{"kind":"named"}`)
	equal(t, len(named.Links), 1)
	equal(t, s.onward(first.URL)+s.onward(second.URL), "")
}

func TestBadRevisionsAreRefusedWithTheMend(t *testing.T) {
	s := start(t)
	form, _ := s.shipped()
	approval, silent, erased := s.create(`{"title":"a","approval":{}}`), s.create(`{"title":"a"}`), s.create(`{"title":"a"}`)
	s.close(erased, "?erase=true").is(200)
	unknown := s.tryRevising(wire.Created{RequestID: "req_none"}, "").body
	equal(t, s.as(s.newKey("other", wire.KeyInput{})).tryRevising(form, "").body, unknown)
	equal(t, s.tryRevising(erased, "").body, unknown)

	for _, c := range []struct{ body, pointer, mend string }{
		{revision(erased, ""), "/revises", "without revises"},
		{`{"description":"a"}`, "/title", "Give a title"},
		{`{"title":"a","editable":["/a"]}`, "/editable", "Add revises"},
		{revision(form, `"approval":{}`), "/approval", "is a form"},
		{revision(form, `"mode":"approval"`), "/mode", "is a form"},
		{revision(approval, `"mode":"form"`), "/mode", "is an approval"},
		{revision(approval, `"editable":["/a"]`), "/editable", "readOnly"},
		{revision(silent, `"editable":["/answer"]`), "/editable", "nothing to correct"},
		{revision(form, `"editable":["/zip","/address/stret"]`), "/editable/1", `the nearest is "/street"`},
		{revision(form, `"editable":["/"]`), "/editable/0", "no field"},
		{revision(form, `"editable":["/zip"],"audience":{"recipients":[{"name":"Jo"}]}`), "/audience/recipients/0", "Give one of jordan@example.com, Kim, Lee"},
	} {
		contains(t, s.api("POST", "/v1/requests", c.body).fails(fault.InvalidRequest, c.pointer).Detail, c.mend)
	}
	equal(t, fmt.Sprint(s.status(form).Status, " ", s.status(approval).Status), "partial pending")

	// Some clients fill in every field.
	s.create(`{"title":"a","revises":"","editable":[]}`)
	equal(t, len(s.revise(form, `"title":"","editable":[],"schema":null,"audience":{"kind":"named","recipients":[]}`).Links), 3)
}

func TestRevisingFromTheCommandLine(t *testing.T) {
	s := start(t)
	sh, form := s.shell("SAYSO_API_KEY="+s.key.Key), s.create(shippingForm)
	s.answer(form.Links[1].URL, `{"data":{"name":"Kim K","street":"Ash 5"}}`).is(201)
	approval := s.create(`{"title":"a","approval":{}}`)
	contains(t, sh.complains("ask", "--url", s.url, "--revises", approval.RequestID), "add --approval")
	contains(t, sh.complains("ask", "--url", s.url, "--revises", form.RequestID, "--approval"), "leave out --approval")
	contains(t, sh.complains("ask", "a", "--editable", "/street"), "add --revises")
	contains(t, sh.complains("ask"), "usage")

	told := sh.tells("ask", "--url", s.url, "--revises", form.RequestID, "--to", "Kim", "--editable", "/street")
	link := s.onward(form.Links[1].URL)
	contains(t, told, "Kim: "+link)
	s.visit(link).says("Where to?", "only this: Street")
}

func TestTheDashboardLinksARevisionAndShowsItsChanges(t *testing.T) {
	s := start(t)
	first, _ := s.shipped()
	second := s.revise(first, onlyJordan+`,"editable":["/street"]`)
	s.answer(second.Links[0].URL, `{"data":{"street":"Oak 2"}}`).is(201)
	admin := s.console()
	contains(t, admin.get("/requests/"+first.RequestID).body, `/requests/`+second.RequestID+`">The newer request`)
	contains(t, admin.get("/requests/"+second.RequestID).body, `/requests/`+first.RequestID+`">The earlier request`)
	admin.get("/requests/"+second.RequestID+"/responses/1").says("Changed: Street", "Elm 1")
}

func TestARevisionPastItsLimitIsRefusedAndCanBeSplit(t *testing.T) {
	s := start(t)
	first := s.create(`{"title":"a",` + approvers(21) + `}`)
	for _, link := range first.Links {
		s.answer(link.URL, `{"data":{"answer":"`+strings.Repeat("word ", 195_000)+`"}}`).is(201)
	}
	contains(t, s.tryRevising(first, "").fails(fault.TooLarge, "/audience").Detail, "List fewer in audience")
	second := s.revise(first, approvers(2))
	third := s.revise(second, `"audience":{"recipients":[{"email":"p20@acme.example"}]}`)
	equal(t, s.described(third.Links[0].URL).Correction, true)
}

func TestALinkFromBeforeAKeyLeakedLeadsNowhere(t *testing.T) {
	s := start(t)
	answered, _ := s.shipped()
	open := s.create(`{"title":"a","audience":{"kind":"open"}}`)
	s.close(open, "").is(200)
	s = s.as(must(s.Keys.Rotate(t.Context(), operator, "bot", true))(t))
	s.clock.Advance(day)

	second := s.revise(answered, "")
	s.revise(open, "")
	equal(t, s.onward(answered.Links[0].URL)+s.onward(open.URL), "")
	third := s.revise(second, "")
	equal(t, s.onward(second.Links[0].URL), third.Links[0].URL)
}

func TestARevisionFromAClientThatFillsInEveryField(t *testing.T) {
	s := start(t)
	const blanks = `"title":"","schema":{},"metadata":{},"theme":{},"expiresIn":"","audience":{"kind":"","recipients":[],"maxSubmissions":0}`
	form, _ := s.shipped()
	equal(t, s.visit(s.revise(form, blanks).Links[0].URL).page().Value("Street"), "Elm 1")

	open := s.create(`{"title":"a","audience":{"kind":"open","maxSubmissions":7}}`)
	equal(t, s.status(s.revise(open, blanks)).Places.Left, 7)

	approval := s.create(`{"title":"a","metadata":{"n":1},"theme":{"accent":"#112233"},"approval":{"details":{"total":9}}}`)
	revised := s.revise(approval, blanks+`,"approval":{"reason":"","details":{ },"policy":"","stagePolicies":[],"verify":""}`)
	page := s.described(revised.Links[0].URL)
	equal(t, fmt.Sprintln(string(page.Approval.Details), page.Theme.Accent, string(s.status(revised).Metadata)), `{"total":9} #112233 {"n":1}`+"\n")
}
