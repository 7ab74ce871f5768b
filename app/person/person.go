// Package person is what someone who has signed in can do for themselves: see what waits for them, and name a deputy.
// Each operation takes the sign-in's cookie, and checks that in its own transaction.
package person

import "sayso/app/core"

// Service carries out the operations.
type Service struct{ core *core.Core }

// New returns a Service.
func New(c *core.Core) *Service { return &Service{c} }
