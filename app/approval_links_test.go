package app_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
)

// claims returns what an approval's receipt says.
func (s *site) claims(c wire.Created) wire.Receipt {
	s.t.Helper()
	signed := s.status(c, "receipt=true").Receipt
	return decode[wire.Receipt](reply{t: s.t, body: string(signedParts(signed).At(1).JSON())})
}

// reissuing is the update that replaces the ith link, with further members of its entry.
func reissuing(c wire.Created, i int, members string) string {
	return `{"reissue":[{` + strings.TrimSuffix(fmt.Sprintf(`"recipientId":%q,%s`, c.Links[i].RecipientID, members), ",") + `}]}`
}

func (s *site) reissue(c wire.Created, i int, members string) wire.Link {
	s.t.Helper()
	return decode[wire.Status](s.update(c, reissuing(c, i, members)).is(200)).Links[0]
}

func TestWhoHoldsAnApprovalsLink(t *testing.T) {
	const toName = `"audience":{"recipients":[{"name":"Kim"}]}`
	for name, c := range map[string]struct {
		approval, rest string
		noMail         bool
		// Whether the caller gets the link, the decision needs a code, and the verdict is unverified.
		shown, code, unverified bool
	}{
		"mailed":               {rest: toKim},
		"not mailed":           {rest: `"audience":{"recipients":[{"email":"kim@example.com"}]}`, shown: true, code: true},
		"mailed, verify none":  {approval: `"verify":"none"`, rest: toKim, shown: true, unverified: true},
		"mailed, verify email": {approval: `"verify":"email"`, rest: toKim, shown: true, code: true},
		"no address":           {rest: `"sendEmail":true,` + toName, shown: true, unverified: true},
		"no mail server":       {rest: toKim, noMail: true, shown: true, unverified: true},
		"in the chat":          {rest: `"audience":{"kind":"chat","recipients":[{"email":"kim@example.com"}]}`, shown: true, unverified: true},
	} {
		t.Run(name, func(t *testing.T) {
			s, server := startWithMail(t)
			if c.noMail {
				s = start(t)
			}
			created := s.create(`{"title":"a","approval":{` + c.approval + `},` + c.rest + `}`)
			link := created.Links[0].URL
			equal(t, link != "", c.shown)
			equal(t, s.status(created).Pending[0].URL, link)
			equal(t, created.Verify == wire.VerifyEmail, c.code)
			if !c.shown {
				link = server.To(kim)[0].Link()
			}
			if c.code {
				s.confirm(server, kim, link, approve).is(201)
			} else {
				s.answer(link, approve).is(201)
			}
			status := s.status(created)
			equal(t, status.Verdict, "approved")
			flags := []bool{status.Unverified, s.claims(created).Unverified, s.events()[1].Data.Unverified, strings.Contains(status.Next, "unverified")}
			equal(t, fmt.Sprint(flags), fmt.Sprint([]bool{c.unverified, c.unverified, c.unverified, c.unverified}))
		})
	}
}

func TestAMailedApprovalsLinkIsInNoResult(t *testing.T) {
	s, server := startWithMail(t, allowLoopback)
	hooks, a := newReceiver(t), s.agent()
	server.Refuse("lee@example.com", 550)
	body := `{"title":"a","approval":{},"idempotencyKey":"k","webhookUrl":"` + hooks.url + `",` + toKim + `}`
	first := s.api("POST", "/v1/requests", body).is(201)
	c := decode[wire.Created](first)
	added := s.update(c, `{"addRecipients":[{"email":"lee@example.com"}]}`).is(200)
	contains(t, decode[wire.Status](added).Next, "correct it with reissue")
	contains(t, s.status(c).Next, "correct it with reissue")
	known := []string{first.body, added.body, a.call("createRequest", "%s", body).is(200).body, s.update(c, reissuing(c, 0, "")).is(200).body}
	must(s.Keys.Rotate(t.Context(), operator, "local", true))(t)
	s.clock.Advance(day)
	for _, route := range []string{"GET /status", "POST /remind", "GET /deliveries", "GET /export", "DELETE ", "GET /receipt"} {
		method, rest, _ := strings.Cut(route, " ")
		known = append(known, s.api(method, "/v1/requests/"+c.RequestID+rest, "").is(200).body)
		known = append(known, s.shell().prints("requests", "show", c.RequestID, "--json"), s.console().get("/requests/"+c.RequestID).is(200).body)
	}
	known = append(known, s.api("GET", "/v1/events", "").body, s.awaitPosts(hooks, 1)[0].body)
	lacks(t, strings.Join(known, ""), "/r/")
}

func TestEachApproverHasTheTermsThatTheirAddressAllows(t *testing.T) {
	s, server := startWithMail(t)
	const mixed = `{"title":"a","sendEmail":true,"approval":{"policy":%q},"audience":{"recipients":[{"email":"kim@example.com"},{"name":"Lee"}]}}`
	all := s.create(fmt.Sprintf(mixed, "all"))
	equal(t, all.Links[0].URL, "")
	contains(t, all.Next, "Pass on")
	s.answer(all.Links[1].URL, approve).is(201)
	equal(t, s.status(all).Unverified, false) // there is no verdict yet
	s.answer(server.To(kim)[0].Link(), approve).is(201)
	equal(t, s.status(all).Unverified, true)

	either := s.create(fmt.Sprintf(mixed, "any"))
	s.answer(either.Links[1].URL, decline).is(201)
	s.answer(server.To(kim)[1].Link(), approve).is(201)
	equal(t, s.status(either).Unverified, false) // it rests on Kim alone

	// Giving someone an address does not turn the link that the agent has into theirs.
	later := s.create(fmt.Sprintf(mixed, "any"))
	equal(t, s.reissue(later, 1, `"email":"lee@example.com"`).URL, "")
	s.answer(later.Links[1].URL, approve).fails(fault.NotFound)
}

func TestALinkThatNoLongerWorksSaysWhy(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"qqtitle","sendEmail":true,"audience":{"recipients":[{"email":"kim@example.com"},{"locale":"de"},{"email":"max@example.com"}]}}`)
	opened := s.visit(c.Links[0].URL).page().Fill("Your answer", "Late").Submit()
	lacks(t, server.To(kim)[0].Text, "replaces")

	s.reissue(c, 0, "")
	contains(t, server.To(kim)[1].Text, "replaces an earlier one")
	lacks(t, s.visit(c.Links[0].URL).is(404).says("This link has been replaced").body, "qqtitle")
	s.post(c.Links[0].URL, opened).is(404).says("has been replaced")
	contains(t, s.answer(c.Links[0].URL, hello).fails(fault.NotFound).Detail, "replaced")

	s.reissue(c, 2, `"email":"deputy@example.com"`)
	lacks(t, server.To("deputy@example.com")[0].Text, "replaces") // they never had one

	s.update(c, `{"removeRecipientIds":["`+c.Links[1].RecipientID+`"]}`).is(200)
	contains(t, s.visit(c.Links[1].URL).is(404).body, `lang="de"`)
	contains(t, s.answer(c.Links[1].URL, hello).fails(fault.NotFound).Detail, "removed")

	open := s.create(openLink)
	s = s.as(must(s.Keys.Rotate(t.Context(), operator, "bot", true))(t))
	s.visit(open.URL).is(404).says("has been replaced")
	s.close(c, "?erase=true").is(200)
	s.visit(c.Links[0].URL).is(404).says("was not found")
}

func TestALinkForAnotherMailboxDropsTheName(t *testing.T) {
	s := start(t)
	for members, want := range map[string]string{
		`"email":"deputy@example.com"`:              "",
		`"email":"Dee <deputy@example.com>"`:        "Dee",
		`"email":"deputy@example.com","name":"Dee"`: "Dee",
		`"email":"Kim+work@example.com"`:            "Kim",
		``:                                          "Kim",
	} {
		c := s.create(`{"title":"a","approval":{},` + toKim + `}`)
		s.answer(s.reissue(c, 0, members).URL, approve).is(201)
		equal(t, s.status(c).Responses[0].Name, want)
		equal(t, strings.Contains(s.api("GET", "/v1/requests/"+c.RequestID+"/export", "").body, "Kim"), want == "Kim")
	}
}

func TestErasingFindsTheNameThatCameBeforeTheAddress(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","approval":{},"audience":{"recipients":[{"name":"Kim Secret"}]}}`)
	contains(t, s.update(c, reissuing(c, 0, `"email":"kim@example.com"`)).is(200).body, "the person already named")
	must(s.Retention.ErasePerson(t.Context(), operator, kim))(t)
	lacks(t, fmt.Sprint(s.claims(c).Asked), "Kim")
}
