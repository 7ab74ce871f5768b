package app_test

import (
	"testing"

	"sayso/app/wire"
)

func TestAnOpenLinksCountsReadAsPlaces(t *testing.T) {
	s, server := startWithMail(t)
	s.shell().prints("keys", "update", "bot", "--owner", kim)
	a := s.agent()
	s.create(threePeople)
	lacks(t, a.call("listRequests", `{}`).is(200).body, "places")

	c := s.create(`{"title":"Poll","notifyEmail":"each","audience":{"kind":"open","maxSubmissions":25}}`)
	contains(t, s.status(c).Next, "places, not people")
	s.answer(c.URL, hello).is(201)
	want := wire.Places{Total: 25, Left: 24}
	list := decode[wire.List](a.call("listRequests", `{}`).is(200))
	equal(t, *list.Requests[0].Places, want)
	equal(t, list.Requests[0].Counts, wire.Counts{Asked: 25, Answered: 1, Pending: 24})
	equal(t, list.Requests[1].Places, nil)
	contains(t, list.Next, "are places, not people")
	equal(t, *s.status(c).Places, want)
	equal(t, *s.events()[0].Data.Places, want)

	contains(t, s.shell().prints("requests", "list"), "1 of 25 places")
	lacks(t, s.console().get("/requests").says("1 of 25 places", "0 of 3").body, "3 places")
	s.eventually("the owner's mail", func() bool { return len(server.To(kim)) == 1 })
	lacks(t, server.To(kim)[0].Text, "of 25")
}
