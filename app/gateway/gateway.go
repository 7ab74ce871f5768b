// Package gateway is the door at which an MCP client gets another server's tools, behind a gate.
package gateway

import (
	"context"
	"log/slog"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"sayso/app/gate"
	"sayso/app/rpc"
	"sayso/app/upstream"
)

// Parts are what the door works with.
type Parts struct {
	Gates    *gate.Service
	Gate     *gate.Gate
	Upstream upstream.Options
	// Drain answers all who are waiting. It is called when a client on stdio has gone.
	Drain func()
	Log   *slog.Logger
}

// Gateway serves one gate's upstream to that gate's clients.
type Gateway struct {
	Parts
	upstream  *upstream.Server
	sessions  *lru.Cache[sessionID, *session]
	listeners sync.Map // whose keys are each a *listener
	shares    shares
	// endedSessions are the latest that their clients have deleted.
	endedSessions *lru.Cache[sessionID, struct{}]

	// tasks has the ids of the tasks that are being worked on, until stopTasks.
	tasks     sync.Map
	forTasks  context.Context
	stopTasks context.CancelFunc
	// busy is held for reading by all that may be running a call.
	busy sync.RWMutex
}

// Open starts the gate's upstream in the background.
func Open(p Parts) *Gateway {
	p.Log = p.Log.With("gate", p.Gate.Name)
	g := &Gateway{Parts: p, shares: shares{byKey: map[string]map[string]int{}}}
	g.forTasks, g.stopTasks = context.WithCancel(context.Background())
	g.sessions, _ = lru.NewWithEvict(mostSessions, func(_ sessionID, s *session) { go s.unsubscribeAll() }) // it fails only on a size below 1
	g.endedSessions, _ = lru.New[sessionID, struct{}](mostSessions)                                         // likewise
	g.upstream = upstream.Keep(p.Upstream, p.Log, g.announce)
	g.hearNodes(g.forTasks)
	return g
}

// Close gives the calls that are running as long as grace, and returns once each has its outcome on record.
func (g *Gateway) Close(grace time.Duration) {
	g.stopTasks()
	impatience := time.AfterFunc(grace, g.upstream.Close)
	defer impatience.Stop()
	g.busy.Lock()
	defer g.busy.Unlock()
	g.upstream.Close()
}

// Connected reports whether there is a connection to the upstream now. It does not try one.
func (g *Gateway) Connected() bool { return g.upstream.Connected() != nil }

// announce passes one of the upstream's changes on to the clients who want it.
func (g *Gateway) announce(change rpc.Message) {
	for key := range g.listeners.Range {
		if l, ok := key.(*listener); ok {
			l.offer(change)
		}
	}
}
