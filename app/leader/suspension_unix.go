//go:build unix

package leader

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// suspension puts off the stop that Ctrl+Z asks for, until the process is ready for it.
type suspension struct {
	// signals has both SIGTSTP and SIGCONT, since only their order says whether a stop is still wanted.
	signals chan os.Signal
}

func catchSuspension() suspension {
	s := suspension{make(chan os.Signal, 16)}
	if canBeSuspended() {
		signal.Notify(s.signals, syscall.SIGTSTP, syscall.SIGCONT)
	}
	return s
}

// canBeSuspended is false where the system ignores Ctrl+Z: in a container's first process, and on a terminal
// with no shell to continue from, as under ssh -t.
func canBeSuspended() bool {
	if os.Getpid() == 1 {
		return false
	}
	session, err := unix.Getsid(0)
	if err != nil || session != syscall.Getpgrp() {
		return true
	}
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return true
	}
	_ = terminal.Close() // it was only opened
	return false
}

func (s suspension) release() { signal.Stop(s.signals) }

func asksToSuspend(received os.Signal) bool { return received == syscall.SIGTSTP }

// suspend stops the process, and returns once it is continued. It does nothing if that came first: a
// shell sees the agent above this process stop at once, and its user may be quick to type fg.
func (s suspension) suspend(ctx context.Context) {
	for wanted := true; ; {
		for len(s.signals) > 0 {
			wanted = asksToSuspend(<-s.signals)
		}
		// SIGSTOP, since Go cannot give SIGTSTP back to the system.
		if !wanted || syscall.Kill(os.Getpid(), syscall.SIGSTOP) != nil {
			return
		}
		// This thread may run on for a moment before it stops. And a SIGTSTP that closely follows the SIGCONT takes its place.
		select {
		case received := <-s.signals:
			wanted = asksToSuspend(received)
		case <-ctx.Done():
			return
		}
	}
}
