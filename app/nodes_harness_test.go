package app_test

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sayso/app/upstream/upstreamtest"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
	"sayso/store"
	"sayso/store/migratedtest"
	"sayso/store/postgrestest"
)

// cluster is two nodes on one PostgreSQL, of which a runs the jobs. As a site it is their balancer, which sends each request to the other.
type cluster struct {
	gatedShop
	a, b *site
	// network is b's way to the database.
	network *postgrestest.Network
	env     []string
}

// startCluster gives the nodes mail, and the gate "shop".
func startCluster(t *testing.T, env ...string) *cluster {
	t.Helper()
	c := &cluster{}
	c.shop, c.mail, c.file = upstreamtest.New(t), mailtest.Start(t, mailtest.Options{}), filepath.Join(t.TempDir(), "config.yaml")
	writeGate(t, c.file, c.shop.Command()+", "+shopRules)
	database := migratedtest.Postgres(t)
	c.network = must(postgrestest.NewNetwork(database, 0))(t)
	t.Cleanup(c.network.Close)

	var turns atomic.Int64
	balancer := httptest.NewServer(&httputil.ReverseProxy{FlushInterval: -1, Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme, r.Out.URL.Host = "http", strings.TrimPrefix([]*site{c.a, c.b}[turns.Add(1)%2].url, "http://")
	}})
	t.Cleanup(balancer.Close)
	c.env = append(append(c.mail.Env(), "SAYSO_CONFIG="+c.file, "SAYSO_BASE_URL="+balancer.URL), env...)

	c.a = serveOn(t, dirForPostgres(t, database), c.env...)
	c.a.key = c.a.newKey("bot", wire.KeyInput{})
	c.a.eventually("a leader", func() bool { return strings.Contains(c.a.log.String(), "this node runs the jobs") })
	c.b = c.addNode(c.network.URL)
	c.site = c.a.as(c.a.key)
	c.url = balancer.URL
	return c
}

// addNode starts one more, on the same clock.
func (c *cluster) addNode(database string) *site {
	c.a.t.Helper()
	before := c.nodes()
	s := &site{t: c.a.t, clock: c.a.clock, log: &logBuffer{}, key: c.a.key, config: c.a.config}
	s.configure(c.env...)
	s.config.DatabaseURL.Text = cmp.Or(database, s.config.DatabaseURL.Text)
	s.serve()
	s.eventually("the node to join", func() bool { return c.nodes() > before })
	return s
}

func (c *cluster) nodes() (count int) {
	must(0, c.a.Core().Read(c.a.t.Context(), func(tx *store.Tx) error {
		nodes, err := tx.Nodes()
		count = len(nodes)
		return err
	}))(c.a.t)
	return count
}

// at returns the gate as one node serves it.
func (c *cluster) at(node *site) gatedShop {
	g := c.gatedShop
	g.site = node
	return g
}

// bePatient has each node wait for the other for as long as a busy machine may need.
func (c *cluster) bePatient() { c.a.Core().Moment, c.b.Core().Moment = time.Minute, time.Minute }

// cut takes the database from b.
func (c *cluster) cut() { c.network.Set(postgrestest.Down) }

// mend gives it back.
func (c *cluster) mend() {
	c.network.Set(postgrestest.Up)
	c.b.eventually("the database", func() bool { return c.b.visit("/healthz").status == http.StatusOK })
}

// loseCommitReply has b's next commit kept, and b learn nothing of that until mend.
func (c *cluster) loseCommitReply() { c.network.CutAtCommit(true, postgrestest.Down) }

// unavailable checks for a 503 that says when to come back.
func (r reply) unavailable() reply {
	r.t.Helper()
	equal(r.t, r.is(503).header.Get("Retry-After"), "5")
	return r
}

// again returns what the page of an outage posts.
func (r reply) again() url.Values {
	r.t.Helper()
	return r.unavailable().page().Press("Send again")
}

func clientBearing(secret string) *http.Client { return &http.Client{Transport: bearer(secret)} }

// listenAs opens a session's stream, and returns what that has brought so far.
func (g gated) listenAs(sessionID string) *logBuffer {
	g.t.Helper()
	request := must(http.NewRequestWithContext(g.t.Context(), http.MethodGet, g.url+"/gates/shop/mcp", nil))(g.t)
	request.Header.Set(session, sessionID)
	stream, heard := must(clientBearing(g.key.Key).Do(request))(g.t), &logBuffer{} //nolint:bodyclose // the copying does
	go func() {
		defer stream.Body.Close()
		_, _ = io.Copy(heard, stream.Body) // the test's end breaks it off
	}()
	return heard
}
