//go:build unix

package upstream

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"testing"

	"sayso/app/rpc"
)

func init() {
	misbehaviours["not at all"] = func() {}
	misbehaviours["ignore SIGTERM"] = func() { signal.Ignore(syscall.SIGTERM) }
	misbehaviours["leave the group"] = func() { // so that no signal reaches it
		group, _ := syscall.Getpgid(os.Getppid())
		_ = syscall.Setpgid(0, group)
	}
}

func TestACommandThatOutlastsItsInputIsAskedEverMoreFirmly(t *testing.T) {
	t.Parallel()
	ends := map[string]string{"not at all": "signal: terminated", "ignore SIGTERM": "signal: killed", "leave the group": "could not be ended"}
	conns := map[string]*Conn{}
	for how := range ends {
		c := connect(t, command(t))
		p := c.transport.(*process)
		defer func() { _ = p.cmd.Process.Kill() }()
		if _, err := c.Call(soon(t), "misbehave", rpc.Object{"how": rpc.Encode(how)}, nil); err != nil {
			t.Fatal(err)
		}
		freeze(t, c, 0)
		go p.close()
		conns[how] = c
	}
	for how, c := range conns {
		within(t, c.ended.Done())
		wantUnknown(t, context.Cause(c.ended), ends[how])
	}
}
