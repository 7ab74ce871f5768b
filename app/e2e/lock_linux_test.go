package e2e

import (
	"testing"
	"time"
)

func TestFaultWriteLockHeld(t *testing.T) {
	t.Parallel()
	c, disperse := gather(install(t), 2*time.Millisecond)
	other := c.in.database()
	r := c.server.create(whereTo)
	for range shortOrLong(1, 10) { // for a moment, which only delays
		c.awaitAnswers(20)
		lock := must(other.Begin())
		<-time.After(shortOrLong(300*time.Millisecond, 2*time.Second))
		must(0, lock.Rollback())
	}
	if c.awaitAnswers(20); c.unavailable.Load() > 0 {
		t.Errorf("a short lock got %d calls refused", c.unavailable.Load())
	}

	lock, began := must(other.Begin()), time.Now()
	// The page's script gives up after as long, and would blame the connection.
	giveUp := time.AfterFunc(30*time.Second, func() { _ = lock.Rollback() })
	kept := wantUnavailable(t, r)
	t.Logf("all had their 503 after %s", time.Since(began).Round(time.Millisecond))
	giveUp.Stop()
	must(0, lock.Rollback())
	wantRecovery(t, r, kept)
	c.wantUnharmed(disperse, "database is locked")
}
