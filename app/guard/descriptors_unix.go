//go:build unix

package guard

import (
	"math"
	"syscall"
)

// mostDescriptors returns how many files and connections the process may have open.
func mostDescriptors() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32)) //nolint:gosec // min keeps it in range
}
