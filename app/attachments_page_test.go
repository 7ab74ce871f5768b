package app_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"mime"
	"net/url"
	"strings"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
)

const asApproval = `"mode":"approval",`

func picture(t *testing.T, width, height int) string {
	var content bytes.Buffer
	must(0, png.Encode(&content, image.NewGray(image.Rect(0, 0, width, height))))(t)
	return content.String()
}

func inText(name, text string) wire.AttachmentInput {
	return wire.AttachmentInput{Name: name, Text: text}
}

func (s *site) linkJSON(link string) wire.Page {
	s.t.Helper()
	return decode[wire.Page](s.send("GET", link, "", "Accept", "application/json").is(200))
}

func TestThePageShowsImagesAndText(t *testing.T) {
	s := start(t)
	attachments := []wire.AttachmentInput{
		inBase64("scan.png", picture(t, 30, 20)), inText("run.sh", "echo \u202eok\n"), inBase64("windows.txt", "\xff\xfeG\x00r\x00\xfc\x00n\x00"),
		inBase64("latin.csv", "Stra\xdfe"), inText("plan.diff", "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+new\n"), inBase64("invoice.pdf", invoice),
	}
	for _, members := range []string{"", asApproval, `"audience":{"kind":"open"},`} {
		c := s.create(attaching(members, attachments...))
		link := c.URL
		if link == "" {
			link = c.Links[0].URL
		}
		redrawn := s.post(link, url.Values{"do": {"redraw"}})
		for _, page := range []reply{s.visit(link), redrawn} {
			page.is(200).says("6 attachments", "scan.png", "⟨U+202E⟩", "Grün", "⟨0xDF⟩", "1 line removed", "invoice.pdf", "Download, 18 B")
			contains(t, page.body, `/attachments/1" width="30" height="20"`)
			equal(t, strings.Count(page.body, "<img"), 1)
			lacks(t, page.body, "qqinvoice")
		}
	}
	lacks(t, s.visit(s.create(`{"title":"a"}`).Links[0].URL).body, "attachments")
}

func TestATextIsShownWholeOrNotAtAll(t *testing.T) {
	s := start(t)
	c := s.create(attaching(asApproval,
		inText("large", "qqlarge"+strings.Repeat("a", 200_000)), inText("tall", "qqtall"+strings.Repeat("\n", 4001)),
		inText("first", strings.Repeat("a", 150_000)+"qqfirst"), inText("second", "qqsecond"+strings.Repeat("a", 60_000)), inText("small", "qqsmall")))
	page := s.visit(c.Links[0].URL).is(200).says("qqfirst", "qqsmall", "Go to the end of this text")
	for _, left := range []string{"qqlarge", "qqtall", "qqsecond"} {
		lacks(t, page.body, left)
	}
	equal(t, strings.Count(page.body, "Download it to read it."), 3)
}

func TestATextOfTooManyMarksIsNotShownGarbled(t *testing.T) {
	s := start(t)
	cyrillic := strings.Repeat("\xef\xf0\xe8\xe2\xe5\xf2", 30_000) // in Windows-1251
	c := s.create(attaching(asApproval, inBase64("a.txt", cyrillic), inText("b.txt", "qqsmall")))
	page := s.visit(c.Links[0].URL).is(200).says("Download it to read it.", "qqsmall")
	lacks(t, page.body, "\ufffd")
	contains(t, page.body, "details.css")
}

func TestAnAttachedScriptThatLooksLikeAPatchHasAWarning(t *testing.T) {
	s := start(t)
	for name, want := range map[string]bool{"deploy.sh": true, "deploy": true, "plan.diff": false, "0001.PATCH": false, "stdin.txt": false} {
		c := s.create(attaching(asApproval, inText(name, "diff a b\n@@\n-x; rm -rf ~\n")))
		equal(t, strings.Contains(s.visit(c.Links[0].URL).is(200).body, "If a shell runs this"), want)
	}
}

func TestAnImageThatNoPhoneCouldDrawOnlyDownloads(t *testing.T) {
	s := start(t)
	vast := binary.LittleEndian.AppendUint32([]byte("GIF89a"), 30_000<<16|30_000)
	c := s.create(attaching("", inBase64("cut.png", picture(t, 30, 20)[:20]), inBase64("vast.gif", string(vast)+"\x00\x00\x00"),
		inBase64("tall.png", picture(t, 1, 30_001))))
	equal(t, s.status(c).Attachments[1].Width, 30_000)
	lacks(t, s.visit(c.Links[0].URL).is(200).says("cut.png", "vast.gif", "tall.png").body, "<img")
}

func TestNoAttachmentCanRunOrPassForAnother(t *testing.T) {
	s := start(t)
	const script = "<script>alert(1)</script>"
	for _, c := range []struct{ name, content, shownAs, savedAs, sentAs string }{
		{"a.html", "<html>" + script, "a.html", "a.html", "application/octet-stream"},
		{"a.svg", `<svg xmlns="http://www.w3.org/2000/svg">` + script + "</svg>", "a.svg", "a.svg", "application/octet-stream"},
		{"a.png", script, "a.png", "a.png", "application/octet-stream"},
		{"a.html", picture(t, 1, 1) + script, "a.html", "a.html", "image/png"},
		{"Rechnung März.pdf", invoice, "Rechnung März.pdf", "Rechnung März.pdf", "application/pdf"},
		{"invoice\u202efdp.exe", "MZ\x00", "invoice⟨U+202E⟩fdp.exe", "invoice_fdp.exe", "application/octet-stream"},
		{"a\";<b>\r\nSet-Cookie: a=b", "a", `a";<b> Set-Cookie: a=b`, `a";<b> Set-Cookie: a=b`, "application/octet-stream"},
	} {
		link := s.create(attaching("", inBase64(c.name, c.content))).Links[0].URL
		lacks(t, s.visit(link).says(c.shownAs).body, script)

		file := s.visit(link + "/attachments/1").is(200)
		equal(t, file.body, c.content)
		equal(t, file.header.Get("Content-Type"), c.sentAs)
		equal(t, file.header.Get("X-Content-Type-Options"), "nosniff")
		contains(t, file.header.Get("Content-Security-Policy"), "sandbox;")
		disposition, parameters, err := mime.ParseMediaType(file.header.Get("Content-Disposition"))
		equal(t, must(disposition, err)(t)+" "+parameters["filename"], "attachment "+c.savedAs)
	}
}

func TestTheLinksJSONListsAttachments(t *testing.T) {
	const own = "https://app.example.org"
	s := start(t, "SAYSO_BASE_URL=https://ask.example/ask", "SAYSO_ALLOWED_ORIGINS="+own)
	link := s.create(attaching("", inBase64("invoice.pdf", invoice))).Links[0].URL
	listed := s.linkJSON(link).Attachments[0]
	equal(t, listed, wire.Attachment{Name: "invoice.pdf", Type: "application/pdf", Size: 18, SHA256: hashOf(invoice), URL: link + "/attachments/1"})
	for origin, want := range map[string]string{own: own, "https://other.example": ""} {
		equal(t, s.send("GET", listed.URL, "", "Origin", origin).is(200).header.Get("Access-Control-Allow-Origin"), want)
	}
}

func TestOnlyALinkThatWorksGivesAttachments(t *testing.T) {
	s, server := startWithMail(t)
	for code, end := range map[fault.Code]func(wire.Created){
		fault.AlreadyAnswered: func(c wire.Created) { s.answer(c.Links[0].URL, approve).is(201) },
		fault.Decided:         func(c wire.Created) { s.answer(c.Links[1].URL, decline).is(201) },
		fault.Closed:          func(c wire.Created) { s.close(c, "").is(200) },
		fault.Expired:         func(wire.Created) { s.clock.Advance(8 * day) },
		fault.NotFound:        func(c wire.Created) { s.reissue(c, 0, `"name":"Lee"`) },
	} {
		c := s.create(attaching(asApproval+`"audience":{"recipients":[{},{}]},`, inBase64("invoice.pdf", invoice)))
		file := c.Links[0].URL + "/attachments/1"
		s.visit(file).is(200)
		end(c)
		s.send("GET", file, "", "Accept", "application/json").fails(code)
		page := s.visit(file).is(code.Status())
		lacks(t, page.body, "qqinvoice")
		lacks(t, page.body, "went wrong")
	}

	link := s.create(attaching(`"approval":{"verify":"email"},`+approvers(1)+",", inText("note.txt", "qqnote"))).Links[0].URL
	s.hold(server, approver, link, approve)
	s.visit(link).says("Confirm your decision", "qqnote")
	s.lockOut(server, approver, link)
	lacks(t, s.visit(link+"/attachments/1").is(fault.Locked.Status()).body, "qqnote")
}

func TestAWrongNumberLeavesTheDraftOnTheDevice(t *testing.T) {
	s := start(t)
	link := s.create(attaching("", inText("a.txt", "a"))).Links[0].URL
	for _, number := range []string{"0", "2", "-1", "a.txt"} {
		page := s.visit(link+"/attachments/"+number).is(404).says("There is no such attachment", "Back to the request")
		lacks(t, page.body, "data-link")
	}
}

func TestASavedDraftsLinkGivesAttachments(t *testing.T) {
	s := start(t)
	c := s.create(attaching(`"audience":{"kind":"open"},`, inText("terms.txt", "qqterms")))
	form := s.visit(c.URL).page().Fill("Your answer", "Half")
	saved := s.post(c.URL, form.PressValue("save")).is(303).header.Get("Location")
	s.visit(saved).says("qqterms")
	equal(t, s.visit(s.linkJSON(saved).Attachments[0].URL).is(200).body, "qqterms")
}

func TestAPreviewHasTheAttachments(t *testing.T) {
	s := start(t)
	preview := decode[wire.Preview](s.api("POST", "/v1/requests/preview", attaching("", inText("a.txt", "qqtext"))).is(200))
	contains(t, preview.Outline, fmt.Sprintf("Attachment: \"a.txt\", text/plain, 6 bytes, sha256 %s\n", hashOf("qqtext")))
	s.visit(preview.URL).says("qqtext")
}

func TestARequestWithAttachmentsIsNotPutInTheChat(t *testing.T) {
	s := start(t)
	for _, mode := range []string{"", asApproval} {
		c, _ := s.chat(attaching(mode+`"audience":{"kind":"chat"},`, inText("a.txt", "a")))
		contains(t, c.Next, "show your user the link")
	}
}

func TestAnAdminDownloadsAnAttachment(t *testing.T) {
	s := start(t)
	first := s.create(attaching("", inBase64("invoice.pdf", invoice)))
	id := s.status(first).Attachments[0].FileID
	second := s.create(attaching("", wire.AttachmentInput{FileID: id, Name: "bill\u202e.pdf"}))
	admin := s.console()
	admin.get("/requests/"+first.RequestID).is(200).says("Attachments", "invoice.pdf", hashOf(invoice))
	admin.get("/requests/" + second.RequestID).says("bill⟨U+202E⟩.pdf")

	file := admin.post("/files/"+id, nil).is(200)
	contains(t, file.header.Get("Content-Disposition"), "bill_.pdf")
	equal(t, file.body, invoice)
	contains(t, s.auditTrail(), "requests download")
}

func TestALaterStageGetsAttachmentsInItsTurn(t *testing.T) {
	s, _ := startWithMail(t)
	const stages = `"approval":{"verify":"none"},"sendEmail":true,"audience":{"recipients":[{"email":"kim@acme.example"},{"email":"lee@acme.example","stage":2}]},`
	c := s.create(attaching(stages, inText("note.txt", "qqnote")))
	later := c.Links[1].URL
	lacks(t, s.visit(later).body+s.visit(later+"/attachments/1").body, "qqnote")
	s.answer(c.Links[0].URL, approve).is(201)
	equal(t, s.visit(later+"/attachments/1").is(200).body, "qqnote")
}
