package ask

import "sayso/app/core"

// Post is something on its way through a link. Once it is whole it counts by that time, and holds up
// its request's expiry, however long it then waits to be parsed. Only the call's own goroutine uses it.
type Post struct {
	core       *core.Core
	requestSeq int64
	arrival    *core.Arrival // nil before Arrive and after End
	ended      bool
}

// Expect returns the link with a post on its way. The caller must End that.
func (s *Service) Expect(l *Link) (*Link, *Post) {
	link := *l
	link.post = &Post{core: s.core, requestSeq: l.Request.Seq}
	return &link, link.post
}

// Arrive notes that all of it has come.
func (p *Post) Arrive() {
	if p.arrival == nil && !p.ended {
		p.arrival = p.core.Arrive(p.requestSeq)
	}
}

// End lets the request expire. It does nothing on nil, or a second time.
func (p *Post) End() {
	if p == nil {
		return
	}
	if p.arrival != nil {
		p.arrival.Done()
	}
	p.arrival, p.ended = nil, true
}

func (p *Post) arrived() *core.Arrival {
	if p == nil {
		return nil
	}
	return p.arrival
}
