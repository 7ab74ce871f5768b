package admin

import (
	"cmp"
	"fmt"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

func (v *visit) agents() error {
	period, err := wire.ParseDuration(cmp.Or(v.input("period"), "30d"))
	if err != nil {
		return fault.New(fault.InvalidRequest, "For the period, %v.", err)
	}
	stats, err := v.Usage.Stats(v.ctx, v.principal, wire.StatsInput{Period: period})
	if err != nil {
		return err
	}
	page := dashboard.AgentsPage{
		Frame: v.frame(), Period: period.String(), Feedback: each(stats.Feedback, func(f wire.Feedback) dashboard.Feedback { return dashboard.Feedback(f) }),
	}
	for _, c := range stats.Clients {
		client := dashboard.Client{Name: c.Client, Calls: c.Calls, Finished: c.Finished, CallsPerRequest: c.CallsPerRequest}
		for _, t := range stats.Tools {
			if t.Client == c.Client {
				client.Tools = append(client.Tools, toolView(t))
			}
		}
		page.Clients = append(page.Clients, client)
	}
	return v.show(dashboard.Agents(page))
}

func toolView(t wire.ToolUse) dashboard.Tool {
	return dashboard.Tool{
		Name: t.Tool, Calls: t.Calls, MeanBytes: t.MeanBytes, MaxBytes: t.MaxBytes,
		Errors: each(t.Errors, func(e wire.ErrorCount) string { return fmt.Sprintf("%s: %d", e.Code, e.Count) }),
	}
}
