package admin

import (
	"context"
	"errors"
	"time"

	"sayso/app/wire"
	"sayso/render/dashboard"
)

// Charts read every response. Past either of these they have a page of their own, so that the request's stays fast.
const (
	quickResponses = 5000
	quickPatience  = time.Second
)

func (v *visit) charts() error {
	request, err := v.subject()
	if err != nil {
		return err
	}
	times := v.times("/requests/" + v.id() + "/charts")
	summary, err := v.Results.ReadSummary(v.ctx, v.principal, v.reading(times))
	if err != nil {
		return err
	}
	return v.show(dashboard.Charts(dashboard.ChartsPage{Frame: v.frame(), Times: times, Request: request, Charts: chartViews(summary)}))
}

func (v *visit) quickCharts(times dashboard.Times, responses int) (charts []dashboard.Chart, apart bool, err error) {
	if responses < 2 || responses > quickResponses { // one answer is clearer in the table
		return nil, responses > quickResponses, nil
	}
	ctx, cancel := context.WithTimeout(v.ctx, quickPatience)
	defer cancel()
	summary, err := v.Results.ReadSummary(ctx, v.principal, v.reading(times))
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, true, nil
	}
	return chartViews(summary), false, err
}

// chartViews leaves out free text, amounts in several currencies, and the fields that nobody answered.
func chartViews(summary wire.Summary) (charts []dashboard.Chart) {
	for _, tally := range summary {
		chart := dashboard.Chart{Label: tally.Label, Answered: tally.Answered, Zoned: tally.Zoned, Bars: each(tally.Counts, barView)}
		if tally.Other > 0 {
			chart.Bars = append(chart.Bars, dashboard.Bar{Label: "Something else", Count: tally.Other})
		}
		if tally.Mean != nil && !tally.MixedCurrencies {
			chart.Range = &dashboard.Range{Min: string(tally.Min), Mean: string(tally.Mean), Max: string(tally.Max), Currency: tally.Currency}
		}
		if chart.Answered > 0 && (len(chart.Bars) > 0 || chart.Range != nil) {
			charts = append(charts, chart)
		}
	}
	return charts
}

func barView(c wire.Count) dashboard.Bar {
	if c.MeanRank > 0 {
		return dashboard.Bar{Label: c.Label, Count: c.First, MeanRank: c.MeanRank}
	}
	return dashboard.Bar{Label: c.Label, Count: c.Count}
}
