package app_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/retention"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

func (s *site) upload(link, name string, content []byte) reply {
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(must(form.CreateFormFile("file", name))(s.t).Write(content))(s.t)
	must(0, form.Close())(s.t)
	return s.send("POST", link+"/files", body.String(), "Content-Type", form.FormDataContentType())
}

const (
	// Markers that begin with these are in what belongs to the person, and to the request.
	ofPerson, ofRequest = "qqperson", "qqrequest"
	marked              = ofPerson + "@acme.example"
)

// markEverything writes a marker into every place that holds personal data, and
// updates what can be. It returns the requests, and the secrets that were used.
func (s *site) markEverything(server *mailtest.Server, hooks *receiver) (made []wire.Created, secrets []string) {
	const schema = `"schema":{"description":"qqrequest-schema","properties":{"text":{"type":"string"},"file":{"type":"string","format":"binary"}}}`
	long := strings.Repeat("qqperson-long ", 2000)
	create := func(rest string) wire.Created {
		c := s.create(`{"title":"qqrequest-title","requester":"qqrequest-asker","description":"qqrequest-text","metadata":{"qqrequest-key":1},"retention":"1d",
			"attachments":[{"name":"qqrequest-name.txt","text":"qqrequest-attached"}],
			"idempotencyKey":"qqrequest-` + fmt.Sprint(len(made)) + `","webhookUrl":"` + hooks.url + `/qqrequest-hook",` + schema + `,` + rest + `}`)
		s.update(c, `{"title":"qqrequest-new title","description":"qqrequest-new text, which is longer"}`).is(200)
		made = append(made, c)
		return c
	}
	data := func(link string) string {
		s.upload(link, "qqperson-unsent.txt", []byte("qqperson-unsent")).is(201)
		file := decode[wire.File](s.upload(link, "qqperson-file.txt", []byte(long)).is(201))
		return `"comment":"qqperson-comment","data":{"text":"Write to ` + strings.ToUpper(marked) + `. ` + long + `","file":"` + file.FileID + `"}`
	}
	people := `"sendEmail":true,"audience":{"recipients":[{"name":"qqperson-name","email":"` + marked + `","prefill":{"text":"qqperson-prefill"}},{"email":"` + kim + `"}]}`

	form := create(people)
	link := decode[wire.Status](s.update(form, `{"reissue":[{"recipientId":"`+form.Links[0].RecipientID+`"}]}`).is(200)).Links[0].URL
	s.answer(link, `{`+data(link)+`}`).is(201)
	s.post(link+"/report", url.Values{"comment": {"qqperson-report"}}).is(303)

	const approval = `"approval":{"policy":"any","verify":"email","reason":"qqrequest-reason","details":{"a":"qqrequest-details"}},`
	decided, waiting := create(approval + people).Links[0].URL, create(approval + people).Links[0].URL
	id, code := s.hold(server, marked, decided, `{"decision":"approved",`+data(decided)+`}`)
	s.enter(decided, id, code).is(201)
	s.hold(server, marked, waiting, `{"decision":"approved",`+data(waiting)+`}`)

	open := create(`"audience":{"kind":"open"}`).URL
	s.answer(open, `{"data":{"text":"other-`+marked[2:]+`"}}`).is(201)
	file := decode[wire.File](s.upload(open, "qqperson-open.txt", []byte(long)).is(201))
	s.answer(open, `{"data":{"text":"`+marked+`","file":"`+file.FileID+`"}}`).is(201)
	s.post(strings.Trim(server.To(marked)[0].Header.Get("List-Unsubscribe"), "<>"), url.Values{}).is(200)
	s.awaitPosts(hooks, 5)
	contains(s.t, s.files(), "qqperson-comment")
	return made, []string{s.key.Key, s.key.WebhookSecret, code, path.Base(link), path.Base(decided), path.Base(open)}
}

// lacksAllButTheAddress is for when the requests are gone, and the audit log still has who was asked to approve.
func (s *site) lacksAllButTheAddress() bool {
	seized := s.seize()
	files := strings.ReplaceAll(strings.ToLower(readable(seized)), marked, "")
	return seized.DeadKeys() == 0 && !strings.Contains(files, ofPerson) && !strings.Contains(files, ofRequest)
}

// eraseReports deletes the words and the copy that a request's one report would keep for a while longer.
func (s *site) eraseReports(c wire.Created) {
	s.t.Helper()
	equal(s.t, must(s.Operator.EraseReports(s.t.Context(), operator, c.RequestID))(s.t), 1)
}

func TestRetentionLeavesNoByteBehind(t *testing.T) {
	s, server := startWithMail(t, allowLoopback)
	made, secrets := s.markEverything(server, newReceiver(t))
	for _, secret := range secrets {
		lacks(t, s.files()+s.log.String(), secret)
	}
	for _, personal := range []string{ofPerson, ofRequest, kim} {
		lacks(t, strings.ToLower(s.log.String()), personal)
	}

	s.run(7 * day)
	s.stop()
	s.clock.Advance(day - time.Millisecond)
	idle := s.open()
	status := func() error {
		_, err := idle.Presenter().Status(t.Context(), operator, wire.StatusInput{Target: wire.Target{RequestID: made[0].RequestID}})
		return err
	}
	must(0, status())(t)
	s.clock.Advance(time.Millisecond)
	equal(t, fault.Is(status(), fault.NotFound), true) // though no job has run
	must(0, idle.Close())(t)

	s.serve()
	s.run(day) // the stop counts as a jump
	s.eraseReports(made[0])
	s.withinAMinute("the files to be clean", s.lacksAllButTheAddress)
	s.run(365 * day)
	s.withinAMinute("the audit log to be clean", func() bool { return s.lacksMarker(ofPerson) })
}

func TestErasingARequestLeavesNoByteBehind(t *testing.T) {
	s, server := startWithMail(t, allowLoopback)
	made, _ := s.markEverything(server, newReceiver(t))
	for _, c := range made {
		s.close(c, "?erase=true").is(200)
	}
	s.eraseReports(made[0])
	s.withinAMinute("the files to be clean", s.lacksAllButTheAddress)
}

func TestTheDatabaseAloneShowsNothingThatAnyoneWrote(t *testing.T) {
	s, server := startWithMail(t, allowLoopback, "SAYSO_ADMIN_EMAILS=qqperson-admin@acme.example")
	s.newKey("other", wire.KeyInput{Owner: new("qqperson-owner@acme.example"), AllowRecipients: &[]string{marked}})
	s.markEverything(server, newReceiver(t))
	s.agent().call("sendFeedback", `{"message":"qqperson-feedback","tool":"qqperson-tool"}`).is(200)
	must(s.SignIns.Link(t.Context(), identity.SystemUser("qqperson-user")))(t)
	link := s.create(`{"title":"a"}`).Links[0].URL
	s.save(link, s.visit(link).page().Fill("Your answer", "qqperson-draft"))

	seized := s.seize()
	for _, part := range []string{"owner", "feedback", "user", "draft", "comment", "long", "file.txt", "report"} {
		contains(t, seized.Decrypt(seized.Rows), ofPerson+"-"+part)
	}
	for _, personal := range []string{ofPerson, ofRequest, kim} {
		lacks(t, strings.ToLower(string(seized.Bytes)), personal)
	}
}

func TestAPersonIsExportedAndErased(t *testing.T) {
	s, server := startWithMail(t, allowLoopback)
	made, _ := s.markEverything(server, newReceiver(t))
	person := must(s.Retention.ExportPerson(t.Context(), operator, " "+strings.ToUpper(marked)))(t)
	equal(t, fmt.Sprint(len(person.Requests), person.OptedOutOf), "4 [bot]")
	exported := string(wire.Encode(person))
	for _, part := range []string{"name", "prefill", "comment", "long", "file.txt", "unsent.txt", "open.txt"} {
		contains(t, exported, ofPerson+"-"+part)
	}
	lacks(t, exported, kim)
	lacks(t, exported, "other-")

	equal(t, must(s.Retention.ErasePerson(t.Context(), operator, marked))(t).Places, 4)
	s.stop()
	alone := s.open()
	must(alone.Purge(t.Context(), operator, retention.PurgeOptions{}))(t)
	equal(t, s.lacksMarker(ofPerson), true)
	must(0, alone.Close())(t)

	s.serve()
	equal(t, s.status(made[0]).Pending[0].Email, kim)
	equal(t, s.status(made[1], "receipt=true").Verdict+" "+s.status(made[2]).Verdict, "approved pending")
	s.answer(made[3].URL, `{"data":{}}`).is(201)
	first := s.status(made[3], "limit=1")
	rest := s.status(made[3], "cursor="+first.Cursor)
	equal(t, fmt.Sprint(len(first.Responses), first.More, len(rest.Responses), rest.More, len(s.events())), "1 true 1 false 6")
	equal(t, s.create(`{"title":"a","sendEmail":true,"audience":{"recipients":[{"email":"` + marked + `"}]}}`).Links[0].Email, "off")
}

func TestErasingAnApproverSaysWhatItClosed(t *testing.T) {
	s := start(t)
	const two = `"audience":{"recipients":[{"email":"kim@example.com"},{}]}}`
	all, either := s.create(`{"title":"a","approval":{},`+two), s.create(`{"title":"a","approval":{"policy":"any"},`+two)
	equal(t, strings.Join(must(s.Retention.ErasePerson(t.Context(), operator, kim))(t).Closed, " "), all.RequestID)
	equal(t, s.status(all).Verdict+" "+s.status(either).Verdict, "closed pending")
}
