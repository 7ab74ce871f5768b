package admin

import (
	"maps"
	"slices"

	"sayso/app/config"
	"sayso/app/gate"
	"sayso/render/dashboard"
)

func (v *visit) gates() error {
	all, err := v.Gates.Activity(v.ctx, v.principal, v.Served)
	if err != nil {
		return err
	}
	return v.show(dashboard.Gates(dashboard.GatesPage{Frame: v.frame(), Gates: each(all, v.gateView)}))
}

func (v *visit) gateView(a gate.Activity) dashboard.Gate {
	view := dashboard.Gate{Name: a.Name, Calls: each(a.Calls, heldCallView), Tools: each(a.Tools, toolCountsView)}
	i := slices.IndexFunc(v.Served, func(g *gate.Gate) bool { return g.Name == a.Name })
	if i < 0 {
		return view
	}
	g := v.Served[i]
	view.Settings = &dashboard.GateSettings{Keys: g.Keys, Upstream: g.Upstream.String(), Connected: v.UpstreamConnected(g.Name), Rules: each(g.Rules, ruleView)}
	if len(g.Approvers) > 0 {
		view.Settings.Otherwise = config.Ask.Describe(g.Asking)
	}
	return view
}

func ruleView(r config.Rule) dashboard.Rule {
	return dashboard.Rule{Tools: r.Tools, When: r.When, Then: r.Then.Describe(r.Asking)}
}

func heldCallView(c gate.HeldCall) dashboard.HeldCall {
	return dashboard.HeldCall{RequestID: c.RequestID, Key: c.Key, Tool: c.Tool, AskedAt: c.AskedAt, Outcome: dashboard.Outcome(c.Outcome)}
}

func toolCountsView(t gate.ToolCounts) dashboard.ToolCounts {
	view := dashboard.ToolCounts{Tool: t.Tool, LastAt: t.LastAt}
	for _, outcome := range slices.Sorted(maps.Keys(t.Calls)) {
		view.Counts = append(view.Counts, dashboard.OutcomeCount{Outcome: dashboard.Outcome(outcome), Calls: int(t.Calls[outcome])})
	}
	return view
}

// gateCall returns the call that the path's request asks about, or nil if it is no gate's.
func (v *visit) gateCall() (*dashboard.HeldCall, error) {
	call, err := v.Gates.CallOf(v.ctx, v.principal, v.id())
	if err != nil || call == nil {
		return nil, err
	}
	return new(heldCallView(*call)), nil
}
