package guard

import "net/http"

// LimitRequests gives a client no more requests at once than it may have connections. That
// matters where its connections do not show them: over HTTP/2, and behind a trusted proxy.
func (l *Connections) LimitRequests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		client, counts := l.countedClient(r)
		if !counts {
			next.ServeHTTP(w, r)
			return
		}
		if !l.beginRequest(client) {
			l.warnOfClient()
			hangUp(w, r)
			w.Header().Set("Retry-After", "5")
			w.WriteHeader(http.StatusTooManyRequests) // with no body, which a caller could leave unread
			return
		}
		defer l.endRequest(client)
		next.ServeHTTP(w, r)
	})
}

// countedClient leaves out a proxy that names no client, since its requests may be anyone's.
func (l *Connections) countedClient(r *http.Request) (client string, counts bool) {
	peer := parseAddr(r.RemoteAddr)
	if !l.clients.trusts(peer) {
		return nameOf(peer), r.ProtoMajor > 1
	}
	client = l.clients.Address(r)
	return client, client != nameOf(peer)
}

func (l *Connections) beginRequest(client string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.requests[client] >= l.perAddress {
		return false
	}
	l.requests[client]++
	return true
}

func (l *Connections) endRequest(client string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.requests[client]--
	if l.requests[client] == 0 {
		delete(l.requests, client)
	}
}
