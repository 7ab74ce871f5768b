package app_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/app/wire"
)

func hookedTo(hooks *receiver, members string) string {
	return `{"title":"qqrequest","metadata":{"a":"qqrequest"},"webhookUrl":"` + hooks.url + `/qqhook"` + members + `}`
}

func TestEveryWayToDeleteAnOpenRequestTellsItsAgent(t *testing.T) {
	for way, remove := range map[string]func(*site, wire.Created){
		"dashboard": func(s *site, c wire.Created) { s.console().post("/requests/"+c.RequestID+"/delete", nil).is(303) },
		"command":   func(s *site, c wire.Created) { s.shell().prints("requests", "delete", c.RequestID, "--yes") },
		"erase":     func(s *site, c wire.Created) { s.close(c, "?erase=true").is(200) },
	} {
		t.Run(way, func(t *testing.T) {
			s, hooks := start(t, allowLoopback), newReceiver(t)
			c := s.create(hookedTo(hooks, `,"mode":"approval"`))
			status := background(func() wire.Status { return s.status(c, "wait=50") })
			events := background(func() reply { return s.api("GET", "/v1/events?wait=50", "") })
			s.waiters(2)
			remove(s, c)

			post := s.awaitPosts(hooks, 1)[0]
			equal(t, signedWith(s.key.WebhookSecret, post), true)
			equal(t, strings.TrimSpace(post.body), `{"type":"request.closed","timestamp":"2027-03-01T12:00:00Z","data":{"requestId":"`+c.RequestID+
				`","mode":"approval","title":"","status":"closed","verdict":"closed","counts":{"asked":1,"answered":0,"declined":0,"pending":1},"erased":true}}`)
			equal(t, decode[wire.Events](events().is(200)).Events[0].ID, post.header.Get("Webhook-Id"))
			ended := status()
			equal(t, fmt.Sprint(ended.Status, " ", ended.Verdict, " ", ended.Erased), "closed closed true")
			contains(t, ended.Next, "Do not go ahead")
			contains(t, s.api("GET", "/v1/requests/"+c.RequestID+"/status", "").fails(fault.NotFound).Detail, "has been deleted")

			stranger := s.as(s.newKey("other", wire.KeyInput{}))
			lacks(t, stranger.api("GET", "/v1/requests/"+c.RequestID+"/status?wait=1", "").fails(fault.NotFound).Detail, "has been deleted")
			equal(t, len(stranger.events()), 0)
		})
	}
}

func TestTheNewsOfADeletionIsRetriedAndThenLeavesNoAddress(t *testing.T) {
	for name, last := range map[string]int32{"delivered": 204, "given up": 410} {
		t.Run(name, func(t *testing.T) {
			s, hooks := start(t, allowLoopback), newReceiver(t)
			hooks.status.Store(500)
			s.close(s.create(hookedTo(hooks, "")), "?erase=true").is(200)
			s.awaitPosts(hooks, 1)
			s.eventually("the failure", func() bool { return strings.Contains(s.log.String(), "delivery failed") })
			s.stop()
			hooks.status.Store(last)
			s.clock.Advance(time.Minute)
			s.serve()
			posts := s.awaitPosts(hooks, 2)
			equal(t, posts[1].body, posts[0].body)
			s.eventually("the address to go", func() bool {
				s.purge()
				return s.lacksMarker("qqhook") && s.lacksMarker(ofRequest)
			})
		})
	}
}

func TestADeletionKeepsItsPlaceAmongTheEvents(t *testing.T) {
	s, hooks := start(t, allowLoopback), newReceiver(t)
	admin := s.console()
	open, heard, known := s.create(`{"title":"a"}`), s.create(hookedTo(hooks, "")), s.create(`{"title":"c"}`)
	s.close(heard, "").is(200)
	s.awaitAttempts(heard, 1)
	cursor := decode[wire.Events](s.api("GET", "/v1/events", "")).Cursor
	admin.post("/requests/"+heard.RequestID+"/delete", nil).is(303)
	admin.post("/requests/"+open.RequestID+"/delete", nil).is(303)
	s.close(known, "").is(200)
	s.close(known, "?erase=true").is(200)
	kept := s.create(`{"title":"d"}`)
	s.close(kept, "").is(200)

	from := func(cursor string) (ids []string) {
		for more := true; more; {
			page := decode[wire.Events](s.api("GET", "/v1/events?limit=1&cursor="+cursor, "").is(200))
			for _, event := range page.Events {
				ids = append(ids, event.Data.RequestID)
			}
			cursor, more = page.Cursor, page.More
		}
		return ids
	}
	for range 2 { // before the rows have gone, and after
		equal(t, fmt.Sprint(from("")), fmt.Sprint([]string{heard.RequestID, open.RequestID, kept.RequestID}))
		equal(t, fmt.Sprint(from(cursor)), fmt.Sprint([]string{open.RequestID, kept.RequestID}))
		s.forgets("qqhook")
	}
	equal(t, len(hooks.got()), 1)
	s.clock.Advance(lifecycle.TombstoneLife)
	s.shell().prints("purge", "--trust-clock")
	equal(t, len(from("")), 0)
}

func TestAnEndThatWasNotDeliveredArrivesAsClosedAfterAnAdminsDeletion(t *testing.T) {
	s, hooks := start(t, allowLoopback), newReceiver(t)
	hooks.status.Store(500)
	c := s.create(hookedTo(hooks, ""))
	s.answer(c.Links[0].URL, `{"data":{"answer":"qqperson"}}`).is(201)
	s.eventually("both failures", func() bool {
		deliveries := s.deliveries(c)
		return len(deliveries[0].Attempts) == 1 && len(deliveries[1].Attempts) == 1
	})
	s.console().post("/requests/"+c.RequestID+"/delete", nil).is(303)
	hooks.status.Store(204)
	s.clock.Advance(time.Minute)
	post := s.awaitPosts(hooks, 3)[2]
	contains(t, post.body, `"request.closed"`)
	lacks(t, post.body, "qqperson")
	lacks(t, post.body, "qqrequest")
}

func TestACommandThatWaitsEndsAsClosedWhenItsRequestIsDeleted(t *testing.T) {
	s := start(t)
	ended := background(func() string {
		stdout, stderr := s.shell("SAYSO_API_KEY="+s.key.Key).exits(4, "ask", "Deploy?", "--approval", "--wait", "--url", s.url)
		return stdout + stderr
	})
	s.waiters(1)
	id := decode[wire.List](s.api("GET", "/v1/requests", "")).Requests[0].RequestID
	s.console().post("/requests/"+id+"/delete", nil).is(303)
	contains(t, ended(), "closed")
}
