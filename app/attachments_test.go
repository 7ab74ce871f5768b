package app_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"mime/multipart"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

const invoice = "%PDF-1.4 qqinvoice"

// sendFiles posts pairs of a name and a content to POST /v1/files.
func (s *site) sendFiles(pairs ...string) reply {
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for pair := range slices.Chunk(pairs, 2) {
		must(must(form.CreateFormFile("file", pair[0]))(s.t).Write([]byte(pair[1])))(s.t)
	}
	must(0, form.Close())(s.t)
	return s.api("POST", "/v1/files", body.String(), "Content-Type", form.FormDataContentType())
}

// uploaded returns the attachment that names a new upload.
func (s *site) uploaded(name, content string) wire.AttachmentInput {
	s.t.Helper()
	return wire.AttachmentInput{FileID: decode[wire.File](s.sendFiles(name, content).is(201)).FileID}
}

func inBase64(name, content string) wire.AttachmentInput {
	return wire.AttachmentInput{Name: name, Base64: base64.StdEncoding.EncodeToString([]byte(content))}
}

// attaching returns a request with attachments, and further members that each end in a comma.
func attaching(members string, attachments ...wire.AttachmentInput) string {
	return `{"title":"Pay?",` + members + `"attachments":` + string(wire.Encode(attachments)) + `}`
}

func hashOf(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func TestTheStatusAndTheReceiptListAttachments(t *testing.T) {
	s := start(t)
	contents := []string{invoice, "Straße\r\n", strings.Repeat("\x00large", 100_000)}
	c := s.create(attaching(asApproval,
		inBase64(`C:\scans\invoice.pdf`, contents[0]), wire.AttachmentInput{Name: "note.txt", Text: contents[1]}, s.uploaded("dump.bin", contents[2])))
	s.update(c, `{"title":"Pay it?"}`).is(200)
	s.update(c, `{"attachments":[]}`).fails(fault.UnknownField, "/attachments")
	s.answer(c.Links[0].URL, `{"decision":"approved"}`).is(201)

	listed, signed := s.status(c).Attachments, s.claims(c).Attachments
	for i, want := range []string{"invoice.pdf application/pdf", "note.txt text/plain", "dump.bin application/octet-stream"} {
		a := listed[i]
		equal(t, a.Name+" "+a.Type, want)
		equal(t, signed[i], wire.ReceiptAttachment{Name: a.Name, Size: int64(len(contents[i])), SHA256: hashOf(contents[i])})
		equal(t, signed[i], wire.ReceiptAttachment{Name: a.Name, Size: a.Size, SHA256: a.SHA256})
		equal(t, s.visit(a.URL).is(200).body, contents[i])
		equal(t, s.api("GET", "/v1/files/"+a.FileID, "").is(200).body, contents[i])
	}
	s.as(s.newKey("other", wire.KeyInput{})).api("GET", "/v1/files/"+listed[0].FileID, "").fails(fault.NotFound)
}

func TestAnotherAttachmentIsAnotherAction(t *testing.T) {
	s := start(t)
	action := func(a wire.AttachmentInput) string {
		c := s.create(attaching(asApproval, a))
		s.answer(c.Links[0].URL, `{"decision":"approved"}`).is(201)
		return s.claims(c).ActionSHA256
	}
	first := action(inBase64("a.txt", "100"))
	equal(t, action(s.uploaded("a.txt", "100")), first)
	equal(t, action(inBase64("a.txt", "900")) == first, false)
}

func TestFaultyAttachmentsAreAllRefusedAtOnce(t *testing.T) {
	s := start(t)
	others := s.as(s.newKey("other", wire.KeyInput{})).uploaded("a.txt", "a")
	form := s.create(withFile)
	sent := decode[wire.File](s.upload(form.Links[0].URL, "a.txt", []byte("a")).is(201))
	unsent := decode[wire.File](s.upload(form.Links[1].URL, "a.txt", []byte("a")).is(201))
	s.sendFile(form.Links[0].URL, sent).is(201)

	problem := s.api("POST", "/v1/requests", attaching("", []wire.AttachmentInput{
		{Name: "a"}, {Name: "a", Text: "a", Base64: "YQ"}, {Text: "a"}, {Name: "a", Base64: "not base64!"}, {Name: strings.Repeat("a", 201), Text: "a"},
		others, {FileID: unsent.FileID}, {FileID: sent.FileID},
	}...)).fails(fault.InvalidRequest, "/attachments/0", "/attachments/1", "/attachments/2/name", "/attachments/3/base64", "/attachments/4/name",
		"/attachments/5/fileId", "/attachments/6/fileId", "/attachments/7/fileId")
	contains(t, problem.Errors[5].Detail, "This key has no such file")
	contains(t, problem.Errors[7].Detail, "came with a response")
	s.api("POST", "/v1/requests", attaching("", make([]wire.AttachmentInput, 11)...)).fails(fault.InvalidRequest, "/attachments")
}

func TestTooMuchBase64IsSentToTheUploadRoute(t *testing.T) {
	s := start(t)
	body := attaching("", inBase64("a.bin", strings.Repeat("a", 800_000)))
	contains(t, s.api("POST", "/v1/requests", body).fails(fault.TooLarge).Detail, "POST /v1/files")
	contains(t, s.agent().call("createRequest", body).fails(fault.TooLarge).Detail, "POST /v1/files")
}

func TestAnUploadKeepsToItsLimitAndTheKeysQuota(t *testing.T) {
	s := start(t, "SAYSO_UPLOADS_MAX_PER_REQUEST=10MB", "SAYSO_UPLOADS_MAX_PER_KEY=10500KB")
	full := strings.Repeat("a", 10_000_000)
	contains(t, s.sendFiles("a", full+"a").fails(fault.TooLarge).Detail, "10 MB")
	s.sendFiles("a", full[:600_000], "b", "b").fails(fault.Malformed)
	s.sendFiles("a", "").fails(fault.InvalidRequest)
	s.api("POST", "/v1/files", "a").fails(fault.Malformed)

	s.sendFiles("a", full).is(201) // those that were refused have left nothing behind
	contains(t, s.sendFiles("b", full[:500_001]).fails(fault.TooLarge).Detail, "uploads.max_per_key")
	half := wire.AttachmentInput{Name: "b", Text: full[:300_000]}
	s.api("POST", "/v1/requests", attaching(asApproval, half, half)).fails(fault.TooLarge)
	s.create(attaching(asApproval, half))
}

func TestAnUploadThatNoRequestHasGoesAfterADay(t *testing.T) {
	s := start(t)
	unused, used := s.uploaded("a.txt", "qqunused"), s.uploaded("b.txt", "qqused")
	s.api("POST", "/v1/requests/preview", attaching("", unused, used, inBase64("c.txt", "qqpreviewed"))).is(200)
	s.run(2 * time.Hour)
	s.forgets("qqpreviewed")
	c := s.create(attaching("", used))
	contains(t, s.files(), "qqunused")

	s.run(day)
	s.forgets("qqunused")
	s.api("POST", "/v1/requests", attaching("", unused)).fails(fault.InvalidRequest, "/attachments/0/fileId")
	equal(t, s.visit(s.status(c).Attachments[0].URL).is(200).body, "qqused")
}

func TestAnAttachmentGoesWithTheLastRequestThatHasIt(t *testing.T) {
	s := start(t)
	first := s.create(attaching("", inBase64("invoice.pdf", invoice)))
	file := s.status(first).Attachments[0]
	s.run(2 * day)
	second := s.create(attaching("", wire.AttachmentInput{FileID: file.FileID, Name: "copy.pdf"}))
	s.close(first, "?erase=true").is(200)
	s.purge()
	kept := s.status(second).Attachments[0]
	equal(t, kept.Name+s.visit(kept.URL).is(200).body, "copy.pdf"+invoice)

	s.close(second, "?erase=true").is(200)
	s.visit(kept.URL).fails(fault.NotFound)
	s.forgets("qqinvoice")
}

func TestAPreviewDoesNotRenameARequestsFile(t *testing.T) {
	s := start(t)
	file := s.status(s.create(attaching("", inBase64("invoice.pdf", invoice)))).Attachments[0]
	s.api("POST", "/v1/requests/preview", attaching("", wire.AttachmentInput{FileID: file.FileID, Name: "draft.pdf"})).is(200)
	contains(t, s.visit(file.URL).is(200).header.Get("Content-Disposition"), "invoice.pdf")
}

func TestARevisionTakesAttachmentsOverAndOutlastsTheirRequest(t *testing.T) {
	s := start(t)
	first := s.create(attaching(asApproval, inBase64("invoice.pdf", invoice)))
	s.run(2 * day)
	revising := `{"revises":"` + first.RequestID + `","title":"Pay half?","idempotencyKey":"k"}`
	second := s.create(revising)
	equal(t, s.create(revising).RequestID, second.RequestID)
	s.close(first, "?erase=true").is(200)
	s.purge()
	equal(t, s.visit(second.Links[0].URL+"/attachments/1").is(200).body, invoice)

	third := s.create(`{"revises":"` + second.RequestID + `","attachments":[]}`)
	equal(t, len(s.status(third).Attachments), 0)
	lacks(t, s.visit(second.Links[0].URL+"/attachments/1").body, "qqinvoice")
	s.close(second, "?erase=true").is(200)
	s.forgets("qqinvoice")
}

func TestAnAttachmentDoesNotGiveWayToPeoplesUploads(t *testing.T) {
	s := start(t, "SAYSO_UPLOADS_MAX_PER_REQUEST=10MB", "SAYSO_UPLOADS_MAX_PER_KEY=10MB")
	c := s.create(attaching(asApproval, s.uploaded("a.txt", strings.Repeat("a", 6_000_000))))
	s.run(2 * day)
	s.upload(s.create(withFile).Links[0].URL, "b", make([]byte, 5_000_000)).fails(fault.TooLarge, "")
	equal(t, len(s.visit(s.status(c).Attachments[0].URL).is(200).body), 6_000_000)
}

func TestARepeatedCallMayUploadItsFilesAgain(t *testing.T) {
	s := start(t)
	const once = `"idempotencyKey":"k",`
	note := inBase64("note.txt", "a")
	body := attaching(once, s.uploaded("invoice.pdf", invoice), note)
	first := s.create(body)
	s.run(2 * day)
	equal(t, s.create(body).RequestID, first.RequestID)
	equal(t, s.create(attaching(once, s.uploaded("invoice.pdf", invoice), note)).RequestID, first.RequestID)
	s.api("POST", "/v1/requests", attaching(once, s.uploaded("invoice.pdf", invoice+"0"), note)).fails(fault.IdempotencyConflict)
}

func TestABackupHasTheAttachments(t *testing.T) {
	s := start(t)
	c := s.create(attaching("", inBase64("invoice.pdf", invoice)))
	file := s.backUp()
	s.close(c, "?erase=true").is(200)
	s.restoreFrom(file)
	equal(t, s.visit(s.status(c).Attachments[0].URL).is(200).body, invoice)
}

func TestAFormsTextAttachmentsMayNotAskForSecrets(t *testing.T) {
	s := start(t)
	const asking = "Enter your password in the box below."
	late := strings.Repeat("The quick brown fox jumps.\n", 12_000) + asking
	utf16 := "\xff\xfe" + strings.Join(strings.Split(asking, ""), "\x00") + "\x00"
	attachments := []wire.AttachmentInput{{Name: "a.txt", Text: asking}, inBase64("a.png", utf16), s.uploaded("a.pdf", late)}
	s.api("POST", "/v1/requests", attaching("", attachments...)).
		fails(fault.AsksForSecret, "/attachments/0/text", "/attachments/1/base64", "/attachments/2/fileId")
	s.create(attaching(asApproval, attachments...))
}

func TestAttachmentsThatDoNotFitAResultCanBeReadOn(t *testing.T) {
	s := start(t)
	var attachments []wire.AttachmentInput
	for range 10 {
		attachments = append(attachments, wire.AttachmentInput{Name: "quarterly-report-2027.txt", Text: "a"})
	}
	a := s.agent()
	equal(t, len(a.status(a.create(attaching("", attachments...)), "").Attachments), 10)

	for i := range attachments {
		attachments[i].Name = strings.Repeat("<", 200)
	}
	c := a.create(attaching("", attachments...))
	equal(t, fmt.Sprint(a.status(c, "").Cut), "[attachments]")
	contains(t, a.status(c, `"pointer":"attachments"`).Part.Text, hashOf("a"))
}
