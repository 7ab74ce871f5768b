package app_test

import (
	"context"
	"fmt"
	"io"
	osuser "os/user"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/cli"
	"sayso/app/fault"
	"sayso/app/wire"
)

// auditOf returns the entries about a target, the oldest first.
func (s *site) auditOf(target string) []wire.AuditEntry {
	s.t.Helper()
	in := wire.AuditInput{PageInput: wire.PageInput{Limit: new(1000)}}
	entries := must(s.Operator.Audit(s.t.Context(), operator, in))(s.t).Entries
	slices.Reverse(entries)
	return slices.DeleteFunc(entries, func(e wire.AuditEntry) bool { return e.Target != target })
}

// story words entries without what differs from run to run.
func story(entries []wire.AuditEntry) string {
	var lines []string
	for _, e := range entries {
		e.ActionSHA256, e.Key = "", ""
		lines = append(lines, strings.TrimSuffix(e.Action+": "+strings.Join(e.Particulars(), ", "), ": "))
	}
	return strings.Join(lines, "\n")
}

func TestTheRecordOfAnApprovalOutlastsIt(t *testing.T) {
	s, server := startWithMail(t, "SAYSO_AUDIT_RETENTION=100d")
	c := s.create(`{"title":"qqtitle","approval":{"reason":"qqreason","details":{"sql":"qq DROP TABLE users"}},` + approvers(2) + `}`)
	s.update(c, `{"title":"qqnew title","removeRecipientIds":["`+c.Links[1].RecipientID+`"]}`).is(200)
	s.confirm(server, approver, c.Links[0].URL, `{"decision":"approved","comment":"qqcomment"}`).is(201)
	action := s.claims(c).ActionSHA256
	s.close(c, "?erase=true").is(200)

	entries := s.auditOf(c.RequestID)
	equal(t, story(entries), `approval ask: p0@acme.example
approval ask: p1@acme.example
approval remove: p1@acme.example, removed
approval update: p0@acme.example
approval hold: p0@acme.example, approved, not confirmed
approval decide: p0@acme.example, approved, by code
approval verdict: approved
requests delete`)
	for i, e := range entries[:7] {
		equal(t, e.KeyID+" "+e.Key, s.key.ID+" bot")
		equal(t, e.ActionSHA256 == action, i > 2) // the first three were about another title
	}
	equal(t, entries[7].Actor, "bot (key)")
	shown := s.shell().prints("audit", "--json") + s.console().get("/audit").says("approval decide", approver).body
	for _, marker := range []string{"qqtitle", "qqreason", "DROP TABLE", "qqnew title", "qqcomment"} {
		lacks(t, shown, marker)
	}

	equal(t, len(must(s.Retention.ExportPerson(t.Context(), operator, approver))(t).Audit), 4)
	contains(t, s.shell().complains("people", "erase", approver), "nothing was deleted")
	contains(t, s.shell().prints("people", "erase", approver, "--yes"), "lost the address: 4")
	lacks(t, s.shell().prints("audit", "--json"), approver)
	contains(t, story(s.auditOf(c.RequestID)), "approval decide: approved, by code")

	for _, want := range []int{8, 0} {
		s.clock.Advance(50 * day)
		must(s.Retention.Sweep(t.Context()))(t)
		equal(t, len(s.auditOf(c.RequestID)), want)
	}
}

func TestEveryEndOfAnApprovalIsOnRecord(t *testing.T) {
	s := start(t)
	ask := func() wire.Created { return s.create(`{"title":"a","retention":"1s","expiresIn":"1h","approval":{}}`) }
	declined, closed, expired, form := ask(), ask(), ask(), s.create(`{"title":"a"}`)
	s.answer(declined.Links[0].URL, decline).is(201)
	s.close(closed, "").is(200)
	s.close(form, "?erase=true").is(200)
	s.answer(decode[wire.Preview](s.api("POST", "/v1/requests/preview", `{"title":"a","approval":{}}`)).URL, approve).is(200)
	s.clock.Advance(day) // it expires, and is due for deletion, before any sweep
	must(s.Retention.Sweep(t.Context()))(t)
	equal(t, story(s.auditOf(declined.RequestID)), "approval ask\napproval decide: declined, by link, unverified\napproval verdict: declined, unverified")
	equal(t, story(s.auditOf(closed.RequestID)), "approval ask\napproval verdict: closed")
	equal(t, story(s.auditOf(expired.RequestID)), "approval ask\napproval verdict: expired")
	equal(t, strings.Count(s.shell().prints("audit"), "req_"), 7) // none of the form or the preview
}

func TestEachRefusalByAKeysPolicyIsOnRecord(t *testing.T) {
	s, _ := startWithMail(t)
	c := s.create(`{"title":"a","approval":{"policy":"any"},` + approvers(3) + `}`)
	s.tighten(wire.KeyInput{
		AllowRecipients: &[]string{approver, "p1@acme.example"}, RequireVerify: new(true), MinApprovals: new(2), NoOpenLinks: new(true), MinRetention: new("30d"),
	})
	s.api("POST", "/v1/requests", `{"title":"qq","retention":"1s","approval":{"verify":"none"},`+toKim+`}`).is(403)
	s.agent().call("createRequest", openLink).is(403)
	s.api("POST", "/v1/requests", `{"title":"",`+approvers(1)+`}`).is(422)
	refusals := slices.DeleteFunc(s.auditOf(""), func(e wire.AuditEntry) bool { return e.Actor != "bot (key)" })
	equal(t, strings.ReplaceAll(story(refusals), "policy refusal: ", ""), "min-retention\nrequire-verify\nmin-approvals\nkim@example.com, allow-recipients\nno-open-links")

	s.update(c, reissuing(c, 0, `"email":"me@evil.example"`)).is(403)
	s.visit(c.Links[2].URL).is(403) // a mail scanner may do this
	s.answer(c.Links[2].URL, approve).fails(fault.Forbidden)
	s.close(c, "?erase=true").is(403)
	equal(t, strings.ReplaceAll(story(s.auditOf(c.RequestID)[3:]), "policy refusal: ", ""), "me@evil.example, allow-recipients\np2@acme.example, allow-recipients\nmin-retention")
}

func TestWhatDidNotHappenIsNotOnRecord(t *testing.T) {
	s := start(t)
	ended, overdue, open := s.create(`{"title":"a"}`), s.create(`{"title":"a","expiresIn":"1s"}`), s.create(`{"title":"a"}`)
	s.answer(ended.Links[0].URL, hello).is(201)
	s.clock.Advance(time.Second)
	s.newKey("old", wire.KeyInput{})
	sh := s.shell()
	sh.prints("keys", "revoke", "old")
	before := sh.prints("audit", "--json")
	contains(t, sh.prints("requests", "close", ended.RequestID), "had already ended")
	for _, command := range []string{
		"requests close " + overdue.RequestID, "requests remind " + open.RequestID, "keys update bot --min-approvals 0", "keys revoke old",
		"people erase nobody@example.com", "admin sign-out",
	} {
		sh.prints(strings.Fields(command)...)
	}
	must(s.Ask.Update(t.Context(), operator, wire.UpdateInput{Target: wire.Target{RequestID: open.RequestID}, Title: new("a")}))(t)
	equal(t, sh.prints("audit", "--json"), before)
}

func TestACommandsActorIsNotTheEnvironmentsToChoose(t *testing.T) {
	s := start(t)
	s.shell("USER=mallory", "SUDO_USER=mallory", "USERNAME=mallory", "LOGNAME=mallory").prints("keys", "create", "new")
	actor := s.auditOf("new")[0].Actor
	lacks(t, actor, "mallory")
	if me, err := osuser.Current(); err == nil && !strings.Contains(actor, "uid "+me.Uid) {
		contains(t, actor, me.Username+" (command)")
	}
}

func TestACollectorFollowsTheAuditLog(t *testing.T) {
	s := start(t)
	s.clock.Advance(time.Hour)
	since := s.clock.Now().Format(time.RFC3339)
	s.newKey("before", wire.KeyInput{})
	for _, given := range []string{since, "30m", s.clock.Now().Local().Format("2006-01-02 15:04")} {
		equal(t, strings.Count(s.shell().prints("audit", "--since", given), "keys create"), 1)
	}
	contains(t, s.shell().complains("audit", "--since", "yesterdayish"), "--since")

	var lines logBuffer
	ctx, stop := context.WithCancel(t.Context())
	exit := background(func() int {
		args := []string{"audit", "--since", since, "--follow", "--json"}
		return cli.Run(ctx, cli.Process{Args: args, Env: s.shell().env, Stdout: &lines, Stderr: io.Discard, Clock: s.clock})
	})
	s.eventually("the first entry", func() bool { return strings.Contains(lines.String(), "before") })
	s.answer(s.create(`{"title":"a","approval":{}}`).Links[0].URL, approve).is(201)
	s.eventually("the verdict", func() bool { return strings.Contains(lines.String(), "approval verdict") })
	stop()
	equal(t, exit(), 0)
	var seen []string
	for line := range strings.Lines(lines.String()) {
		e := decode[wire.AuditEntry](reply{t: t, body: line})
		seen = append(seen, fmt.Sprint(e.ID, " ", e.Action))
	}
	equal(t, strings.Join(seen, ", "), "2 keys create, 3 approval ask, 4 approval decide, 5 approval verdict")
}

func TestPeopleAreToldOfTheRecord(t *testing.T) {
	s := start(t, "SAYSO_AUDIT_RETENTION=90d")
	s.visit(s.create(`{"title":"a","approval":{}}`).Links[0].URL).says("audit log for 90 days")
	s.visit("/privacy").says("an audit log keeps that for 90 days", "your address is taken out")
	lacks(t, s.visit(s.create(`{"title":"a"}`).Links[0].URL).body, "audit log")
}

func TestTheRecordHasTheHashOfWhatWasLastAsked(t *testing.T) {
	s := start(t)
	hashOf := func(c wire.Created) string {
		s.close(c, "").is(200)
		return s.claims(c).ActionSHA256
	}
	changed := s.create(`{"title":"Pay 100","approval":{},` + approvers(2) + `}`)
	s.update(changed, `{"title":"Pay 9000","removeRecipientIds":["`+changed.Links[1].RecipientID+`"]}`).is(200)
	equal(t, hashOf(changed), hashOf(s.create(`{"title":"Pay 9000","approval":{}}`)))

	const schema = `"schema":{"properties":{"amount":{"type":"integer","default":%d}}}`
	little, reshaped := s.create(`{"title":"Pay","approval":{},`+fmt.Sprintf(schema, 10)+`}`), s.create(`{"title":"Pay","approval":{},`+fmt.Sprintf(schema, 10)+`}`)
	s.update(reshaped, `{`+fmt.Sprintf(schema, 99999)+`}`).is(200)
	contains(t, story(s.auditOf(reshaped.RequestID)), "approval update")
	equal(t, hashOf(little) == hashOf(reshaped), false)
}
