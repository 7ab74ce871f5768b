package app

import (
	"slices"

	"sayso/app/gateway"
	"sayso/app/metrics"
)

// connected reports whether a gate has an upstream, and a connection to it.
func (s servedGates) connected(gateName string) bool {
	i := slices.IndexFunc(s.gateways, func(door *gateway.Gateway) bool { return door.Gate.Name == gateName })
	return i >= 0 && s.gateways[i].Connected()
}

// reportTo gives each gate its series, before it has had a call.
func (s servedGates) reportTo(m *metrics.Metrics) {
	for _, g := range s.all {
		m.AddGate(g.Name)
	}
	for _, door := range s.gateways {
		m.WatchUpstream(door.Gate.Name, door.Connected)
	}
}
