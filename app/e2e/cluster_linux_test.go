package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"sayso/app/keyring"
	"sayso/app/upstream/upstreamtest"
	"sayso/app/wire"
	"sayso/store/postgrestest"
)

// cluster is three nodes behind nginx, with a crowd, agents at a gate, and agents who follow cursors.
type cluster struct {
	*crowd
	nodes   []*node
	shop    upstreamtest.Shop
	refunds *refunds
	cursors []*cursor
	// stops end the loads.
	stops []func()
}

// node is one server, whose URL leads past nginx. It has the same address each time that it starts.
type node struct {
	server
	in *installation
}

func startPostgres(t *testing.T, settings ...string) *postgrestest.Server {
	t.Helper()
	postgres, err := postgrestest.Start(settings...)
	if errors.Is(err, postgrestest.ErrNotInstalled) {
		skipWithout(t, "the tests of several nodes need PostgreSQL: "+err.Error())
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { must(0, postgres.Remove()) })
	return postgres
}

func findNginx(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"nginx", "/usr/sbin/nginx"} { // Debian has it on root's PATH alone
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	skipWithout(t, "the tests of several nodes need nginx")
	return ""
}

// startCluster returns once all the loads are under way.
func startCluster(t *testing.T, nginx, databaseURL string) *cluster {
	c := &cluster{shop: upstreamtest.New(t)}
	secret := filepath.Join(t.TempDir(), keyring.FileName)
	must(0, keyring.Create(secret))
	in := install(t, "SAYSO_DATABASE_URL="+databaseURL, "SAYSO_SECRET_KEY_FILE="+secret, refundGate(t, c.shop),
		"SAYSO_LISTEN="+must(postgrestest.LastingAddress()))
	in.databaseURL = databaseURL
	c.crowd = newCrowd(in)
	c.nodes = []*node{{*c.server, in}, c.addNode(), c.addNode()}
	proxy := c.startProxy(nginx)
	c.address.Store(&proxy)
	c.behindProxy = true

	bot := decode[wire.Key](t, in.run("keys", "create", "bot", "--json"))
	c.refunds = &refunds{smtp: c.mail, giveUpAfter: 8 * time.Second} // on a busy machine a refund takes seconds
	c.refunds.server.Store(&server{URL: "http://" + proxy, Key: bot.Key})
	c.cursors = []*cursor{c.eventsCursor(), c.responsesCursor()}
	// The cursors stop last, so that they see all that the others have done.
	c.stops = []func(){c.setOff(10 * time.Millisecond), c.refunds.begin(t, 3)}
	for _, followed := range c.cursors {
		c.stops = append(c.stops, followed.follow(c.newVisitor()))
	}
	t.Cleanup(c.stopLoads)
	return c
}

// addNode shares no file with the others but the secret and the settings.
func (c *cluster) addNode() *node {
	address := must(postgrestest.LastingAddress())
	home := c.t.TempDir()
	in := *c.in
	in.env = slices.Concat(in.env, []string{"HOME=" + home, "SAYSO_DATA_DIR=" + filepath.Join(home, "data"), "SAYSO_LISTEN=" + address})
	n := &node{server{Listen: address, URL: "http://" + address, Key: c.server.Key}, &in}
	n.start()
	return n
}

// startProxy runs the nginx.conf that ships, without TLS. Its patience is cut short, or a frozen node would soon hold the whole crowd.
func (c *cluster) startProxy(nginx string) (address string) {
	f := front{t: c.t, dir: c.t.TempDir(), address: must(postgrestest.LastingAddress())}
	var upstreams strings.Builder
	for _, n := range c.nodes {
		fmt.Fprintf(&upstreams, "server %s fail_timeout=1s;", n.Listen)
	}
	site := strings.NewReplacer(
		"server 127.0.0.1:7297;", upstreams.String(),
		"listen 443 ssl", "listen "+f.address,
		"proxy_read_timeout 120s", "proxy_read_timeout 3s",
		"/var/log/nginx/error.log", "stderr",
	).Replace(string(must(os.ReadFile(filepath.Join(projectRoot, "assets/deploy/nginx.conf")))))
	f.startNginx(nginx, regexp.MustCompile(`ssl_\w+ .*`).ReplaceAllString(site, ""))
	return f.address
}

func (c *cluster) stopLoads() {
	for _, stop := range c.stops {
		stop()
	}
	c.stops = nil
}

// awaitRecovery returns once every node is ready, answers are taken, and one more gated call has run.
func (c *cluster) awaitRecovery() {
	c.t.Helper()
	for _, n := range c.nodes {
		eventually(c.t, func() error {
			_, err := n.try(http.MethodGet, "/readyz", "")
			return err
		})
	}
	c.awaitAnswers(10)
	wanted := len(c.shop.Calls()) + 1
	eventually(c.t, func() error { return wantCount(min(len(c.shop.Calls()), wanted), wanted) })
}

// settle ends the loads, and checks every promise.
func (c *cluster) settle() {
	c.t.Helper()
	c.awaitRecovery()
	c.stopLoads()
	unacknowledged := c.balance()
	for _, followed := range c.cursors {
		followed.balance(c.newVisitor())
	}
	c.refunds.balance(c.t, c.shop)
	c.t.Logf("%d calls were cut off, and %d got 503; %d answers were refused with \"changed nothing\", and %d stored without a reply",
		c.cut.Load(), c.unavailable.Load(), len(c.refused), unacknowledged)
}

// leader waits until just one node says that it runs the jobs.
func (c *cluster) leader() *node {
	c.t.Helper()
	var leaders []*node
	eventually(c.t, func() error {
		leaders = slices.DeleteFunc(slices.Clone(c.nodes), func(n *node) bool { return !n.leads() })
		return wantCount(len(leaders), 1)
	})
	return leaders[0]
}

func (n *node) leads() bool {
	log := n.Stderr.String()
	return strings.LastIndex(log, "this node runs the jobs") > strings.LastIndex(log, "this node runs no jobs")
}

func (n *node) start() {
	n.process = n.in.start("serve")
	n.logged("msg=serving")
}

func (n *node) kill() (mend func()) {
	n.stop(syscall.SIGKILL)
	return n.start
}

func (n *node) freeze() (mend func()) {
	must(0, n.cmd.Process.Signal(syscall.SIGSTOP))
	return func() { must(0, n.cmd.Process.Signal(syscall.SIGCONT)) }
}
