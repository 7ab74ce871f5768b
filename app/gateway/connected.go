package gateway

// Connected reports whether there is a connection to the upstream now. It does not try one.
func (g *Gateway) Connected() bool { return g.upstream.Connected() != nil }
