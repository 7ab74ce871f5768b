// Package operator answers the questions of admins, members and auditors: what needs attention, search, a request's history, abuse reports and the audit log.
package operator

import (
	"sayso/app/ask"
	"sayso/app/core"
	"sayso/app/notify"
	"sayso/app/search"
)

// Service carries out the operations.
type Service struct {
	core   *core.Core
	ask    *ask.Service
	notify *notify.Service
	search *search.Service
}

// New returns a Service.
func New(c *core.Core, searches *search.Service) *Service {
	return &Service{c, ask.New(c), notify.New(c), searches}
}
