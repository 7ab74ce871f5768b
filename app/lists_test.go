package app_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

func fileWith(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, []byte(content), 0o600))(t)
	return path
}

func shirtForm(t *testing.T) string {
	return fileWith(t, "form.json", `{"type":"object","properties":{"size":{"enum":["S","M"]},"team":{"type":"string"},"age":{"type":"integer","maximum":99,"readOnly":true}}}`)
}

func staffOf(people int) string {
	var text strings.Builder
	text.WriteString("Name,Email\n")
	for i := range people {
		fmt.Fprintf(&text, "=Person %d,p%d@example.com\n", i, i)
	}
	return text.String()
}

func printedStatus(t *testing.T, stdout string) (status wire.Status) {
	t.Helper()
	must(0, json.Unmarshal([]byte(stdout), &status))(t)
	return status
}

func TestAskReadsItsPeopleFromASheet(t *testing.T) {
	s, mail := startWithMail(t)
	sh := s.shell("SAYSO_API_KEY=" + s.key.Key)
	sh.stdin = "Name;E-Mail;Size;Salary\nKim;" + kim + ";m;54321\n"
	ask := []string{
		"ask", "Shirts", "--recipients", "-", "--to", "Jo", "--schema", shirtForm(t), "--prefill", `{"team":"Blue Herons"}`,
		"--reminders", "1d,3d", "--idempotency-key", "shirts", "--url", s.url,
	}
	stdout, stderr := sh.exits(0, ask...)
	contains(t, stderr, `Not used, and not sent: column D (Salary).`)
	status := printedStatus(t, stdout)
	equal(t, status.Pending[0].Name+" "+status.Pending[1].Name, "Jo Kim")
	equal(t, len(status.Pending[1].RemindersDue), 2)
	page := s.visit(mail.To(kim)[0].Link())
	contains(t, page.body, "Blue Herons")
	equal(t, strings.Count(page.body, " checked"), 1)

	equal(t, printedStatus(t, sh.prints(ask...)).RequestID, status.RequestID)
	equal(t, len(mail.To(kim)), 1)
	unreminded := printedStatus(t, sh.prints("ask", "Shirts", "--to", kim, "--reminders", "none", "--url", s.url))
	equal(t, len(unreminded.Pending[0].RemindersDue), 0)
}

func TestAFaultyRowIsNamedAndNobodyIsAsked(t *testing.T) {
	s := start(t)
	key := s.newKey("staff", wire.KeyInput{AllowRecipients: &[]string{"@example.com"}})
	sh := s.shell("SAYSO_API_KEY=" + key.Key)
	ask := []string{"ask", "Shirts", "--to", "jo@example.com", "--recipients", "-", "--schema", shirtForm(t), "--url", s.url}

	sh.stdin = "Staff\n\nEmail,Size\nkim@example.com,XL\n"
	contains(t, sh.complains(ask...), `sayso: stdin, row 4, column B (Size): "XL": This is none of the field's choices.`)

	sh.stdin = "Staff\n\nAge,Email\n30,jo@example.com\n\n100,kim@example.com\n40,lee@elsewhere.example\n"
	refusal := sh.complains(ask...)
	contains(t, refusal, "stdin, row 4, column B (Email): Another recipient has this address.")
	contains(t, refusal, "stdin, row 6, column A (Age): This field is readOnly")
	contains(t, refusal, "stdin, row 7, column B (Email): This key may ask only")
	contains(t, refusal, "nothing was sent")
	equal(t, len(must(s.Search.List(t.Context(), operator, wire.ListInput{}))(t).Requests), 0)
}

func TestAFileIsNotAskedAsAPerson(t *testing.T) {
	sh := shellIn(t, t.TempDir())
	staff := fileWith(t, "staff", staffOf(1))
	contains(t, sh.complains("ask", "Hi", "--to", "Staff.CSV"), "use --recipients Staff.CSV")
	contains(t, sh.complains("ask", "Hi", "--to", staff), "use --recipients "+staff)
	contains(t, sh.complains("ask", "Hi", "--approval", "--then", "staff.xlsx"), "save it as CSV")
	contains(t, sh.complains("ask", "Hi", "--recipients", "staff.numbers"), "it is a workbook")
	contains(t, sh.complains("ask", "Hi", "--recipients", staff, "--recipients", staff), "give one file")
	contains(t, sh.complains("ask", "Hi", "--recipients", staff, "--links", staff), "would replace")
	contains(t, sh.complains("ask", "Hi", "--approval", "--dry-run"), "cannot go with --approval")
	contains(t, sh.prints("ask", "Hi", "--recipients", staff, "--dry-run"), `"email": "p0@example.com"`)
}

func TestACrowdIsSummedUpAndItsLinksAreFitForAMailMerge(t *testing.T) {
	s := start(t)
	sh := s.shell()
	sh.stdin = staffOf(60)
	stdout, stderr := sh.exits(0, "ask", "Shirts", "--recipients", "-", "--schema", shirtForm(t))
	status := printedStatus(t, stdout)
	equal(t, status.Counts.Asked, 60)
	lacks(t, stdout+stderr, "/r/")
	contains(t, stderr, "Links: 60 for you to pass on.")
	contains(t, stderr, "sayso requests links "+status.RequestID)

	merge := sh.prints("requests", "links", status.RequestID)
	rows := must(csv.NewReader(strings.NewReader(strings.TrimPrefix(merge, "\ufeff"))).ReadAll())(t)
	equal(t, len(rows), 61)
	equal(t, rows[60][0]+" "+rows[60][1], "'=Person 59 p59@example.com")
	s.answer(rows[60][2], `{"data":{"size":"M"}}`).is(201)
	contains(t, sh.prints("requests", "show", status.RequestID, "--summary"), `"M": 1, "S": 0`)
	equal(t, strings.Count(sh.prints("ask", "Again", "--recipients", "-", "--links", "-"), "/r/"), 60)
}

func TestARevisionOfACrowdIsSummedUpToo(t *testing.T) {
	s := start(t)
	first := s.create(toMany(wire.MaxApprovers+1, ""))
	stdout, stderr := s.shell("SAYSO_API_KEY="+s.key.Key).exits(0, "ask", "--revises", first.RequestID, "--url", s.url)
	contains(t, stderr, "Asked 501 people")
	lacks(t, stdout, "pendingCursor")
	lacks(t, stdout+stderr, "/r/")
}

func TestWaitingForACrowdSaysWhoNeverGotALink(t *testing.T) {
	s := start(t)
	sh := s.shell("SAYSO_API_KEY=" + s.key.Key)
	sh.stdin = staffOf(60)
	told := background(func() string {
		_, stderr := sh.exits(4, "ask", "Shirts", "--recipients", "-", "--wait", "--url", s.url)
		return stderr
	})
	s.waiters(1)
	id := must(s.Search.List(t.Context(), operator, wire.ListInput{}))(t).Requests[0].RequestID
	sh.prints("requests", "close", id, "--url", s.url)
	contains(t, told(), "had not sent the link to 60 of the others")
}

func TestAskSaysWhatItLeavesUnsent(t *testing.T) {
	mail := mailtest.Start(t, mailtest.Options{})
	sh := shellIn(t, migratedDir(t), append(mail.Env(), "SAYSO_LISTEN=127.0.0.1:0", "SAYSO_LIMITS_MAILS_PER_KEY=2/24h")...)
	sh.stdin = staffOf(5)
	contains(t, sh.tells("ask", "Shirts", "--recipients", "-"), "of the links have not been sent yet, and nothing sends them until sayso serve runs")
}

func TestAskSaysWhenItCannotKnowWhetherItHasAsked(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	sh := shellIn(t, t.TempDir(), "SAYSO_API_KEY=any")
	contains(t, sh.complains("ask", "Hi", "--url", server.URL), "may have been made: before you ask again")
	contains(t, sh.complains("ask", "Hi", "--url", server.URL, "--idempotency-key", "hi"), "repeat this command")
	server.Close()
	lacks(t, sh.complains("ask", "Hi", "--url", server.URL), "may have been made")
}

func TestARevisionsSheetFillsTheEarlierForm(t *testing.T) {
	s := start(t)
	sh := s.shell("SAYSO_API_KEY=" + s.key.Key)
	first := printedStatus(t, sh.prints("ask", "Shirts", "--to", kim, "--schema", shirtForm(t)))
	sh.stdin = "Email,Team\n" + kim + ",Blue Herons\n"
	contains(t, sh.complains("ask", "--revises", first.RequestID, "--recipients", "-", "--url", s.url), "column B (Team); add --schema")
	second := printedStatus(t, sh.prints("ask", "--revises", first.RequestID, "--recipients", "-"))
	contains(t, s.visit(second.Pending[0].URL).body, "Blue Herons")
}

func TestRequestsGoesThroughAServer(t *testing.T) {
	s, _ := startWithMail(t)
	created := s.create(`{"title":"Lunch","audience":{"recipients":[{"name":"Jo"},{"name":"Kim","email":"` + kim + `"}]}}`)
	s.answer(created.Links[0].URL, `{"data":{"answer":"Soup"}}`).is(201)
	s.as(s.newKey("other", wire.KeyInput{})).create(`{"title":"Not ours"}`)
	sh := shellIn(t, filepath.Join(t.TempDir(), "none"), "SAYSO_API_KEY="+s.key.Key)
	requests := func(args ...string) []string { return append([]string{"requests", "--url", s.url}, args...) }
	id := created.RequestID

	list := sh.prints(requests("list", "--status", "partial", "--query", "lunch")...)
	contains(t, list, id)
	lacks(t, sh.prints(requests("list")...), "Not ours")
	contains(t, sh.prints(requests("show", id)...), "Soup")
	contains(t, sh.complains(requests("show", "")...), "give a request's id")
	contains(t, sh.prints(requests("links", id)...), created.Links[1].URL)
	contains(t, sh.prints(requests("remind", id, "--recipient", created.Links[0].RecipientID)...), "Jo   skipped")
	equal(t, sh.prints(requests("export", id)...), s.shell().prints("requests", "export", id))
	contains(t, sh.prints(requests("export", id, "--format", "jsonl")...), `"answer":"Soup"`)
	contains(t, sh.complains(requests("reassign", id, kim, "lee@example.com")...), "run this on the server")
	equal(t, sh.prints(requests("close", id)...), id+" is closed.\n")
	contains(t, sh.prints(requests("close", id)...), "had already ended")
	contains(t, sh.complains(requests("links", id)...), "no longer work")
	sh.prints(requests("delete", id, "--yes")...)

	output := filepath.Join(t.TempDir(), "answers.csv")
	contains(t, sh.complains(requests("export", id, "--output", output)...), "no such request")
	equal(t, len(must(os.ReadDir(filepath.Dir(output)))(t)), 0)
}
