package ask

import (
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

func (s *Service) links(site store.Site, r *lifecycle.Request, recipients []store.Recipient) []wire.Link {
	var links []wire.Link
	hasTurns := r.HasTurns()
	for _, p := range recipients {
		link := wire.Link{Position: p.Seq, RecipientID: p.ID, Name: p.Name, Address: p.Email, URL: s.shownURL(site, r, &p)}
		link.Email, link.Reach = lifecycle.DescribeReach(&r.Request, &p)
		if hasTurns {
			turn := r.Approval.TurnOf(&p)
			link.Stage, link.After = turn.Stage, wire.Duration(turn.StandInAfter)
		}
		links = append(links, link)
	}
	return links
}

// shownURL is the only source of a recipient's link for a result. It is empty where the link is theirs alone, or of no use.
func (s *Service) shownURL(site store.Site, r *lifecycle.Request, p *store.Recipient) string {
	if r.HidesLink(p) || r.Bars(p) != "" {
		return ""
	}
	return s.core.LinkURL(site, p.ID, p.LinkCounter)
}
