package app_test

import (
	"net/url"
	"testing"

	"sayso/app/wire"
	"sayso/render"
)

const cityPoll = `{"title":"zq-first","audience":{"kind":"open","maxSubmissions":1},
	"schema":{"required":["city"],"properties":{"city":{"type":"string","title":"City","maxLength":10}}}}`

// The clock stands still here, so a post always comes soon enough to share the lookup of the one before.
func TestAPostThatSharesALookupEndsAsOneWithItsOwn(t *testing.T) {
	meanwhile := map[string]func(*site, wire.Created){
		"nothing":  func(*site, wire.Created) {},
		"filled":   func(s *site, c wire.Created) { s.answer(c.URL, `{"data":{"city":"Ely"}}`).is(201) },
		"closed":   func(s *site, c wire.Created) { s.close(c, "").is(200) },
		"erased":   func(s *site, c wire.Created) { s.close(c, "?erase=true").is(200) },
		"reissued": func(s *site, _ wire.Created) { s.shell().prints("keys", "rotate", "bot", "--leaked") },
		"revised":  func(s *site, c wire.Created) { s.create(`{"revises":"` + c.RequestID + `"}`) },
		"updated":  func(s *site, c wire.Created) { s.update(c, `{"title":"zq-second"}`).is(200) },
	}
	posts := map[string]func(post url.Values, city string){
		"sound":            func(post url.Values, city string) { post.Set(city, "York") },
		"faulty":           func(post url.Values, city string) { post.Set(city, "Much too long a name") },
		"of a bot":         func(post url.Values, _ string) { post.Set(render.InputHoneypot, "x") },
		"of a button":      func(post url.Values, city string) { post.Set(city, "York"); post.Set("do", "redraw") },
		"with no revision": func(post url.Values, city string) { post.Set(city, "York"); post.Del(render.InputRevision) },
	}
	for event, happen := range meanwhile {
		for kind, fill := range posts {
			try := func(shared bool) reply {
				s := start(t, "SAYSO_LIMITS_ENABLED=true") // for the bot check
				defer s.stop()
				c := s.create(cityPoll)
				page := s.visit(c.URL).page()
				s.post(c.URL, page.Submit()).is(422)
				if !shared {
					s.post(s.create(cityPoll).URL, url.Values{"do": {"redraw"}}).is(200)
				}
				happen(s, c)
				post := page.Submit()
				fill(post, page.Name("City"))
				return s.post(c.URL, post)
			}
			shared, own := try(true), try(false)
			if shared.status != own.status || shared.page().Text() != own.page().Text() {
				t.Errorf("%s, then a post %s: %d %q, but with its own lookup %d %q", event, kind, shared.status, shared.page().Text(), own.status, own.page().Text())
			}
		}
	}
}

func TestAPageOfANewRevisionIsNotReadByTheSharedOldOne(t *testing.T) {
	s := start(t)
	c := s.create(cityPoll)
	s.post(c.URL, s.visit(c.URL).page().Submit()).is(422)
	s.update(c, `{"title":"zq-second","schema":{"required":["town"],"properties":{"town":{"type":"string","title":"Town"}}}}`).is(200)
	receipt := s.post(c.URL, s.visit(c.URL).page().Fill("Town", "Ely").Submit()).is(200).says("Town", "Ely")
	lacks(t, receipt.body, "zq-first")
	equal(t, string(s.status(c).Responses[0].Data), `{"town":"Ely"}`)
}

func TestOnlyItsOwnLinkSharesALookup(t *testing.T) {
	s := start(t)
	first, second := s.create(cityPoll), s.create(cityPoll)
	for _, c := range []wire.Created{first, second} {
		s.post(c.URL, s.visit(c.URL).page().Fill("City", "York").Submit()).is(200)
	}
	equal(t, len(s.status(first).Responses), 1)
	equal(t, len(s.status(second).Responses), 1)
	s.post(second.URL+"a", url.Values{render.InputRevision: {"1"}}).is(404)
}

func TestAPostThatFailsShowsNothingErasedFromASharedLookup(t *testing.T) {
	for failure, send := range map[string]func(s *site, link string, post url.Values) reply{
		"unreadable": func(s *site, link string, _ url.Values) reply {
			return s.send("POST", link, "a=%zz", "Content-Type", "application/x-www-form-urlencoded")
		},
		"from another site": func(s *site, link string, post url.Values) reply {
			return s.post(link, post, "Sec-Fetch-Site", "cross-site")
		},
		"while writes fail": func(s *site, link string, post url.Values) reply {
			other := s.anotherProcess()
			other.run(other.either("PRAGMA user_version = 1000", "UPDATE data_format SET version = 1000"))
			return s.post(link, post).says("York")
		},
	} {
		t.Run(failure, func(t *testing.T) {
			s := start(t)
			c := s.create(cityPoll)
			page := s.visit(c.URL).page()
			s.post(c.URL, page.Submit()).is(422)
			s.close(c, "?erase=true").is(200)
			lacks(t, send(s, c.URL, page.Fill("City", "York").Submit()).is(404).body, "zq-first")
		})
	}
}
