// Package ask holds the operations on a request itself: creating, updating, submitting
// to it, its status, and closing it. Every door calls it, and none has rules of its own.
package ask

import (
	"errors"
	"sync/atomic"

	"sayso/app/core"
	"sayso/app/results"
)

// Service carries out the operations. Each takes a principal, or a Link, which it checks itself.
type Service struct {
	core    *core.Core
	results *results.Service
	// lastOpenLink is the lookup that SharedLink shares.
	lastOpenLink atomic.Pointer[Link]
}

// New returns a Service.
func New(c *core.Core) *Service { return &Service{core: c, results: results.New(c)} }

// errStale has an operation begin again. Its review compiles schemas, and so runs before the write, where it can be overtaken.
var errStale = errors.New("what the input was reviewed against has changed")

func untilFresh(attempt func() error) error {
	for {
		if err := attempt(); !errors.Is(err, errStale) {
			return err
		}
	}
}
