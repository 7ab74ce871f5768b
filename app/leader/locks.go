// Package leader elects, of the processes that share a data directory, the one that serves the links and runs the jobs.
// On a shared database every sayso serve serves, and the store picks the one that runs the jobs.
package leader

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Whoever holds leader.lock serves the links. A serve holds serve.lock for all
// its life, which tells any other leader to yield. The system frees both when a
// process dies. These waits are for other processes, so they go by the real clock.
const (
	leaderLock = "leader.lock"
	serveLock  = "serve.lock"
	lockRetry  = 10 * time.Millisecond
	lockPoll   = 100 * time.Millisecond
)

// Exists reports whether some process leads on a data directory.
func Exists(dir string) bool { return isHeld(dir, leaderLock) }

// InUse reports whether some process leads on a data directory, or is about to.
func InUse(dir string) bool { return isHeld(dir, serveLock) || Exists(dir) }

func isHeld(dir, name string) bool {
	// It makes no file, which a command run by root would leave closed to the service.
	lock := flock.New(filepath.Join(dir, name), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func newLock(dir, name string) *flock.Flock {
	return flock.New(filepath.Join(dir, name), flock.SetPermissions(0o600))
}

func acquire(ctx context.Context, lock *flock.Flock, patience time.Duration) (bool, error) {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	held, err := lock.TryLockContext(waiting, lockRetry)
	if errors.Is(err, context.DeadlineExceeded) {
		return false, nil
	}
	return held, err
}
