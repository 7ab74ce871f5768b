package app_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"sayso/app/cli"
	"sayso/app/wire"
)

func TestSinceNeedsAUnit(t *testing.T) {
	s := start(t)
	for _, number := range []string{"2026", "24", "1.5"} {
		contains(t, s.shell().complains("audit", "--since", number), "a duration such as 24h")
	}
}

// followAuditSince returns what the command prints until the test ends.
func (s *site) followAuditSince(since string) *logBuffer {
	var lines logBuffer
	process := cli.Process{Args: []string{"audit", "--since", since, "--follow"}, Env: s.shell().env, Stdout: &lines, Stderr: io.Discard, Clock: s.clock}
	ctx, stop := context.WithCancel(context.Background())
	exit := background(func() int { return cli.Run(ctx, process) })
	s.t.Cleanup(func() {
		stop()
		exit()
	})
	return &lines
}

func TestFollowingBeginsAtTheTimeGiven(t *testing.T) {
	s := start(t)
	s.newKey("existing", wire.KeyInput{})
	ahead := s.followAuditSince(s.clock.Now().Add(time.Hour).Format(time.RFC3339))
	all := s.followAuditSince("0001-01-01T00:00:00Z")
	s.eventually("the existing entry", func() bool { return strings.Contains(all.String(), "existing") })

	s.newKey("early", wire.KeyInput{})
	s.clock.Advance(time.Hour)
	s.newKey("punctual", wire.KeyInput{})
	s.eventually("the entry at that time", func() bool { return strings.Contains(ahead.String(), "punctual") })
	equal(t, strings.Count(ahead.String(), "keys create"), 1)
}
