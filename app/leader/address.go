package leader

import (
	"cmp"
	"context"
	"strings"

	"sayso/app/config"
	"sayso/store"
)

// BaseURL returns where this Sayso is reached. Where the settings do not say, it goes by the process that serves.
func (e *Election) BaseURL(ctx context.Context) (string, error) {
	last, err := e.recordedSite(ctx)
	if c := e.core.Config; c.BaseURL == "" && last.BaseURL != "" && Exists(c.DataDir) {
		return last.BaseURL, err
	}
	return e.nextSite(last).BaseURL, err
}

// Served reports whether some process serves the links. If none does, it
// records where they will lead once one with these settings does.
func (e *Election) Served(ctx context.Context) (bool, error) {
	served, err := e.AnyServes(ctx)
	if served || err != nil {
		return served, err
	}
	last, err := e.recordedSite(ctx)
	if err := cmp.Or(err, e.core.Config.CheckServing()); err != nil {
		return false, err
	}
	if e.core.Config.SharesDatabase() && last.BaseURL != "" { // its nodes may only have lost their connections, and would not record theirs again
		return false, nil
	}
	return false, e.Record(ctx, e.nextSite(last))
}

// Record tells the other processes where links lead. It writes only a change, so that a full disk does not stop a start.
func (e *Election) Record(ctx context.Context, site store.Site) error {
	recorded, err := e.recordedSite(ctx)
	if e.core.Config.SharesDatabase() { // each node has an address of its own, and the pauses are those of the one that leads
		site.Listen, site.Pauses = "", recorded.Pauses
	}
	if err != nil || recorded == site {
		return err
	}
	err = e.core.DB.Write(ctx, func(tx *store.Tx) error { return tx.SetSite(site) })
	recorded.Pauses = ""
	if recorded == site { // the last leader's pauses run out by themselves
		return nil
	}
	return err
}

// nextSite is where a leader with these settings would serve. If they say nothing, it goes by the last one.
func (e *Election) nextSite(last store.Site) store.Site {
	site := e.ownSite()
	if site.BaseURL == "" && site.Listen == config.DefaultListen && last.BaseURL != "" {
		site.Listen, site.BaseURL, site.CanMail = last.Listen, last.BaseURL, last.CanMail || site.CanMail
		site.HasProvider = site.HasProvider || last.HasProvider
		site.OtherChannels = cmp.Or(site.OtherChannels, last.OtherChannels)
	}
	site.BaseURL = cmp.Or(site.BaseURL, e.core.Config.TLS.Scheme()+"://"+site.Listen)
	return site
}

func (e *Election) recordedSite(ctx context.Context) (site store.Site, err error) {
	err = e.core.DB.Read(ctx, func(tx *store.Tx) (err error) {
		site, err = tx.Site()
		return err
	})
	return site, err
}

func (e *Election) ownSite() store.Site {
	c := e.core.Config
	return store.Site{Listen: c.Listen, BaseURL: c.BaseURL, CanMail: c.CanMail(), HasProvider: c.OIDC.Enabled(), OtherChannels: strings.Join(c.Channels.Names(), ",")}
}
