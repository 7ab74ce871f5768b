package cli

import (
	"cmp"
	"context"

	"sayso/app/config"
	"sayso/app/wire"
)

// announce shows the links that the user has to pass on, and then the warnings, which would else scroll away.
func (a *asking) announce(ctx context.Context, b backend, created wire.Created) error {
	defer func() {
		for _, warning := range created.Warnings {
			a.tell("Warning: %s", harmless(a.listing.inRows(warning)))
		}
	}()
	if !a.isCrowd() && a.links == "" {
		a.listLinks(created)
		return nil
	}
	status, err := statusOfPeople(ctx, b, created.RequestID)
	if err != nil {
		return err
	}
	if a.isCrowd() {
		a.announceCrowd(status)
	}
	if a.links == "" {
		return nil
	}
	return a.writeLinks(a.links, status.Pending)
}

func (a *asking) listLinks(created wire.Created) {
	for _, link := range created.Links {
		name := cmp.Or(link.Name, link.Address)
		switch {
		case link.Delivers() || link.URL == "":
			a.tell("%s: link by %s", harmless(name), shownChannels(link.Email, link.Channels))
			continue
		case name == "":
			a.tell("%s", link.URL)
		default:
			a.tell("%s: %s", harmless(name), link.URL)
		}
		if len(created.Links) == 1 && isTerminal(a.Stderr) && !config.IsLoopbackURL(link.URL) {
			a.tell("%s", qrCode(link.URL))
		}
	}
}
