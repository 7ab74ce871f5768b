package app

import (
	"cmp"
	"context"
	"slices"

	"sayso/app/config"
	"sayso/app/doctor"
	"sayso/app/gate"
	"sayso/app/guard"
	"sayso/app/leader"
	"sayso/app/notify"
	"sayso/store"
)

// Examine has the doctor look at an installation, even one that Open would refuse.
func Examine(ctx context.Context, c config.Config, opts Options, sendTo string, found func(doctor.Finding)) {
	source, err := c.Source()
	if err != nil {
		found(doctor.Unloadable(err))
		return
	}
	p := doctor.Patient{Source: source, SendTo: sendTo, Now: opts.Clock.Now()}
	// If this fails, the check of the database says why.
	_ = store.Inspect(ctx, source, func(in *store.Inspection) (err error) {
		p.RoomToMigrate, _ = in.RoomToMigrate()
		p.Nodes, _ = in.Nodes()
		p.Site, err = in.Site()
		return err
	})
	p.Served = len(p.Nodes) > 0 || !source.IsShared() && leader.Exists(source.Dir)
	c.BaseURL = cmp.Or(c.BaseURL, p.Site.BaseURL) // serve may have had it as a flag
	p.Config = c

	// What a leader sets up before it listens.
	a := &App{config: c, limits: guard.NewLimits(c.Limits, opts.Clock), clock: opts.Clock, log: opts.Log}
	_, logoErr := readLogo(c.Organization.Logo)
	sender, carriersErr := a.sender()
	_, _, tlsErr := a.serverTLS()
	_, gatesErr := checkGates(c)
	provider, providerErr := a.provider()
	p.Provider = provider
	p.Faults = slices.DeleteFunc([]error{c.CheckServing(), logoErr, carriersErr, tlsErr, gatesErr, providerErr}, func(err error) bool { return err == nil })
	if carriersErr == nil {
		mail, _ := sender.Channels[store.JobMail].(notify.MailChannel)
		p.Mail, p.Channels = mail.Server, sender.Channels
		delete(p.Channels, store.JobMail)    // it has a check of its own
		p.Roots, _ = readRoots(c.TLS.CAFile) // the carriers have just read it
	}
	for _, settings := range c.Gates {
		g, rulesErr := gate.Compile(settings)
		connecting, rootsErr := upstreamOf(c, opts.Clock, settings)
		if rulesErr == nil && rootsErr == nil { // either is among the faults
			p.Gates = append(p.Gates, doctor.Gate{Gate: g, Connecting: connecting})
		}
	}
	doctor.Examine(ctx, p, found)
}
