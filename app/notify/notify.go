// Package notify decides who is told what, when, and on which channel: invitations, reminders and opt-outs,
// and the job handlers that build each notice and webhook from the ids in its job.
package notify

import "sayso/app/core"

// Service carries out the operations that callers have.
type Service struct{ core *core.Core }

// New returns a Service.
func New(c *core.Core) *Service { return &Service{c} }
