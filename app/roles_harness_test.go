package app_test

import (
	"cmp"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

// The people of an office, by their roles.
const (
	anAdmin       = "ada@example.com"
	aMember       = "mia@example.com"
	anAuditor     = "aud@example.com"
	anAuditMember = "max@example.com"
	aGateMember   = "gil@example.com"
	anApprover    = "pat@acme.example" // who has no role
	nobody        = ""
)

const officeSettings = `
uploads: {max_per_request: 20000, max_per_key: 20000}
gates:
  qqgate: {keys: [qqtheirs-bot], approvers: [qqgate@example.com], rules: [{tools: [list], then: allow}]}
  qqlock: {keys: [qqtheirs-bot], approvers: [qqlock@example.com]}
admin:
  roles:
    - {role: admin, who: [ada@example.com]}
    - {role: member, who: [mia@example.com, max@example.com], keys: [QQours-Bot, qqours-later]}
    - {role: auditor, who: [aud@example.com, max@example.com]}
    - {role: member, who: [gil@example.com], keys: ["Gate:qqgate"]}
`

// office is a site with each role, where the member's keys are ours and the others theirs.
type office struct {
	*site
	mail          *mailtest.Server
	db            rawDB
	consoles      map[string]console
	everyRowQuery string
}

func openOffice(t testing.TB) office {
	t.Helper()
	file := filepath.Join(t.TempDir(), "config.yaml")
	must(0, os.WriteFile(file, []byte(officeSettings), 0o600))(t)
	s, server := startWithMail(t, "SAYSO_CONFIG="+file)
	db := s.anotherProcess()
	return office{s, server, db, map[string]console{nobody: {s, "other=1"}}, db.everyRowQuery()}
}

// as returns the browser of someone who has signed in by mail.
func (o office) as(address string) console {
	o.t.Helper()
	if _, signedIn := o.consoles[address]; !signedIn {
		o.consoles[address] = o.signIn(address)
		o.settle()
	}
	return o.consoles[address]
}

func (o office) signIn(address string) console {
	o.t.Helper()
	if address == anApprover { // their inbox's cookie goes under the dashboard's name too
		o.askToApprove("Lunch", "none", "", "pat")
		cookie := o.byMail(o.mail, "pat").jar.Cookies(must(url.Parse(o.url + "/inbox"))(o.t))[0]
		return console{o.site, cookie.String() + "; sayso_admin=" + cookie.Value}
	}
	o.askForLink(address)
	var link string
	o.eventually("the link", func() bool {
		for _, m := range o.mail.To(address) { // an admin is told of reports too
			link = cmp.Or(link, regexp.MustCompile(`http\S+/admin/sign-in/\S+`).FindString(m.Text))
		}
		return link != ""
	})
	return o.spend(link)
}

// settle returns once no delivery is about to be tried.
func (o office) settle() {
	o.t.Helper()
	o.eventually("the deliveries", func() bool {
		return countRows(o.t, o.db, fmt.Sprint("jobs WHERE state = 'waiting' AND due_at <= ", o.clock.Now().UnixMilli())) == 0
	})
}

// team is a key with one of each thing that the dashboard shows. All its texts begin with its mark.
type team struct {
	mark                    string
	key                     wire.Key
	form, approval, decided string
	file, delivery          string
}

func (o office) newTeam(mark string, busyCode int) team {
	o.t.Helper()
	tm := team{mark: mark, key: o.newKey(mark+"-bot", wire.KeyInput{})}
	s := o.site.as(tm.key)
	create := func(body string) wire.Created { return s.create(strings.ReplaceAll(body, "MARK", mark)) }
	o.mail.Refuse(mark+"-gone@example.com", 550)
	o.mail.Refuse(mark+"-busy@example.com", busyCode)
	form := create(`{"title":"MARK form","metadata":{"cc":"both@example.com"},"expiresIn":"12h","sendEmail":true,
		"audience":{"recipients":[{"name":"MARK One"},{"email":"MARK-gone@example.com"},{"email":"MARK-busy@example.com"},{"email":"MARK-slow@example.com"}]},
		"schema":{"properties":{"text":{"type":"string"},"ok":{"type":"boolean"},"file":{"type":"string","format":"binary"}}}}`)
	link := form.Links[0].URL
	tm.file = decode[wire.File](s.upload(link, mark+".txt", []byte(strings.Repeat(mark+" ", 17000/len(mark+" ")))).is(201)).FileID
	s.answer(link, fmt.Sprintf(`{"data":{"text":"%s answer","ok":true,"file":%q}}`, mark, tm.file)).is(201)
	s.post(form.Links[3].URL+"/report", url.Values{"comment": {mark + " report"}}).is(303)

	approval := create(`{"title":"MARK approval","mode":"approval","audience":{"recipients":[{"email":"MARK-boss@example.com"}]}}`)
	decided := create(`{"title":"MARK decided","mode":"approval"}`)
	s.answer(decided.Links[0].URL, `{"decision":"approved","comment":"`+mark+` comment"}`).is(201)
	o.settle()
	deliveries := s.deliveries(form)
	tm.delivery = deliveries[slices.IndexFunc(deliveries, func(d wire.Delivery) bool { return d.State == wire.DeliveryFailed })].ID
	tm.form, tm.approval, tm.decided = form.RequestID, approval.RequestID, decided.RequestID
	return tm
}

func (o office) ours() team { return o.newTeam("qqours", 450) }

// theirs also has a call held at each gate.
func (o office) theirs() team {
	tm := o.newTeam("qqtheirs", 452)
	for _, gate := range []string{"qqgate", "qqlock"} {
		o.site.as(tm.key).api("POST", "/v1/gates/"+gate+"/calls", `{"tool":"`+gate+`_tool","arguments":{}}`).is(200)
	}
	o.Gates.SaveCounts(o.t.Context()) // or a timer would, at some later moment
	o.settle()
	return tm
}

// strangers has the ids of a team that does not exist.
var strangers = team{key: wire.Key{ID: "key_none"}, form: "req_none", approval: "req_none", decided: "req_none", file: "fil_none", delivery: "evt_none"}

// fill puts the team's ids into a path or a form.
func (tm team) fill(text string) string {
	return strings.NewReplacer(
		"FORM", tm.form, "APPROVAL", tm.approval, "DECIDED", tm.decided, "FILE", tm.file, "DELIVERY", tm.delivery, "KEY", tm.key.ID,
	).Replace(text)
}

// traces are all that a page could give away of the team.
func (tm team) traces() []string {
	return []string{tm.mark, tm.key.ID, tm.form, tm.approval, tm.decided, tm.file, tm.delivery, "qqgate", "qqlock"}
}

// content is what its agent and its people wrote, as against the ids, names of keys and approvers that the audit log has.
func (tm team) content() []string {
	return []string{tm.mark + " ", tm.mark + ".txt", "_tool", "both@example.com"}
}

// everyRow returns all that is in the database.
func (o office) everyRow() []string { return queryRows(o.t, o.db, o.everyRowQuery) }

// everyRowQuery is one statement, since it runs for each route and role.
func (db rawDB) everyRowQuery() string {
	var selects []string
	for _, table := range db.tables() {
		row := "CAST(t AS text)"
		if !db.isPostgres {
			row = strings.Join(queryRows(db.t, db, fmt.Sprintf(`SELECT 'quote(' || name || ')' FROM pragma_table_info('%s')`, table)), " || ' ' || ")
		}
		selects = append(selects, fmt.Sprintf("SELECT '%[1]s', %[2]s FROM %[1]s t", table, row))
	}
	return strings.Join(selects, " UNION ALL ")
}

func queryRows(t testing.TB, db rawDB, query string) (rows []string) {
	t.Helper()
	found := must(db.QueryContext(t.Context(), query))(t)
	defer found.Close()
	values := make([]sql.NullString, len(must(found.Columns())(t)))
	var into []any
	for i := range values {
		into = append(into, &values[i])
	}
	for found.Next() {
		must(0, found.Scan(into...))(t)
		var texts []string
		for _, value := range values {
			texts = append(texts, value.String)
		}
		rows = append(rows, strings.Join(texts, " "))
	}
	must(0, found.Err())(t)
	return rows
}
