package app

import (
	"crypto/x509"

	"sayso/delivery"
	"sayso/delivery/bridge"
	"sayso/delivery/carrier"
	"sayso/delivery/mattermost"
	"sayso/delivery/ntfy"
	"sayso/delivery/slack"
	"sayso/delivery/teams"
	"sayso/store"
)

// channels returns those that are set up beside mail, by name.
func (a *App) channels(roots *x509.CertPool) (map[string]delivery.Channel, error) {
	c, err := a.config.Channels.Read()
	if err != nil {
		return nil, err
	}
	o := carrier.Options{Proxy: a.config.Webhooks.ProxyURL, Roots: roots, UserAgent: "Sayso/" + Version()}
	channels := map[string]delivery.Channel{}
	for _, name := range c.Names() {
		switch name {
		case store.JobSlack:
			channels[name] = slack.New(o, c.Slack.URL, c.Slack.Secret.Text)
		case store.JobMattermost:
			channels[name] = mattermost.New(o, c.Mattermost.URL, c.Mattermost.Secret.Text)
		case store.JobTeams:
			channels[name] = teams.New(o, c.Teams.Text)
		case store.JobNtfy:
			channels[name] = ntfy.New(o, c.Ntfy.URL, c.Ntfy.Secret.Text, c.Topics)
		case store.JobBridge:
			channels[name] = bridge.New(o, c.Bridge.URL, c.Bridge.Secret.Text)
		}
	}
	return channels, nil
}
