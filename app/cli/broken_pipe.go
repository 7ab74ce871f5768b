package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// outliveClient has a write to a client that has died fail. Otherwise SIGPIPE would kill the process in the middle of its work.
func outliveClient() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // not Ignore, which an upstream or a browser would inherit
}
