package wire

import (
	"slices"
	"time"
)

// Reach says what became of a recipient's link, beside the status of their mail.
type Reach struct {
	Channels Channels  `json:"channels,omitzero"`
	SendAt   time.Time `json:"sendAt,omitzero" doc:"The next attempt, where no channel has sent the link yet and each is held back or has failed so far."`
	TooLate  bool      `json:"tooLate,omitzero" doc:"The request expires before sendAt."`
}

// Channels has a status for each channel beside mail that has had the link to carry.
type Channels struct {
	Slack      EmailStatus `json:"slack,omitzero"`
	Mattermost EmailStatus `json:"mattermost,omitzero"`
	Teams      EmailStatus `json:"teams,omitzero"`
	Ntfy       EmailStatus `json:"ntfy,omitzero"`
	Bridge     EmailStatus `json:"bridge,omitzero"`
}

// ChannelStatus is one of Channels.
type ChannelStatus struct {
	Channel DeliveryKind
	Status  EmailStatus
}

// List returns those that have a status.
func (c Channels) List() []ChannelStatus {
	all := []ChannelStatus{{DeliverySlack, c.Slack}, {DeliveryMattermost, c.Mattermost}, {DeliveryTeams, c.Teams}, {DeliveryNtfy, c.Ntfy}, {DeliveryBridge, c.Bridge}}
	return slices.DeleteFunc(all, func(one ChannelStatus) bool { return one.Status == "" })
}

// Set gives a channel its status, unless that is off.
func (c *Channels) Set(channel DeliveryKind, status EmailStatus) {
	fields := map[DeliveryKind]*EmailStatus{
		DeliverySlack: &c.Slack, DeliveryMattermost: &c.Mattermost, DeliveryTeams: &c.Teams, DeliveryNtfy: &c.Ntfy, DeliveryBridge: &c.Bridge,
	}
	if field := fields[channel]; field != nil && status != EmailOff {
		*field = status
	}
}

// Best returns the status of the channel that has come furthest, with that of mail among them.
// Teams does not count against a mail that failed, since a flow accepts any address.
func (c Channels) Best(mail EmailStatus) EmailStatus {
	if mail == EmailFailed {
		c.Teams = ""
	}
	return BestOf(mail, c.Slack, c.Mattermost, c.Teams, c.Ntfy, c.Bridge)
}

// BestOf returns the status that has come furthest. So one channel's failure is none while another may reach the person.
func BestOf(statuses ...EmailStatus) EmailStatus {
	for _, status := range []EmailStatus{EmailSent, EmailQueued, EmailLimit, EmailLater, EmailFailed, EmailUnknown, EmailNoAddress} {
		if slices.Contains(statuses, status) {
			return status
		}
	}
	return EmailOff
}

// Best returns what the furthest channel has done with the link.
func (l Link) Best() EmailStatus { return l.Channels.Best(l.Email) }

// Delivers reports whether Sayso has brought the link to its person, or will in time.
func (l Link) Delivers() bool {
	best := l.Best()
	return best == EmailSent || best == EmailLater || best.OnItsWay() && !l.TooLate
}

// Best returns what the furthest channel has done with their link.
func (p Pending) Best() EmailStatus { return p.Channels.Best(p.EmailStatus) }

// Best returns what the furthest channel has done with the reminder.
func (m Mailed) Best() EmailStatus { return BestOf(m.EmailStatus, m.Channels.Best(EmailOff)) }

// Set gives the reminder its status on one channel.
func (m *Mailed) Set(channel DeliveryKind, status EmailStatus) {
	if channel == DeliveryMail {
		m.EmailStatus = status
	}
	m.Channels.Set(channel, status)
}
