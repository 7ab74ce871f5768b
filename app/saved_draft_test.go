package app_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render/pagetest"
)

const (
	saveLater = "Save and finish later"
	trip      = `"title":"Trip","schema":{"required":["city"],"properties":{"city":{"type":"string"},"nights":{"type":"integer"},
		"guests":{"type":"array","items":{"type":"string"}},"scan":{"type":"string","format":"binary"}}}`
	toAnyone = `"audience":{"kind":"open"}`
)

// save posts a page by its Save button, and returns the link of its draft.
func (s *site) save(link string, page *pagetest.Page) string {
	s.t.Helper()
	return s.url + s.post(link, page.Press(saveLater)).is(303).header.Get("Location")
}

// saveCity opens a link, types a city and saves.
func (s *site) saveCity(link, city string) string {
	s.t.Helper()
	return s.save(link, s.visit(link).page().Fill("City", city))
}

func (s *site) cityAt(link string) string {
	s.t.Helper()
	return s.visit(link).is(200).page().Value("City")
}

// postWithFile sends a page as a browser without JavaScript does when a file is chosen.
func (s *site) postWithFile(link string, post url.Values, input, name string, content []byte) reply {
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(must(form.CreateFormFile(input, name))(s.t).Write(content))(s.t)
	for name, texts := range post {
		for _, text := range texts {
			must(0, form.WriteField(name, text))(s.t)
		}
	}
	must(0, form.Close())(s.t)
	return s.send("POST", link, body.String(), "Content-Type", form.FormDataContentType())
}

func (s *site) saveWithScan(link string, page *pagetest.Page, name string, content []byte) string {
	s.t.Helper()
	return s.url + s.postWithFile(link, page.Press(saveLater), page.Name("Scan"), name, content).is(303).header.Get("Location")
}

// otherVersions returns the links to a draft's versions besides the one on a page.
func otherVersions(r reply) []string {
	return regexp.MustCompile(`/r/\w+\?version=\w+`).FindAllString(r.body, -1)
}

func TestAFormIsBegunOnOneDeviceAndFinishedOnAnother(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{` + trip + `,"audience":{"recipients":[{"name":"Kim","email":"kim@example.com"}]}}`)
	link := c.Links[0].URL
	draft := s.saveWithScan(link, s.visit(link).page().Fill("Nights", "two or so"), "ticket.pdf", []byte("%PDF"))

	saved := s.visit(draft).is(200).says("Saved, but not sent yet", draft, "We emailed the link to "+kim, "ticket.pdf")
	contains(t, saved.body, "data-fresh")
	contains(t, saved.body, `aria-label="QR code`)
	equal(t, saved.page().Value("Nights")+saved.page().Error("Nights")+saved.page().Error("City"), "two or so")
	equal(t, server.To(kim)[0].Link(), draft)
	lacks(t, server.To(kim)[0].Text, "two or so")

	s.clock.Advance(6 * day)
	must(s.Retention.Sweep(t.Context()))(t)
	faulty := s.post(draft, s.visit(draft).page().Submit()).is(422).says("Saved, but not sent yet")
	contains(t, faulty.body, `action="`+strings.TrimPrefix(draft, s.url)+`"`)
	equal(t, s.save(draft, faulty.page().Fill("Nights", "2").Fill("City", "Leeds")), draft)
	sent := s.visit(draft).page().Submit()
	for range 2 {
		s.follow(draft, sent).says("Thank you", "Leeds", "ticket.pdf")
	}

	response := s.status(c).Responses[0]
	equal(t, string(response.Data), `{"city":"Leeds","nights":2,"scan":"`+response.Files[0].FileID+`"}`)
	equal(t, len(server.To(kim)), 1)
}

func TestOnlyItsOwnLinkOpensADraft(t *testing.T) {
	s, _ := startWithMail(t)
	c := s.create(`{` + trip + `,` + toKim + `}`)
	link := c.Links[0].URL
	draft := s.saveCity(link, "qqcity")
	version := s.visit(draft).page().Submit().Get("saved")

	agents := s.visit(link).page().Press(saveLater)
	agents.Set("saved", version)
	agentsDraft := s.post(link, agents).is(303).header.Get("Location")
	admin, request := s.console(), "/v1/requests/"+c.RequestID
	seen := []string{
		s.visit(link).body, s.visit(link + "?version=" + version).body, s.send("GET", link, "", "Accept", "application/json").body,
		agentsDraft, s.visit(agentsDraft + "?version=" + version).body,
		s.api("GET", request+"/status", "").is(200).body, string(wire.Encode(s.events())), string(wire.Encode(s.deliveries(c))),
		admin.get("/requests/" + c.RequestID).is(200).body, admin.get("/deliveries").is(200).body, s.log.String(),
	}
	for _, text := range seen {
		lacks(t, text, "qqcity")
		lacks(t, text, path.Base(draft))
	}
	lacks(t, s.files(), path.Base(draft))
	equal(t, len(s.deliveries(c)), 1+len(s.status(c).Pending)) // the invitation and its reminder
	equal(t, s.cityAt(draft), "qqcity")
}

func TestAPageWithoutItsNonceFindsNoOtherDraft(t *testing.T) {
	s := start(t)
	link := s.create(`{` + trip + `,` + toAnyone + `}`).URL
	for _, nonce := range []string{"", "1"} {
		post := url.Values{"do": {"save"}, "nonce": {nonce}}
		first, second := s.post(link, post).is(303), s.post(link, post).is(303)
		equal(t, first.header.Get("Location") == second.header.Get("Location"), false)
	}
}

func TestADoubleTapOrALostReplyMakesOneDraftAndOneMail(t *testing.T) {
	s, server := startWithMail(t)
	link := s.create(`{` + trip + `,"audience":{"recipients":[{"email":"kim@example.com"}]}}`).Links[0].URL
	page := s.visit(link).page().Fill("City", "Leeds")
	post := page.Press(saveLater)
	equal(t, together(4, func(int) reply { return s.post(link, post) })[303], 4)
	draft := s.save(link, page)
	equal(t, len(otherVersions(s.visit(draft))), 0)

	again := s.visit(draft).page().Fill("City", "York")
	s.save(draft, again)
	s.save(draft, again)
	equal(t, len(otherVersions(s.visit(draft))), 0)

	equal(t, s.save(link, page.Fill("City", "Hull")), draft) // they never saw the reply, and typed on
	equal(t, s.cityAt(draft), "Hull")
	equal(t, len(server.To(kim)), 1)
}

func TestASaveFromAStalePageLosesNeitherVersion(t *testing.T) {
	s := start(t)
	draft := s.saveCity(s.create(`{` + trip + `}`).Links[0].URL, "Leeds")
	phone, laptop := s.visit(draft).page(), s.visit(draft).page()
	s.save(draft, laptop.Fill("City", "York"))
	s.save(draft, phone.Fill("City", "Hull"))

	others := otherVersions(s.visit(draft).says("Other versions"))
	equal(t, fmt.Sprint(s.cityAt(draft), len(others), s.cityAt(others[0])), "Hull1York")

	s.save(draft, s.visit(others[0]).page().Fill("City", "New York"))
	others = otherVersions(s.visit(draft))
	equal(t, fmt.Sprint(s.cityAt(draft), len(others), s.cityAt(others[0])), "New York1Hull")
}

func TestSendingAStalePageFirstTellsOfTheNewerVersion(t *testing.T) {
	s := start(t)
	c := s.create(`{` + trip + `}`)
	draft := s.saveCity(c.Links[0].URL, "Leeds")
	phone := s.visit(draft).page()
	s.save(draft, s.visit(draft).page().Fill("Nights", "2"))

	told := s.post(draft, phone.Submit()).is(422).says("Not sent yet", "Open the saved draft")
	s.save(draft, s.visit(draft).page().Fill("Nights", "3"))
	told = s.post(draft, told.page().Submit()).is(422).says("Not sent yet")
	equal(t, len(s.status(c).Responses), 0)

	s.follow(draft, told.page().Submit()).says("Thank you")
	equal(t, string(s.status(c).Responses[0].Data), `{"city":"Leeds"}`)
	lacks(t, s.visit(draft).says("Thank you").body, "was not sent")
}

func TestNewDraftsOnAnOpenLinkAreRationed(t *testing.T) {
	s := start(t, limitsOn, "SAYSO_LIMITS_UNSOLVED=2/1h")
	link := s.create(`{` + trip + `,` + toAnyone + `}`).URL
	s.saveCity(link, "Hull")
	draft := s.saveCity(link, "Leeds")

	refused := s.post(link, s.visit(link).page().Fill("City", "York").Press(saveLater)).is(429).says("could not be saved just now").page()
	s.saveCity(draft, "Leeds again")
	s.follow(link, refused.Submit()).says("Thank you", "York")
}

func TestADraftKeepsAllThatItsPagePosted(t *testing.T) {
	s := start(t)
	c := s.create(`{` + trip + `,` + toKim + `}`)
	link := c.Links[0].URL
	post := s.post(link, s.visit(link).page().Press("Add another")).is(200).page().Fill("Item 2", "Ben & <Bo>").Press(saveLater)
	post["unheard-of"] = []string{"one", "two"}
	draft := s.post(link, post).is(303).header.Get("Location")

	first := s.visit(draft).page()
	equal(t, first.Value("Item 2")+first.Submit().Get("nonce"), "Ben & <Bo>"+post.Get("nonce"))
	typed := must(s.Retention.ExportPerson(t.Context(), operator, kim))(t).Requests[0].Drafts[0].Typed
	equal(t, fmt.Sprint(typed["unheard-of"], typed["revision"], typed["nonce"]), "[one two] [1] []")

	redrawn := s.post(draft, first.Press("Add another")).is(200).page()
	equal(t, redrawn.Submit().Get("saved"), first.Submit().Get("saved"))
	s.save(draft, first)
	equal(t, s.visit(draft).page().Submit().Get("saved") == first.Submit().Get("saved"), false)
}

func TestADraftFromBeforeAnUpdateIsShownAsChanged(t *testing.T) {
	s := start(t)
	c := s.create(`{` + trip + `}`)
	link := c.Links[0].URL
	early, stale := s.saveCity(link, "Leeds"), s.visit(link).page().Fill("City", "York")
	s.update(c, `{"title":"Another trip"}`).is(200)
	late := s.save(link, stale)

	for draft, city := range map[string]string{early: "Leeds", late: "York"} {
		equal(t, s.visit(draft).is(200).says("Another trip", "was changed").page().Value("City"), city)
	}
	s.follow(early, s.visit(early).page().Submit()).says("Thank you")
}

func TestADraftIsDeletedWhenItCanNoLongerBeSent(t *testing.T) {
	reissue := func(s *site, c wire.Created, rest string) {
		s.update(c, `{"reissue":[{"recipientId":"`+c.Links[0].RecipientID+`"`+rest+`}]}`).is(200)
	}
	for name, end := range map[string]struct {
		do   func(s *site, c wire.Created, draft string)
		says string
	}{
		"answered elsewhere": {func(s *site, c wire.Created, _ string) { s.answer(c.Links[0].URL, `{"data":{"city":"Hull"}}`).is(201) }, "draft was not sent"},
		"declined": {func(s *site, _ wire.Created, draft string) {
			s.follow(draft, s.visit(draft).page().Press("Decline to answer"))
		}, "You declined"},
		"closed":      {func(s *site, c wire.Created, _ string) { s.close(c, "").is(200) }, "draft was not sent"},
		"erased":      {func(s *site, c wire.Created, _ string) { s.close(c, "?erase=true").is(200) }, "not found"},
		"expired":     {func(s *site, _ wire.Created, _ string) { s.clock.Advance(7 * day) }, "has expired"},
		"reissued":    {func(s *site, c wire.Created, _ string) { reissue(s, c, "") }, "has been replaced"},
		"readdressed": {func(s *site, c wire.Created, _ string) { reissue(s, c, `,"email":"bot@example.com"`) }, "has been replaced"},
		"removed": {func(s *site, c wire.Created, _ string) {
			s.update(c, `{"removeRecipientIds":["`+c.Links[0].RecipientID+`"]}`).is(200)
		}, "not found"},
		"person erased": {func(s *site, _ wire.Created, _ string) {
			must(s.Retention.ErasePerson(s.t.Context(), operator, kim))(s.t)
		}, "not found"},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			c := s.create(`{` + trip + `,"audience":{"recipients":[{"email":"kim@example.com"},{}]}}`)
			link := c.Links[0].URL
			draft := s.saveWithScan(link, s.visit(link).page().Fill("City", "qqcity"), "qqname", []byte("qqscan"))
			stale := s.visit(draft).page().Press(saveLater)

			end.do(s, c, draft)

			lacks(t, s.visit(draft).says(end.says).body, "qqcity")
			equal(t, s.post(draft, stale).status >= 400, true)
			for _, marker := range []string{"qqcity", "qqname", "qqscan"} {
				s.forgets(marker)
			}
		})
	}
}

func TestAnOpenLinksDraftIsSentOnce(t *testing.T) {
	for _, from := range []string{"the draft's page", "the page that was saved"} {
		t.Run(from, func(t *testing.T) {
			s := start(t)
			c := s.create(`{` + trip + `,` + toAnyone + `}`)
			first := s.visit(c.URL).page().Fill("City", "qqcity")
			draft, neighbour := s.save(c.URL, first), s.saveCity(c.URL, "York")
			equal(t, s.cityAt(c.URL), "")
			lacks(t, s.visit(draft).page().Text(), "email")
			otherDevice := s.visit(draft).page()

			sender, link := first, c.URL
			if from == "the draft's page" {
				sender, link = s.visit(draft).page(), draft
			}
			if link == c.URL {
				sender = s.post(link, sender.Submit()).is(422).says("has been saved since").page()
			}
			receipt := s.follow(link, sender.Fill("City", "Leeds").Submit()).says("Thank you", "Leeds")
			lacks(t, receipt.body, path.Base(draft))

			lacks(t, s.visit(draft).says("Already sent").body, "Leeds")
			s.post(draft, otherDevice.Press(saveLater)).is(409)
			s.answer(draft, `{"data":{"city":"Hull"}}`).fails(fault.AlreadyAnswered)
			s.post(draft, otherDevice.Fill("City", "Hull").Submit())
			equal(t, len(s.status(c).Responses), 1)
			s.forgets("qqcity")
			equal(t, s.cityAt(neighbour), "York")
		})
	}
}

func TestACrowdsDraftsGoWithTheirOpenLink(t *testing.T) {
	s := start(t)
	c := s.create(`{` + trip + `,` + toAnyone + `}`)
	crowd := func(link, city string) (last string) {
		for range 45 {
			last = s.saveCity(link, city)
		}
		return last
	}
	old := crowd(c.URL, "qq-old")
	s = s.as(must(s.Keys.Rotate(t.Context(), operator, "bot", true))(t))
	fresh := crowd(s.status(c).URL, "qq-new")
	s.visit(old).says("has been replaced")
	s.forgets("qq-old")
	equal(t, s.cityAt(fresh), "qq-new")

	s.close(c, "").is(200)
	s.forgets("qq-new")
}

func TestAnApprovalIsSavedAndConfirmedThroughItsDraft(t *testing.T) {
	s, server, c, link := verified(t)
	draft := s.save(link, s.visit(link).page().Fill("Amount", "80").Fill("Comment", "Less"))
	equal(t, s.status(c).Verdict, "pending")
	s.hold(server, approver, link, approve) // a decision from someone else with the link does not hide the draft

	var step reply
	code, _ := s.mailedCode(server, approver, func() { step = s.follow(draft, s.visit(draft).page().Pick("Approve").Submit()) })
	step.says("We have emailed a code")
	s.follow(draft, s.visit(draft).page().Fill(codeField, code).Submit()).says("You approved", "120 → 80", "Less")
	equal(t, s.status(c).Verdict, "approved")
}
