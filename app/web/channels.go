package web

import (
	"sayso/render"
	"sayso/store"
)

var serviceNames = map[string]string{store.JobSlack: "Slack", store.JobMattermost: "Mattermost", store.JobTeams: "Teams", store.JobNtfy: "ntfy"}

// channelsOf returns the server's channels as pages tell of them.
func channelsOf(p Parts) render.Channels {
	channels := render.Channels{Mail: p.CanMail}
	for _, channel := range p.OtherChannels {
		if channel == store.JobBridge {
			channels.Bridge = true
		} else {
			channels.Named = append(channels.Named, serviceNames[channel])
		}
	}
	return channels
}
