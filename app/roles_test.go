package app_test

import (
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sayso/app/wire"
)

func TestAMembersPagesAreTheSameWhateverOtherKeysDo(t *testing.T) {
	o := openOffice(t)
	o.ours()
	member := o.as(aMember)
	member.get("").says("2 Open requests", "1 Expire within a day", "2 Failing deliveries", "1 Unread reports", "has 1 delivery to try again", "450", "The key qqours-bot has")
	paths := []string{
		"", "/requests", "/requests?status=open", "/requests?status=complete", "/requests?mode=approval", "/requests?q=form", "/requests?q=qqtheirs",
		"/requests?q=qqtheirs-boss@example.com", "/requests?q=both@example.com", "/requests?key=qqtheirs-bot", "/requests?key=local",
		"/deliveries", "/deliveries?state=failed", "/deliveries?state=retrying&kind=mail", "/reports", "/keys",
	}
	before := map[string]string{}
	for _, path := range paths {
		before[path] = member.get(path).body
	}
	theirs := o.theirs()
	other := o.site.as(theirs.key)
	for range 60 { // more than a page, and a recipient whose address our request has only in its metadata
		other.create(`{"title":"form","sendEmail":true,"audience":{"recipients":[{"email":"both@example.com"}]}}`)
	}
	o.settle()
	for _, path := range paths {
		if member.get(path).body != before[path] {
			t.Errorf("%s has changed to %s", path, member.get(path).page().Text())
		}
	}
	equal(t, member.get("/requests?q=both@example.com").listed(), "qqours form")
	for _, path := range []string{"/requests?q=FORM", "/requests?key=KEY", "/deliveries?request=FORM"} {
		equal(t, strings.ReplaceAll(member.get(theirs.fill(path)).body, theirs.form, strangers.form), member.get(strangers.fill(path)).body)
	}
	member.post("/deliveries/retry", url.Values{"request": {theirs.form}}).is(404)
	contains(t, member.post("/deliveries/retry", nil).is(303).header.Get("Location"), "passed=0&queued=2")
}

func TestAMembersSearchSpendsNothingOnOtherKeys(t *testing.T) {
	o := openOffice(t)
	o.site.as(o.newKey("qqours-bot", wire.KeyInput{})).create(`{"title":"needle"}`)
	for range 20 {
		o.create(`{"title":"hay","metadata":{"a":"` + strings.Repeat("x", 900_000) + `"}}`)
	}
	equal(t, o.as(anAdmin).get("/requests?q=needle").says("and stopped there").listed(), "")
	equal(t, o.as(aMember).get("/requests?q=needle").listed(), "needle")
}

func TestAMemberHasEveryKeyOfTheirNames(t *testing.T) {
	o := openOffice(t)
	member := o.as(aMember)
	lacks(t, member.get("").says("You are a member for QQours-Bot, qqours-later.", "What agents ask with your keys").body, "/keys/new")

	o.site.as(o.newKey("qqours-bot", wire.KeyInput{})).create(`{"title":"of the revoked one"}`)
	must(o.Keys.Revoke(t.Context(), operator, "qqours-bot"))(t)
	first, second := o.site.as(o.newKey("QQOURS-BOT", wire.KeyInput{})), o.site.as(o.newKey("qqours-later", wire.KeyInput{}))
	var titles []string
	for i := range 60 {
		title := strings.Repeat("i", i+1)
		[]*site{first, second, second, o.site}[i%4].create(`{"title":"` + title + `"}`)
		[]*site{second, first}[i%2].create(`{"title":"` + title + `"}`)
		titles = append(titles, title)
		if i%4 != 3 {
			titles = append(titles, title)
		}
	}
	slices.Reverse(titles)
	var pages []string
	for query := "?"; query != ""; {
		page := member.get("/requests" + query)
		pages, query = append(pages, page.listed()), page.older()
	}
	equal(t, strings.Join(pages, ", "), strings.Join(titles, ", ")+", of the revoked one")
	member.get("").says("105 Open requests")
}

func TestNoPageOffersWhatItsReaderMayNotOpen(t *testing.T) {
	tr := newTrial(t)
	for address, want := range map[string]string{
		anAdmin:       "Overview Requests Deliveries Reports Gates Keys Agents Audit log Sign-ins",
		aMember:       "Overview Requests Deliveries Reports Keys",
		aGateMember:   "Overview Requests Deliveries Reports Gates Keys",
		anAuditor:     "Audit log",
		anAuditMember: "Overview Requests Deliveries Reports Keys Audit log",
	} {
		browser := tab{tr.as(address), tr.url, reply{t: t}}.open("GET", "/admin", nil)
		navigation := regexp.MustCompile(`<.*?>`).ReplaceAllString(browser.find(`(?s)<nav aria-label="Dashboard">(.*?)</nav>`), " ")
		equal(t, strings.Join(strings.Fields(navigation), " "), want)
		found := []string{"/admin"}
		for i := 0; i < len(found); i++ {
			page := browser.open("GET", found[i], nil)
			for _, link := range regexp.MustCompile(`href="(/admin[^"#]*)`).FindAllStringSubmatch(page.body, -1) {
				if to := html.UnescapeString(link[1]); !slices.Contains(found, to) && !strings.Contains(to, "from=") {
					found = append(found, to)
				}
			}
			if address != anAdmin {
				lacks(t, page.body, `action="/admin/keys`)
			}
		}
	}
}

func TestAnAuditorReadsTheLogWithoutTitles(t *testing.T) {
	tr := newTrial(t)
	tr.as(aMember).get("/requests/" + tr.ours.form).is(200)
	log := tr.as(anAuditor).get("/audit").says(tr.ours.approval, "qqours-boss@example.com", "approval verdict", "answers read", tr.ours.form, aMember)
	lacks(t, log.body, "/admin/requests")
	equal(t, slices.Contains(strings.Split(tr.as(anAuditMember).get("/audit").listed(), ", "), "qqours approval"), true)
	tr.as(anAuditor).get("/requests").is(403).says("You are an auditor. Only an admin or a member may see requests.", "Go to the audit log")
	tr.as(anAuditMember).get("/agents").is(403).says("You are an auditor and a member for QQours-Bot, qqours-later. Only an admin may see how agents use the tools.")
}

func TestAGatesOwnKeyGivesItsPageAndItsCalls(t *testing.T) {
	o := openOffice(t)
	member := o.as(aGateMember)
	member.get("/gates").says("qqgate", "None yet") // its key is not made until a call is held
	o.theirs()
	lacks(t, member.get("/gates").says("qqgate_tool", "Waiting").body, "qqlock")
	tab{member, o.url, reply{t: t}}.open("GET", "/admin/gates", nil).click("qqgate_tool").says("The call", "qqtheirs-bot")
	member.get("").says("1 Open requests")
}

func TestAKeysPolicyBindsItsMember(t *testing.T) {
	o := openOffice(t)
	s := o.site.as(o.newKey("qqours-bot", wire.KeyInput{MinRetention: new("30d"), AllowRecipients: &[]string{"@example.com"}}))
	c := s.create(`{"title":"a","mode":"approval",` + toKim + `}`)
	path, member := "/requests/"+c.RequestID, o.as(aMember)
	member.post(path+"/reassign", url.Values{"recipient": {c.Links[0].RecipientID}, "to": {"me@elsewhere.example"}}).is(403).says("may ask only")
	member.post(path+"/delete", nil).is(403).says("must be kept")
	equal(t, s.status(c).Status, wire.StatusPending)
	contains(t, o.auditTrail(), aMember+": policy refusal")
	o.as(anAdmin).post(path+"/delete", nil).is(303)
}

func TestAMemberCannotMakeThemselvesAGatesApprover(t *testing.T) {
	o := openOffice(t)
	o.theirs()
	page := tab{o.as(aGateMember), o.url, reply{t: t}}.open("GET", "/admin/gates", nil).click("qqgate_tool")
	lacks(t, page.page().Text(), "Reassign")
	request := "/requests/" + regexp.MustCompile(`req_\w+`).FindString(page.body)
	seat := url.Values{"recipient": {"qqgate@example.com"}, "to": {aGateMember}}
	o.as(aGateMember).post(request+"/reassign", seat).is(403).says("Only an admin")
	o.as(anAdmin).post(request+"/reassign", seat).is(303)
}
