package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sayso/app/gate"
	"sayso/app/upstream"
)

// Gate is one to examine, with the way to its upstream.
type Gate struct {
	*gate.Gate
	Connecting upstream.Options
}

// gates starts a command's upstream a second time, beside the server's own.
func (p Patient) gates(ctx context.Context, c check) {
	for _, g := range p.Gates {
		if !g.Upstream.Exists() {
			c.ok("%s: its rules compile, and it has no upstream", g.Name)
			continue
		}
		tools, err := upstream.ListTools(ctx, g.Connecting)
		if err != nil {
			c.fail(fmt.Sprintf("%s: its upstream does not work: %v", g.Name, err), mendUpstream(g))
			continue
		}
		c.ok("%s: its upstream answers, and lists %d tools", g.Name, len(tools))
		if idle := g.IdleGlobs(slices.Collect(maps.Keys(tools))); len(idle) > 0 {
			c.warn(fmt.Sprintf("%s: no tool of its upstream matches %s", g.Name, strings.Join(idle, ", ")),
				"Check their spelling and case under tools: a rule that matches nothing denies nothing.")
		}
	}
}

func mendUpstream(g Gate) string {
	if g.Upstream.URL != "" {
		return fmt.Sprintf("Check gates.%s.url, which must speak Streamable HTTP, and its headers.", g.Name)
	}
	return fmt.Sprintf("Check gates.%s.command. It gets only PATH and what env gives it, so it may lack HOME or a proxy's address.", g.Name)
}
