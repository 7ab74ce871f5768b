package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

// outage breaks something, until mend is called.
type outage func() (mend func())

func anyOf[T any](choices []T) T { return choices[rand.N(len(choices))] } //nolint:gosec // any will do

func waitUpTo(longest time.Duration) { <-time.After(rand.N(longest)) } //nolint:gosec // any moment will do

func TestFaultNodesAndPostgreSQLFailAtRandom(t *testing.T) {
	t.Parallel()
	nginx := findNginx(t)
	// A crash of the server alone loses nothing that it has handed to the system, so syncing would only take time.
	postgres := startPostgres(t, shortOrLong("fsync=off", "fsync=on"))
	c := startCluster(t, nginx, postgres.Database(t, "template1"))
	for range shortOrLong(1, 3) {
		c.wantTakeover("killed", (*node).kill)
		c.wantTakeover("frozen", (*node).freeze)
	}
	ending := func(end func() error) outage {
		return func() func() {
			must(0, end())
			return func() { must(0, postgres.Resume()) }
		}
	}
	c.suffer(shortOrLong(0, 4*time.Minute), map[string]outage{"PostgreSQL restarted": ending(postgres.Stop), "PostgreSQL crashed": ending(postgres.Crash)})
	c.settle()
}

func TestFaultFailoverToASynchronousStandby(t *testing.T) {
	if !*long {
		t.Skip("it copies the database at each failover: run it with -long")
	}
	t.Parallel()
	nginx := findNginx(t)
	primary := startPostgres(t, "synchronous_standby_names=*")
	standby := must(primary.StartStandby())
	t.Cleanup(func() { must(0, standby.Remove()) })
	url := strings.Replace(primary.Database(t, "template1"), primary.Address, primary.Address+","+standby.Address, 1)
	c := startCluster(t, nginx, url)
	serving, following := primary, standby
	c.suffer(time.Minute, map[string]outage{"failed over": func() func() {
		must(0, serving.Crash())
		return func() {
			serving, following = following, serving
			must(0, serving.Promote())
			must(0, following.Follow(serving)) // until then, commits wait
		}
	}})
	c.settle()
}

// suffer has each outage of the nodes and of the database once, and then any of them until the time is up.
// Half of the database's come while a node is out.
func (c *cluster) suffer(length time.Duration, ofDatabase map[string]outage) {
	c.t.Helper()
	outages := map[string]outage{
		"a node killed": func() func() { return anyOf(c.nodes).kill() },
		"a node frozen": func() func() { return anyOf(c.nodes).freeze() },
	}
	ofNodes := slices.Collect(maps.Keys(outages))
	maps.Copy(outages, ofDatabase)
	names := slices.Collect(maps.Keys(outages))
	counts := map[string]int{}
	began := time.Now()
	for round := 0; (round < len(names) || time.Since(began) < length) && !c.t.Failed(); round++ {
		together := []string{names[round%len(names)]}
		if round >= len(names) {
			together[0] = anyOf(names)
		}
		if ofDatabase[together[0]] != nil && round%2 == 1 {
			together = slices.Insert(together, 0, anyOf(ofNodes))
		}
		c.awaitAnswers(10)
		var mends []func()
		for _, name := range together {
			waitUpTo(200 * time.Millisecond)
			mends = append(mends, outages[name]())
			counts[name]++
		}
		waitUpTo(outageLimit(round))
		for _, mend := range slices.Backward(mends) { // the database first, without which no node starts
			mend()
		}
	}
	c.t.Log(counts)
}

// outageLimit lets some outages of a long run outlast every patience of the nodes and of the server.
func outageLimit(round int) time.Duration {
	if *long && round%5 == 4 {
		return 15 * time.Second
	}
	return 500 * time.Millisecond
}

// wantTakeover times from the leader's end until the webhook of a later answer has arrived.
func (c *cluster) wantTakeover(how string, end func(*node) (mend func())) {
	c.t.Helper()
	c.awaitAnswers(10)
	leader := c.leader()
	other := c.nodes[(slices.Index(c.nodes, leader)+1)%len(c.nodes)]
	began := time.Now()
	mend := end(leader)
	var text string
	eventually(c.t, func() error {
		text = fmt.Sprint("answer-", c.serial.Add(1))
		_, err := other.try(http.MethodPost, pathOf(c.open.Link), `{"data":{"answer":"`+text+`"}}`)
		return err
	})
	c.noteAnswer(text)
	eventually(c.t, func() error {
		if !c.isHooked(text) {
			return fmt.Errorf("no node has taken over the jobs from one that was %s", how)
		}
		return nil
	})
	took := time.Since(began).Round(10 * time.Millisecond)
	c.t.Logf("the jobs went on %s after their node was %s", took, how)
	if limit := shortOrLong(patience, 10*time.Second); took > limit { // a short run shares the machine with all other tests
		c.t.Errorf("that is more than %s", limit)
	}
	mend()
}
