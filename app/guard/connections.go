package guard

import (
	"container/list"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"sayso/app/config"
)

const (
	// idleGrace is the time that a connection has to bring its request, before it may give way to just anyone.
	idleGrace = 250 * time.Millisecond
	// Headers that never end hold many times their size, so all that is past longHead bytes on each connection shares mostExcess.
	longHead   = 4096
	mostExcess = 2_000_000
)

// warnEvery keeps a flood from flooding the log.
const warnEvery = time.Minute

// Connections is a listener that holds its connections to limits, in all and for each address. At a limit an
// idle connection gives way, so holding them open shuts nobody out. Its times go by the real clock.
type Connections struct {
	net.Listener
	most, perAddress int
	clients          *Clients
	freed            chan struct{}
	closed           chan struct{}
	closeOnce        sync.Once

	warnOfAll, warnOfAddress rate.Sometimes

	mu        sync.Mutex
	open      int
	peers     map[string]*peer
	requests  map[string]int // under way, by client
	longHeads list.List
	excess    int
}

// peer is an address with its connections, each list in the order in which they came to it.
type peer struct {
	name       string
	proxy      bool
	idle, busy list.List
}

func (p *peer) count() int { return p.idle.Len() + p.busy.Len() }

type connection struct {
	net.Conn
	owner *Connections
	peer  *peer
	busy  atomic.Bool
	head  atomic.Int64 // bytes read since it became idle

	place, longHead *list.Element // place is nil once it no longer counts
	since           time.Time
	excess          int
}

// LimitConnections wraps a listener. Its server must have Track as its ConnState.
func LimitConnections(l net.Listener, limits config.Limits, clients *Clients) *Connections {
	descriptors := mostDescriptors()
	forOthers := min(descriptors/4, 500) // the database, webhooks and mail
	return &Connections{
		Listener: l, most: min(limits.Connections, descriptors-forOthers), perAddress: limits.ConnectionsPerAddress, clients: clients,
		freed: make(chan struct{}, 1), closed: make(chan struct{}), peers: map[string]*peer{}, requests: map[string]int{},
		warnOfAll: rate.Sometimes{Interval: warnEvery}, warnOfAddress: rate.Sometimes{Interval: warnEvery},
	}
}

func (l *Connections) admit(conn net.Conn) (admitted *connection, queues bool) {
	address := parseAddr(conn.RemoteAddr().String())
	name := nameOf(address)
	l.mu.Lock()
	defer l.mu.Unlock()
	p := l.peers[name]
	if p == nil {
		p = &peer{name: name, proxy: l.clients.trusts(address)}
	}
	switch {
	case !p.proxy && p.count() >= l.perAddress:
		l.warnOfClient()
		if p.idle.Len() == 0 {
			return nil, false
		}
		l.evict(connectionAt(p.idle.Front()))
	case l.open >= l.most:
		l.warnOfAll.Do(func() { l.clients.Log.Warn("all of limits.connections are taken", "connections", l.most) })
		spare := l.spareFor(p)
		if spare == nil { // one who has a share already must not hold up the queue
			return nil, p.proxy || p.count() == 0
		}
		l.evict(spare)
	}
	c := &connection{Conn: conn, owner: l, peer: p, since: time.Now()}
	c.place = p.idle.PushBack(c)
	l.peers[name] = p
	l.open++
	return c, false
}

func (l *Connections) warnOfClient() {
	l.warnOfAddress.Do(func() {
		l.clients.Log.Warn("one address has reached limits.connections_per_address; if it is a proxy's, put it in trusted_proxies")
	})
}

func connectionAt(e *list.Element) *connection { return e.Value.(*connection) }

// spareFor returns the connection that gives way to a newcomer when all are taken, or nil: an idle one of the address that
// has the most of those, or else any of the address that has the most. A proxy's busy ones are many callers', and stay.
func (l *Connections) spareFor(newcomer *peer) *connection {
	var idlest, largest *peer
	ripe := time.Now().Add(-idleGrace)
	for _, p := range l.peers {
		if p.idle.Len() > 0 && connectionAt(p.idle.Front()).since.Before(ripe) && (idlest == nil || p.idle.Len() > idlest.idle.Len()) {
			idlest = p
		}
		if !p.proxy && (largest == nil || p.count() > largest.count()) {
			largest = p
		}
	}
	switch {
	case idlest != nil:
		return connectionAt(idlest.idle.Front())
	case largest == nil, largest.count() <= newcomer.count()+1:
		return nil
	case largest.idle.Len() > 0:
		return connectionAt(largest.idle.Front())
	}
	return connectionAt(largest.busy.Front())
}

func (l *Connections) evict(c *connection) {
	l.forget(c)
	_ = c.Conn.Close() // its goroutine finds it closed, and ends
}

func (l *Connections) forget(c *connection) {
	if c.place == nil {
		return
	}
	l.unlist(c)
	c.place = nil
	l.open--
	if c.peer.count() == 0 {
		delete(l.peers, c.peer.name)
	}
	select {
	case l.freed <- struct{}{}:
	default:
	}
}

func (l *Connections) unlist(c *connection) {
	c.list().Remove(c.place)
	if c.longHead != nil {
		l.longHeads.Remove(c.longHead)
		l.excess -= c.excess
		c.longHead, c.excess = nil, 0
	}
}

func (c *connection) list() *list.List {
	if c.busy.Load() {
		return &c.peer.busy
	}
	return &c.peer.idle
}

// Track notes which connections have a request under way. One whose headers have not all come is still idle.
func (l *Connections) Track(conn net.Conn, state http.ConnState) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	c, ok := conn.(*connection)
	if !ok || state != http.StateActive && state != http.StateIdle {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.place == nil {
		return
	}
	l.unlist(c)
	c.busy.Store(state == http.StateActive)
	c.head.Store(0)
	c.place, c.since = c.list().PushBack(c), time.Now()
}

func (l *Connections) countLongHead(c *connection, more int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.place == nil || c.busy.Load() {
		return
	}
	if c.longHead == nil {
		c.longHead = l.longHeads.PushBack(c)
	}
	c.excess += more
	l.excess += more
	for l.excess > mostExcess {
		l.evict(connectionAt(l.longHeads.Front()))
	}
}
