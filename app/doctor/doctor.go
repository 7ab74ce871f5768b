// Package doctor examines an installation, and says how to mend what it finds. It changes no data.
package doctor

import (
	"context"
	"crypto/x509"
	"fmt"
	"time"

	"sayso/app/config"
	"sayso/app/identity"
	"sayso/delivery"
	"sayso/delivery/mail"
	"sayso/store"
)

// Status is how a check came out. Only Fail makes a Report not OK.
type Status string

// The statuses.
const (
	OK   Status = "ok"
	Skip Status = "skip"
	Warn Status = "warn"
	Fail Status = "fail"
)

// Finding is one thing that a check saw. A warning or a failure has a Mend.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Mend   string `json:"mend,omitempty"`
}

// Patient is the installation.
type Patient struct {
	Config config.Config
	Source store.Source
	// Faults are what is wrong with the files that its settings name.
	Faults []error
	// Served says whether some process serves it. Nodes are those that serve a shared database.
	Served bool
	Nodes  []store.Node
	// RoomToMigrate is the free space that the next start needs, if it will migrate much.
	RoomToMigrate int64
	// Site is what that process, or the last, recorded.
	Site  store.Site
	Roots *x509.CertPool // nil for the system's
	Mail  *mail.Server   // nil without one
	Gates []Gate
	// Provider is nil without one, and while its settings are faulty.
	Provider *identity.Provider
	// Channels are those beside mail, by name. There are none while their settings are faulty.
	Channels map[string]delivery.Channel
	// SendTo, if set, gets a test by mail and on each channel.
	SendTo string
	Now    time.Time
}

// Examine runs every check, and tells found of each finding as it comes.
func Examine(ctx context.Context, p Patient, found func(Finding)) {
	of := func(name string) check { return check{name, found} }
	p.settings(of("settings"))
	switch {
	case !p.Source.IsShared():
		p.dataDirectory(ctx, of)
		p.reach(ctx, of("server"), of("base_url"), of("certificate"))
	case p.sharedDatabase(ctx, of):
		p.reachNodes(ctx, of("server"), of("base_url"), of("certificate"))
	default:
		of("server").skip("only the database can tell which nodes serve it")
	}
	p.mail(ctx, of("mail"))
	p.channels(ctx, of)
	p.provider(ctx, of("sign-in provider"))
	p.gates(ctx, of("gates"))
}

// Unloadable is the finding for settings that cannot be loaded, which leaves nothing else to examine.
func Unloadable(err error) Finding {
	return Finding{Check: "settings", Status: Fail, Detail: err.Error(), Mend: mendSetting}
}

// check reports under one name.
type check struct {
	name  string
	found func(Finding)
}

func (c check) ok(format string, args ...any) {
	c.found(Finding{Check: c.name, Status: OK, Detail: fmt.Sprintf(format, args...)})
}

func (c check) skip(why string) { c.found(Finding{Check: c.name, Status: Skip, Detail: why}) }

func (c check) warn(detail, mend string) { c.found(Finding{c.name, Warn, detail, mend}) }

func (c check) fail(detail, mend string) { c.found(Finding{c.name, Fail, detail, mend}) }
