// Package retention deletes what is due: requests, drafts, unsent uploads, feedback and
// audit entries whose time is up, and a person who asks to be erased.
package retention

import "sayso/app/core"

// batch is how many rows one write may take on, so that answers never wait long. A large row counts as several.
const batch = 500

// Service carries out the operations.
type Service struct {
	core  *core.Core
	clock clockWatch
}

// New returns a Service.
func New(c *core.Core) *Service { return &Service{core: c} }
