package metrics

import (
	"fmt"

	"sayso/app/gate"
	"sayso/store"
)

// gateCalls has no label for the tool, whose name a caller can make up.
func gateCalls(gateName string, outcome gate.Outcome) string {
	return fmt.Sprintf("sayso_gate_calls_total{gate=%q,outcome=%q}", gateName, outcome)
}

// AddGate begins at zero the counts that are worth an alert, since a rate would miss the first call otherwise.
func (m *Metrics) AddGate(name string) {
	if m == nil {
		return
	}
	for _, outcome := range []gate.Outcome{gate.Denied, gate.Limited, gate.Failed, gate.NotSent, gate.Unknown} {
		m.stored.GetOrCreateCounter(gateCalls(name, outcome))
	}
}

// WatchUpstream asks at each scrape whether a gate's upstream is connected.
func (m *Metrics) WatchUpstream(gateName string, connected func() bool) {
	if m == nil {
		return
	}
	m.set.GetOrCreateGauge(fmt.Sprintf("sayso_gate_upstream_up{gate=%q}", gateName), func() float64 {
		if connected() {
			return 1
		}
		return 0
	})
}

func (m *Metrics) readGateCounts(tx *store.Tx) error {
	counts, err := tx.GateCounts()
	if err != nil {
		return err
	}
	totals := map[string]uint64{}
	for _, count := range counts {
		totals[gateCalls(count.Gate, gate.Outcome(count.Outcome))] += uint64(max(count.Calls, 0))
	}
	for series, total := range totals {
		m.stored.GetOrCreateCounter(series).Set(total)
	}
	return nil
}
