package e2e

import (
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"sayso/app/wire"
)

// cursor is a list that an agent follows from its beginning, at whichever node each call reaches.
type cursor struct {
	name, path string
	// parse returns a page's items, and the cursor after them.
	parse func(reply []byte) (items []string, next string)
	seen  []string
}

func (c *crowd) eventsCursor() *cursor {
	return &cursor{name: "events", path: "/v1/events", parse: func(reply []byte) (ids []string, next string) {
		page := decode[wire.Events](c.t, reply)
		for _, event := range page.Events {
			ids = append(ids, event.ID)
		}
		return ids, page.Cursor
	}}
}

func (c *crowd) responsesCursor() *cursor {
	return &cursor{name: "responses", path: c.open.path() + "/status", parse: func(reply []byte) (texts []string, next string) {
		page := decode[wire.Status](c.t, reply)
		for _, response := range page.Responses {
			texts = append(texts, c.textOf(&response))
		}
		return texts, page.Cursor
	}}
}

// follow reads on until stop is called, and then to the end.
func (c *cursor) follow(v *visitor) (stop func()) {
	var stopping atomic.Bool
	var following sync.WaitGroup
	following.Go(func() { c.seen = c.read(v, "&wait=1", stopping.Load) })
	return func() {
		stopping.Store(true)
		following.Wait()
	}
}

// read returns at the first empty page that it has asked for when it may end.
func (c *cursor) read(v *visitor, options string, mayEnd func() bool) (all []string) {
	defer v.transport.CloseIdleConnections()
	for at := ""; ; {
		isLast := mayEnd()
		reply, ok := v.insist(http.MethodGet, crowdURL+c.path+"?limit=100&cursor="+at+options, "", "", http.StatusOK, 0)
		if !ok {
			return all
		}
		items, next := c.parse(reply)
		if isLast && len(items) == 0 {
			return all
		}
		all = append(all, items...)
		at = next
	}
}

// balance checks that following gave what one reading gives now: each item once, and in the same order.
func (c *cursor) balance(v *visitor) {
	v.t.Helper()
	now := c.read(v, "", func() bool { return true })
	if len(now) == 0 || !slices.Equal(c.seen, now) {
		same := 0
		for same < min(len(c.seen), len(now)) && c.seen[same] == now[same] {
			same++
		}
		v.t.Errorf("the cursor of %s gave %d, of %d; they differ after %d", c.name, len(c.seen), len(now), same)
	}
	v.t.Logf("the cursor of %s gave %d", c.name, len(c.seen))
}
