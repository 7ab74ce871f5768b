package app_test

import (
	"fmt"
	"html"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

func askForChanges(comment string) string {
	return fmt.Sprintf(`{"decision":"declined","changesRequested":true,"comment":%q}`, comment)
}

func TestAnApproverSeesWhatChangedSinceTheyDecided(t *testing.T) {
	s := start(t)
	first := s.create(`{"title":"Trip","approval":{"reason":"A fair","details":{"hotel":900,"train":80}},
		"attachments":[{"name":"bill.txt","text":"900"},{"name":"map.txt","text":"north"},{"name":"old.txt","text":"x"}],` + approvers(2) + `}`)
	s.answer(first.Links[0].URL, askForChanges("Please <b>halve</b> it")).is(201)

	s.clock.Advance(day)
	second := s.revise(first, `"approval":{"details":{"hotel":450,"train":80}},
		"attachments":[{"name":"bill.txt","text":"450"},{"name":"map.txt","text":"north"},{"name":"new.txt","text":"y"}]`)
	page := s.visit(second.Links[0].URL).is(200).says("Please <b>halve</b> it", "p0@acme.example", "you last decided on", "Different content: bill.txt", "New: new.txt", "Removed: old.txt")
	equal(t, changedLines(page), `-"hotel": 900, +"hotel": 450,`)
	lacks(t, page.page().Text(), ": map.txt")
	s.answer(second.Links[1].URL, askForChanges("Name the fair")).is(201)

	// The first has not looked at the second version, so they are shown both changes. The requests before are not needed for that.
	third := s.revise(second, `"approval":{"reason":"The Oslo fair"}`)
	s.close(first, "?erase=true").is(200)
	s.close(second, "?erase=true").is(200)
	equal(t, changedLines(s.visit(third.Links[0].URL).says("halve", "Name the fair", "1 March")), `-A fair +The Oslo fair -"hotel": 900, +"hotel": 450,`)
	equal(t, changedLines(s.visit(third.Links[1].URL).says("2 March")), `-A fair +The Oslo fair`)
	described := s.described(third.Links[0].URL)
	equal(t, fmt.Sprintln(string(described.Earlier.Details), described.Earlier.Decided, len(described.EarlierComments)), `{"hotel":900,"train":80} true 2`+"\n")
	equal(t, s.visit(described.Attachments[0].URL).is(200).body, "450")

	fourth := s.revise(third, `"audience":{"recipients":[{"name":"Newcomer"}]}`)
	s.visit(fourth.Links[0].URL).says("Compared with an earlier version", "is the same as then")
	s.answer(fourth.Links[0].URL, approve).is(201)
	equal(t, s.claims(fourth).Revises, third.RequestID)
}

// changedLines returns those that a page's differences remove and add.
func changedLines(r reply) string {
	var lines []string
	spoken, tags := regexp.MustCompile(`<span class="offstage">.*?</span>`), regexp.MustCompile(`<.*?>`)
	for _, line := range regexp.MustCompile(`(?s)<(del|ins)>.*?</(del|ins)>`).FindAllString(r.body, -1) {
		text := html.UnescapeString(tags.ReplaceAllString(spoken.ReplaceAllString(line, ""), ""))
		lines = append(lines, text[:1]+strings.TrimSpace(text[1:]))
	}
	return strings.Join(lines, " ")
}

func TestARevisionKeepsStagesStandInsAndDelegates(t *testing.T) {
	s, mail := startWithMail(t)
	first := s.create(`{"title":"a","sendEmail":true,"approval":{"stagePolicies":["any","2"]},"audience":{"recipients":[
		{"email":"kim@acme.example"},{"email":"lee@acme.example","after":"4h"},{"email":"a@acme.example","stage":2},{"email":"b@acme.example","stage":2}]}}`)
	s.pass(0, first)
	kims := mail.To("kim@acme.example")[0].Link()
	s.answer(kims, `{"delegateTo":"max@acme.example"}`)
	s.pass(0, first)
	maxs := mail.To("max@acme.example")[0].Link()
	s.answer(maxs, askForChanges("Less")).is(201)

	second := s.revise(first, "")
	s.pass(0, second)
	status := s.status(second)
	var turns []string
	for _, p := range append(status.Pending, status.Upcoming...) {
		turns = append(turns, fmt.Sprint(p.Email, " ", p.Stage, " ", time.Duration(p.After), p.URL))
	}
	equal(t, strings.Join(turns, ", "), "max@acme.example 1 0s, lee@acme.example 1 4h0m0s, a@acme.example 2 0s, b@acme.example 2 0s")
	invitation := mail.To("max@acme.example")[1]
	contains(t, invitation.Text, "new version of an earlier request. bot asks")
	equal(t, fmt.Sprint(s.described(invitation.Link()).Stages), "[{1 1 0} {2 2 0}]")
	equal(t, s.onward(maxs), invitation.Link())
	equal(t, s.onward(kims), "")

	contains(t, s.tryRevising(second, toKim).fails(fault.InvalidRequest, "/approval/stagePolicies").Detail, "taken over from "+second.RequestID)
	s.revise(second, toKim+`,"approval":{"policy":"any"}`)
}

func TestARevisionIsHeldToTodaysPolicy(t *testing.T) {
	s, _ := startWithMail(t)
	first := s.create(`{"title":"a","retention":"1d","approval":{"policy":"any","verify":"none"},` + approvers(2) + `}`)
	s.answer(first.Links[0].URL, decline).is(201)
	s.answer(first.Links[1].URL, decline).is(201)
	s.shell().prints("keys", "update", "bot", "--min-approvals", "2", "--require-verify", "--min-retention", "10d", "--allow-recipients", "p0@acme.example,q@acme.example")

	s.tryRevising(first, "").fails(fault.Forbidden, "/approval/policy", "/audience/recipients/1/email")
	equal(t, s.status(first).RevisedBy, "")
	second := s.revise(first, `"approval":{"policy":"all"},"audience":{"recipients":[{"email":"p0@acme.example"},{"email":"q@acme.example"}]}`)
	equal(t, second.Verify, wire.VerifyEmail)
	equal(t, second.Links[0].URL, "")
}

func TestAnOldLinkGivesTheCallerNoLinkThatIsHiddenFromIt(t *testing.T) {
	s, mail := startWithMail(t)
	const toKimUnsent = `"audience":{"recipients":[{"email":"kim@example.com"}]}`
	held := s.create(`{"title":"a","approval":{},` + toKimUnsent + `}`)
	mailed := s.revise(held, `"sendEmail":true`)
	equal(t, mailed.Links[0].URL, "")
	s.pass(0, mailed)
	token := path.Base(mail.To(kim)[0].Link())
	r := s.visit(held.Links[0].URL).is(410).says("There is a newer version", "a link of its own")
	lacks(t, r.body+r.header.Get("Link"), token)

	// Nor by way of a later revision whose link it does hold, or of a link that the key's policy hid after the caller had it.
	equal(t, s.revise(mailed, `"sendEmail":false`).Links[0].URL != "", true)
	equal(t, s.onward(held.Links[0].URL), "")
	tightened := s.create(`{"title":"a","approval":{},` + toKimUnsent + `}`)
	s.shell().prints("keys", "update", "bot", "--require-verify")
	s.close(tightened, "").is(200)
	s.shell().prints("keys", "update", "bot", "--require-verify=false")
	again := s.revise(tightened, `"sendEmail":true`)
	equal(t, again.Verify, wire.VerifyEmail)
	equal(t, s.onward(tightened.Links[0].URL), again.Links[0].URL)
}

func TestAPersonsCommentsGoFromRevisionsThatDoNotAskThem(t *testing.T) {
	s := start(t)
	first := s.create(`{"title":"a","approval":{},"audience":{"recipients":[{"name":"Zqkim","email":"zqkim@example.com"}]}}`)
	s.visit(first.Links[0].URL).says("Whoever is asked about a later version sees it")
	s.answer(first.Links[0].URL, askForChanges("zqwords")).is(201)
	second := s.revise(first, approvers(1))
	s.close(first, "?erase=true").is(200)
	s.visit(second.Links[0].URL).says("zqwords")

	records := must(s.Retention.ExportPerson(t.Context(), operator, "zqkim@example.com"))(t).Requests
	equal(t, fmt.Sprintln(len(records), records[0].Revises, records[0].EarlierComments[0].Comment), "1 "+first.RequestID+" zqwords\n")
	equal(t, must(s.Retention.ErasePerson(t.Context(), operator, "zqkim@example.com"))(t).Left.Empty(), true)
	lacks(t, s.visit(second.Links[0].URL).is(200).body, "zqwords")
	s.forgets("zqwords")
	s.forgets("zqkim")
}

func TestListingApproversAgainKeepsTheirTurns(t *testing.T) {
	s, _ := startWithMail(t)
	const lee, fin = `{"email":"lee@acme.example"`, `{"email":"fin@acme.example"`
	for entries, want := range map[string]string{
		`{"email":"kim@acme.example"},` + lee + `},` + fin + `}`:           "1 0s, 1 4h0m0s, 2 0s",
		`{"email":"kim@acme.example","stage":0},` + fin + `,"after":""}`:   "1 0s, 2 0s",
		`{"email":"kim@acme.example"},` + fin + `,"stage":1},` + lee + `}`: "0 0s, 0 0s, 0 0s",
		lee + `},` + fin + `}`: "0 0s, 0 0s",
	} {
		first := s.create(`{"title":"a","sendEmail":true,"approval":{"policy":"any"},
			"audience":{"recipients":[{"email":"kmi@acme.example"},` + lee + `,"after":"4h"},` + fin + `,"stage":2}]}}`)
		var turns []string
		for _, link := range s.revise(first, `"audience":{"recipients":[`+entries+`]}`).Links {
			turns = append(turns, fmt.Sprint(link.Stage, " ", time.Duration(link.After)))
		}
		equal(t, strings.Join(turns, ", "), want)
	}
}

func TestARevisionSaysWhatItGivesUp(t *testing.T) {
	s, _ := startWithMail(t)
	const staged = `{"title":"a","sendEmail":true,"approval":{"stagePolicies":["any","2"]},"attachments":[{"name":"bill.txt","text":"900"}],
		"audience":{"recipients":[{"email":"kim@acme.example"},{"email":"a@acme.example","stage":2},{"email":"b@acme.example","stage":2}]}}`
	warnings := func(c wire.Created) string { return strings.Join(c.Warnings, " ") }
	for members, want := range map[string]string{
		`"approval":{"policy":"any"}`:          "needed 3 approvals, and this needs only 2",
		`"approval":{"policy":"all"},` + toKim: "had 2 stages, and this has only 1",
		`"approval":{"verify":"none"}`:         "may be unverified",
		`"attachments":[]`:                     "had attachments, and this has none",
	} {
		contains(t, warnings(s.revise(s.create(staged), members)), want)
	}
	same := s.create(staged)
	lacks(t, warnings(s.revise(same, `"title":"b"`)), same.RequestID)

	approved := s.create(`{"title":"a","approval":{}}`)
	s.answer(approved.Links[0].URL, approve).is(201)
	contains(t, warnings(s.revise(approved, "")), "is already approved")
}
