package app_test

import (
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
)

// follow returns the page that an action leads to.
func (c console) follow(action reply) reply {
	c.s.t.Helper()
	return c.get(strings.TrimPrefix(action.is(303).header.Get("Location"), "/admin"))
}

func TestExtendingTwiceFromOnePageExtendsOnce(t *testing.T) {
	s := start(t)
	c, admin := s.create(`{"title":"a"}`), s.console()
	path := "/requests/" + c.RequestID
	week, oneDay := admin.get(path).page().Press("Extend"), admin.get(path).page().Fill("Extend by", "1 day").Press("Extend")
	equal(t, together(6, func(int) reply { return admin.post(path+"/extend", week) })[303], 6)
	admin.follow(admin.post(path+"/extend", week)).says("no more time was added")
	equal(t, strings.Count(s.auditTrail(), "requests extend"), 1)

	again := admin.post(path+"/extend", oneDay).is(409).says("expiry has moved to 15 March 2027", "nothing was done")
	equal(t, s.status(c).ExpiresAt, c.ExpiresAt.Add(7*day))
	admin.follow(admin.post(path+"/extend", again.page().Press("Extend"))).says("The request is extended.")
	equal(t, s.status(c).ExpiresAt, c.ExpiresAt.Add(8*day))
}

func TestExtendingNoticesTheAgentsChange(t *testing.T) {
	s := start(t)
	admin := s.console()
	for change, words := range map[string]string{`{"expiresIn":"1h"}`: "expiry has moved", `{"title":"b"}`: "What the request says has changed"} {
		c := s.create(`{"title":"a"}`)
		path := "/requests/" + c.RequestID
		form := admin.get(path).page().Press("Extend")
		updated := decode[wire.Status](s.update(c, change).is(200))
		admin.post(path+"/extend", form).is(409).says(words)
		equal(t, s.status(c).ExpiresAt, updated.ExpiresAt)
	}
}

func TestReassigningIsSafeToRepeatAndNoticesChanges(t *testing.T) {
	s, server := startWithMail(t)
	admin := s.console()
	ask := func() (c wire.Created, path string, form func(to string) url.Values) {
		c = s.create(`{"title":"a","mode":"approval",` + toKim + `}`)
		page := admin.get("/requests/" + c.RequestID)
		return c, "/requests/" + c.RequestID + "/reassign", func(to string) url.Values {
			return page.page().Fill("Address of the new approver", to).Press("Reassign")
		}
	}
	c, path, form := ask()
	equal(t, admin.post(path, form("lee@")).is(422).says("no email address").page().Value("Address of the new approver"), "lee@")
	equal(t, together(4, func(int) reply { return admin.post(path, form("Lee@example.com")) })[303], 4)
	s.shell().prints("requests", "reassign", c.RequestID, kim, "lee@example.com")
	admin.post(path, form("max@example.com")).is(409).says("That seat has changed hands", "You entered max@example.com")
	equal(t, s.status(c).Pending[0].Email, "lee@example.com")
	equal(t, len(server.To("lee@example.com")), 1)

	c, path, form = ask()
	s.reissue(c, 0, `"email":"jo@example.com"`)
	admin.post(path, form("max@example.com")).is(409).says("That seat has changed hands")

	c, path, form = ask()
	s.update(c, `{"title":"b"}`).is(200)
	admin.post(path, form("max@example.com")).is(409).says("What the request says has changed")
	equal(t, len(server.To("max@example.com")), 0)
}

func TestClosingAndDeletingTwiceSayThatItIsDone(t *testing.T) {
	s := start(t)
	c, admin := s.create(`{"title":"a","audience":{"kind":"open"}}`), s.console()
	path := "/requests/" + c.RequestID
	early := admin.get(path + "/delete").page().Press("Delete for good")
	s.answer(c.URL, hello).is(201)
	form := admin.post(path+"/delete", early).is(409).says("More responses have come", "with its 1 response").page().Press("Delete for good")
	for range 2 {
		admin.follow(admin.post(path+"/close", nil)).says("The request is closed.")
	}
	for range 2 {
		admin.follow(admin.post(path+"/delete", form)).says("The request is deleted.")
		s.purge()
	}
	equal(t, strings.Count(s.auditTrail(), "requests "), 2)
	admin.post("/requests/req_none/delete", form).is(404)
}

func TestRemindingTwiceFromOnePageRemindsOnce(t *testing.T) {
	s, server := startWithMail(t, "SAYSO_REMINDERS_MIN_GAP=1s")
	c, admin := s.create(`{"title":"a",`+toKim+`}`), s.console()
	path := "/requests/" + c.RequestID
	contains(t, admin.post(path+"/remind", admin.get(path).page().Press("Remind everyone")).page().Text(), "the next can go at 1 March 2027")
	s.clock.Advance(time.Minute)
	form := admin.get(path).page().Press("Remind everyone")
	admin.post(path+"/remind", form).says("A reminder went to 1 person")
	s.clock.Advance(time.Minute)
	lacks(t, admin.post(path+"/remind", form).says("1 person has been reminded since you opened the page").body, "Nobody was reminded")
	equal(t, len(server.To(kim)), 2)
}

func TestSendingAgainTwiceFromOnePageSendsOnce(t *testing.T) {
	s, hooks := start(t, allowLoopback), newReceiver(t)
	c, admin := s.create(hookedTo(hooks, "")), s.console()
	s.close(c, "").is(200)
	path := "/deliveries/" + s.awaitAttempts(c, 1).ID + "/retry"
	form := url.Values{"drawn": regexp.MustCompile(`name="drawn" value="(\d+)"`).FindStringSubmatch(admin.get("/deliveries").body)[1:]}
	admin.follow(admin.post(path, form)).says("The delivery is queued again.")
	s.awaitAttempts(c, 2)
	admin.follow(admin.post(path, form)).says("not queued once more")
	equal(t, s.deliveries(c)[0].State, wire.DeliveryDelivered)
	equal(t, len(hooks.got()), 2)
}
