package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sayso/app/disk"
	"sayso/app/health"
	"sayso/store"
)

// mostClockSkew is how far a node's clock may be off. Each judges deadlines and a gate's running calls by its own.
const mostClockSkew = 2 * time.Second

// sharedDatabase reports whether it could be read.
func (p Patient) sharedDatabase(ctx context.Context, of func(string) check) bool {
	c := of("database")
	err := store.Inspect(ctx, p.Source, func(in *store.Inspection) error {
		outdated, outdatedErr := in.Outdated()
		size, sizeErr := in.Bytes()
		server, serverErr := in.Server()
		if err := errors.Join(outdatedErr, sizeErr, serverErr); err != nil {
			return err
		}
		c.ok("%s (version %s) takes %s", p.Source, server.Version, disk.Size(size))
		judgeServer(c, server, time.Now())
		if outdated {
			c.warn("it is of an earlier release, and the next start will migrate it", "Run sayso backup FILE, and then start this release on every node.")
		}
		return p.contents(of, in, outdated)
	})
	switch {
	case errors.Is(err, store.ErrEmpty):
		c.fail("there is no Sayso data in "+p.Source.String(), "Correct database_url, or begin with sayso serve or sayso restore.")
	case errors.Is(err, store.ErrNewer):
		c.fail(err.Error(), mendNewer)
	case err != nil:
		c.fail(err.Error(), "See that PostgreSQL runs, and that database_url leads to its primary, as the owner of Sayso's tables.")
	}
	return err == nil
}

func judgeServer(c check, server store.Server, now time.Time) {
	if !server.Syncs {
		c.warn("PostgreSQL runs with fsync off, so a power cut can lose answers that were acknowledged", "Turn fsync on.")
	}
	if server.Standbys > 0 && !server.AwaitsStandby {
		c.warn("no standby is synchronous, so a failover can lose a decision that was acknowledged, and let a gated call run again",
			"Name one in synchronous_standby_names, and have synchronous_commit on.")
	}
	if skew := now.Sub(server.Now).Abs(); skew > mostClockSkew {
		c.warn(fmt.Sprintf("this machine's clock is %s from PostgreSQL's", skew.Round(time.Second)), "Have every node keep time by NTP.")
	}
}

// reachNodes is reach where any of several processes may answer, and none need be on this machine.
func (p Patient) reachNodes(ctx context.Context, server, base, certificate check) {
	if !p.Served {
		server.fail("no node serves "+p.Source.String(), "Start one, with sayso serve or systemctl start sayso, and run this again.")
		return
	}
	if slices.ContainsFunc(p.Nodes, func(n store.Node) bool { return n.Leads }) {
		server.ok("nodes that serve: %d, and one of them runs the jobs", len(p.Nodes))
	} else {
		server.warn(fmt.Sprintf("nodes that serve: %d, and none runs the jobs", len(p.Nodes)), "One should take over within ten seconds: run this again, and then see their logs.")
	}

	s := p.Config
	public, err := health.Public(ctx, s.BaseURL)
	switch {
	case s.BaseURL != p.Site.BaseURL:
		base.fail(fmt.Sprintf("it is set to %s, but the nodes make links with %s", s.BaseURL, p.Site.BaseURL), "Give every node the same settings as this command, and restart them.")
	case err != nil:
		base.fail(fmt.Sprintf("%s does not reach Sayso: %v", s.BaseURL, err), mendRoute(s, err))
	case !slices.ContainsFunc(p.Nodes, func(n store.Node) bool { return n.Name == public.Instance }):
		base.fail(s.BaseURL+" reaches another Sayso, which does not know this one's links", "Point the name or the load balancer at this database's nodes, or correct base_url.")
	default:
		base.ok("%s reaches one of the nodes", s.BaseURL)
	}
	p.shownCertificate(certificate, s, public.Chain)
}
