package app_test

import (
	"cmp"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// openTo says whom a route is for.
type openTo int

const (
	forAdmins   openTo = iota
	forAuditors        // and admins
	forManagers        // admins and members, with only what their keys have
	forOwners          // admins, and members if what the path names is of one of their keys
	forGates           // admins, and members for a gate's own key
	forSignedIn
	forAnyone
)

// dashboardRoute says how to try a route. In its texts, FORM, APPROVAL, DECIDED, FILE, DELIVERY and KEY stand for a team's ids.
type dashboardRoute struct {
	openTo openTo
	// path is below /admin. It may be left out where it is the pattern's.
	path string
	// status is what someone gets who may. It may be left out for the 200 of a GET and the 303 of a POST.
	status int
	// signedInStatus takes its place for someone who is signed in, where that differs.
	signedInStatus int
	// A POST sends typed, and the hidden fields and the button of its form on the page drawnOn.
	typed, drawnOn string
}

// dashboardRoutes has a row for each pattern that the door registers.
var dashboardRoutes = map[string]dashboardRoute{
	"GET /admin":     {openTo: forManagers},
	"GET /admin/{$}": {openTo: forManagers, path: "/"},
	"/admin/":        {openTo: forSignedIn, path: "/nothing", status: 404},

	"GET /admin/requests":               {openTo: forManagers},
	"GET /admin/deliveries":             {openTo: forManagers},
	"POST /admin/deliveries/retry":      {openTo: forManagers, drawnOn: "/deliveries"},
	"POST /admin/deliveries/{id}/retry": {openTo: forOwners, path: "/deliveries/DELIVERY/retry", drawnOn: "/deliveries"},
	"GET /admin/reports":                {openTo: forManagers},
	"POST /admin/reports/read":          {openTo: forManagers, typed: "until=2027-03-01T12:00:00Z"},
	"GET /admin/gates":                  {openTo: forGates},
	"GET /admin/agents":                 {openTo: forAdmins},
	"GET /admin/audit":                  {openTo: forAuditors},

	"GET /admin/requests/{id}":                    {openTo: forOwners, path: "/requests/FORM"},
	"GET /admin/requests/{id}/charts":             {openTo: forOwners, path: "/requests/FORM/charts"},
	"GET /admin/requests/{id}/responses/{number}": {openTo: forOwners, path: "/requests/FORM/responses/1"},
	"POST /admin/requests/{id}/remind":            {openTo: forOwners, path: "/requests/FORM/remind", drawnOn: "/requests/FORM", status: 200},
	"POST /admin/requests/{id}/reassign":          {openTo: forOwners, path: "/requests/APPROVAL/reassign", drawnOn: "/requests/APPROVAL", typed: "to=new@example.com"},
	"POST /admin/requests/{id}/extend":            {openTo: forOwners, path: "/requests/FORM/extend", drawnOn: "/requests/FORM", typed: "by=1d"},
	"GET /admin/requests/{id}/close":              {openTo: forOwners, path: "/requests/FORM/close"},
	"POST /admin/requests/{id}/close":             {openTo: forOwners, path: "/requests/FORM/close", drawnOn: "/requests/FORM/close"},
	"GET /admin/requests/{id}/delete":             {openTo: forOwners, path: "/requests/FORM/delete"},
	"POST /admin/requests/{id}/delete":            {openTo: forOwners, path: "/requests/FORM/delete", drawnOn: "/requests/FORM/delete"},
	"POST /admin/requests/{id}/export":            {openTo: forOwners, path: "/requests/FORM/export", status: 200},
	"POST /admin/requests/{id}/receipt":           {openTo: forOwners, path: "/requests/DECIDED/receipt", status: 200},
	"POST /admin/files/{id}":                      {openTo: forOwners, path: "/files/FILE", status: 200},

	"GET /admin/requests/{id}/remind":   {openTo: forSignedIn, path: "/requests/FORM/remind", status: 303},
	"GET /admin/requests/{id}/reassign": {openTo: forSignedIn, path: "/requests/FORM/reassign", status: 303},
	"GET /admin/requests/{id}/extend":   {openTo: forSignedIn, path: "/requests/FORM/extend", status: 303},

	"GET /admin/keys":              {openTo: forManagers},
	"GET /admin/keys/new":          {openTo: forAdmins},
	"POST /admin/keys":             {openTo: forAdmins, drawnOn: "/keys/new", typed: "name=new", status: 200},
	"GET /admin/keys/{id}":         {openTo: forOwners, path: "/keys/KEY"},
	"POST /admin/keys/{id}":        {openTo: forAdmins, path: "/keys/KEY", drawnOn: "/keys/KEY", typed: "no-open-links=on"},
	"GET /admin/keys/{id}/rotate":  {openTo: forAdmins, path: "/keys/KEY/rotate"},
	"POST /admin/keys/{id}/rotate": {openTo: forAdmins, path: "/keys/KEY/rotate", drawnOn: "/keys/KEY/rotate", status: 200},
	"GET /admin/keys/{id}/revoke":  {openTo: forAdmins, path: "/keys/KEY/revoke"},
	"POST /admin/keys/{id}/revoke": {openTo: forAdmins, path: "/keys/KEY/revoke", drawnOn: "/keys/KEY/revoke"},

	"POST /admin/keys/{id}/clients/revoke": {openTo: forAdmins, path: "/keys/KEY/clients/revoke", typed: "client=unknown"},

	"GET /admin/sign-in":            {openTo: forAnyone, signedInStatus: 303},
	"POST /admin/sign-in":           {openTo: forAnyone, typed: "email=stranger@example.com", status: 200},
	"GET /admin/sign-in/{token}":    {openTo: forAnyone, path: "/sign-in/unknown", status: 410},
	"POST /admin/sign-in/{token}":   {openTo: forAnyone, path: "/sign-in/unknown", status: 410},
	"GET /admin/sign-ins":           {openTo: forAdmins},
	"POST /admin/sign-ins/{id}/end": {openTo: forAdmins, path: "/sign-ins/2/end"},
	"POST /admin/sign-ins/end":      {openTo: forAdmins},
	"POST /admin/sign-out":          {openTo: forAnyone},
}

// patternsOfTheDoor reads them from its source, so that none can be added unseen.
func patternsOfTheDoor(t *testing.T) (patterns []string) {
	pattern := regexp.MustCompile(`"((?:[A-Z]+ )?/admin[^"]*)": +\S|\.Handle(?:Func)?\("([^"]*)"`)
	for _, file := range must(filepath.Glob("admin/*.go"))(t) {
		for _, match := range pattern.FindAllStringSubmatch(string(must(os.ReadFile(file))(t)), -1) {
			patterns = append(patterns, match[1]+match[2])
		}
	}
	return patterns
}

// caller is someone who tries a route on our things, or on theirs.
type caller struct {
	name, address string
	onTheirs      bool
	// may are the kinds of route that let them in. Of the others, forOwners gives a member a 404, and all else is a 403.
	may []openTo
}

var dashboardCallers = []caller{
	{"an admin", anAdmin, true, []openTo{forAdmins, forAuditors, forManagers, forOwners, forGates, forSignedIn, forAnyone}},
	{"a member on their own", aMember, false, []openTo{forManagers, forOwners, forSignedIn, forAnyone}},
	{"a member on another key's", aMember, true, []openTo{forManagers, forSignedIn, forAnyone}},
	{"a gate's member", aGateMember, false, []openTo{forManagers, forGates, forSignedIn, forAnyone}},
	{"an auditor", anAuditor, false, []openTo{forAuditors, forSignedIn, forAnyone}},
	{"a member and auditor on their own", anAuditMember, false, []openTo{forAuditors, forManagers, forOwners, forSignedIn, forAnyone}},
	{"a member and auditor on another key's", anAuditMember, true, []openTo{forAuditors, forManagers, forSignedIn, forAnyone}},
	{"someone signed in to an inbox", anApprover, false, []openTo{forAnyone}},
	{"nobody", nobody, false, []openTo{forAnyone}},
}

// callersToTry has on PostgreSQL only the admin and the members, who between them cause every query.
func callersToTry() []caller {
	if !*onPostgres {
		return dashboardCallers
	}
	return slices.DeleteFunc(slices.Clone(dashboardCallers), func(c caller) bool {
		return !slices.Contains([]string{anAdmin, aMember, aGateMember}, c.address)
	})
}

func (c caller) signedIn() bool { return c.address != nobody && c.address != anApprover }

// trial is an office with both teams.
type trial struct {
	office
	ours, theirs team
}

func newTrial(t *testing.T) trial {
	o := openOffice(t)
	return trial{o, o.ours(), o.theirs()}
}

func TestEveryDashboardRouteAsEveryRole(t *testing.T) {
	patterns := patternsOfTheDoor(t)
	for pattern := range dashboardRoutes {
		if !slices.Contains(patterns, pattern) {
			t.Errorf("the door has no route %s", pattern)
		}
	}
	unchanged := newTrial(t) // for all but the posts that are let through
	for _, c := range callersToTry() {
		unchanged.as(c.address)
	}
	for _, pattern := range patterns {
		route, known := dashboardRoutes[pattern]
		if !known {
			t.Errorf("say in dashboardRoutes whom %s is for", pattern)
			continue
		}
		method, path, _ := strings.Cut(strings.Replace(pattern, " ", "", 1), "/admin")
		route.path = cmp.Or(route.path, path)
		for _, c := range callersToTry() {
			t.Run(pattern+" as "+c.name, func(t *testing.T) {
				route := route
				if c.signedIn() {
					route.status = cmp.Or(route.signedInStatus, route.status)
				}
				switch may := slices.Contains(c.may, route.openTo); {
				case !may:
					unchanged.within(t).refuses(c, cmp.Or(method, "GET"), route)
				case method == "POST":
					route.status = cmp.Or(route.status, 303)
					newTrial(t).allows(c, method, route)
				default:
					route.status = cmp.Or(route.status, 200)
					unchanged.within(t).allows(c, "GET", route)
				}
			})
		}
	}
}

// within returns the trial for a subtest.
func (tr trial) within(t *testing.T) trial {
	s := *tr.site
	s.t, tr.site = t, &s
	return tr
}

func (tr trial) subject(c caller) team {
	if c.onTheirs {
		return tr.theirs
	}
	return tr.ours
}

func (tr trial) call(address, method, path string, form url.Values) reply {
	tr.t.Helper()
	return tr.send(method, "/admin"+path, form.Encode(), "Cookie", tr.as(address).cookie, "Content-Type", "application/x-www-form-urlencoded")
}

// form returns what someone's browser would post to a route.
func (tr trial) form(address string, route dashboardRoute, subject team) url.Values {
	tr.t.Helper()
	form := must(url.ParseQuery(subject.fill(route.typed)))(tr.t)
	if route.drawnOn == "" {
		return form
	}
	page := tr.call(address, "GET", subject.fill(route.drawnOn), nil).is(200).body
	_, fields, _ := strings.Cut(page, `action="/admin`+subject.fill(route.path)+`"`)
	fields, _, _ = strings.Cut(fields, "</form>")
	for _, hidden := range regexp.MustCompile(`(?:type="hidden"|<button[^>]*) name="([^"]*)" value="([^"]*)"`).FindAllStringSubmatch(fields, -1) {
		form.Add(hidden[1], html.UnescapeString(hidden[2]))
	}
	return form
}

func (tr trial) allows(c caller, method string, route dashboardRoute) {
	subject := tr.subject(c)
	form := tr.form(c.address, route, subject)
	tr.as(anAdmin)
	theirsBefore := tr.seenByAdmin(tr.theirs)
	r := tr.call(c.address, method, subject.fill(route.path), form).is(route.status)
	if to := r.header.Get("Location"); route.openTo != forAnyone && strings.Contains(to, "/sign-in?") && !strings.Contains(to, "done=sign-out") {
		tr.t.Fatalf("it asks for a sign-in: %s", to)
	}
	tr.keepsSecrets(c, r, route.openTo == forAuditors)
	if method == "GET" && route.openTo == forOwners {
		contains(tr.t, r.body, subject.mark)
	}
	if method == "GET" && route.openTo == forManagers && c.address != aGateMember {
		contains(tr.t, r.body, tr.ours.mark)
	}
	if c.address != anAdmin {
		equal(tr.t, tr.seenByAdmin(tr.theirs), theirsBefore)
	}
}

// seenByAdmin returns how a team's deliveries and report stand, which a member's Retry all and Mark as read must not touch.
func (tr trial) seenByAdmin(tm team) string {
	reports := strings.Split(tr.call(anAdmin, "GET", "/reports", nil).is(200).body, "<li")
	report, _, _ := strings.Cut(reports[slices.IndexFunc(reports, func(item string) bool { return strings.Contains(item, tm.mark+" report") })], "</li>")
	return report + tr.call(anAdmin, "GET", "/deliveries?request="+tm.form, nil).is(200).body
}

// refuses sends a post as an admin's page would, so that only the role stands in its way.
func (tr trial) refuses(c caller, method string, route dashboardRoute) {
	subject := tr.subject(c)
	form := tr.form(anAdmin, route, subject)
	before := tr.everyRow()
	r := tr.call(c.address, method, subject.fill(route.path), form)
	switch {
	case !c.signedIn():
		r.wantsSignIn()
	case c.address == anAuditor && strings.Trim(route.path, "/") == "":
		equal(tr.t, r.is(303).header.Get("Location"), "/admin/audit")
	case route.openTo == forOwners && c.address != anAuditor:
		equal(tr.t, r.is(404).body, tr.call(c.address, method, strangers.fill(route.path), form).body)
	default:
		r.is(403).says("You are a", "Only an admin")
		equal(tr.t, r.body, tr.call(c.address, method, strangers.fill(route.path), form).body)
	}
	tr.keepsSecrets(c, r, false)
	after := tr.everyRow()
	for _, row := range after {
		if !slices.Contains(before, row) {
			tr.t.Errorf("it wrote %.200q", row)
		}
	}
	equal(tr.t, len(after), len(before))
}

// keepsSecrets checks that a page has nothing of a key that the caller is no member for. The audit log may have all but content.
func (tr trial) keepsSecrets(c caller, r reply, isLog bool) {
	tr.t.Helper()
	var secrets []string
	for _, tm := range []team{tr.ours, tr.theirs} {
		switch {
		case c.address == anAdmin, tm.mark == tr.ours.mark && (c.address == aMember || c.address == anAuditMember):
		case isLog:
			secrets = append(secrets, tm.content()...)
		default:
			secrets = append(secrets, tm.traces()...)
		}
	}
	body := strings.ToLower(r.body)
	if c.address == aGateMember { // the gate's page names the keys that call it
		body = strings.NewReplacer("qqgate", "", tr.theirs.key.Name, "").Replace(body)
	}
	for _, secret := range secrets {
		if r.status != 303 { // which says where it leads, and that may be where they asked to go
			lacks(tr.t, body, secret)
		}
	}
}
