package notify

import (
	"fmt"
	"slices"
	"time"

	"sayso/app/config"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/delivery/mattermost"
	"sayso/delivery/ntfy"
	"sayso/delivery/slack"
	"sayso/delivery/teams"
	"sayso/store"
)

// unreached counts the people whose invitation was asked for and has not gone on any channel, by why.
type unreached struct {
	refusedMail, failed, unknown, tooLate, optedOut int
	// retrying have been tried, and untried have not.
	retrying, untried int
}

func countUnreached(r *lifecycle.Request, recipients []store.Recipient, sendEmail bool) (n unreached) {
	for _, p := range recipients {
		mail, reach := lifecycle.DescribeReach(&r.Request, &p)
		switch best := reach.Channels.Best(mail); {
		case mail == wire.EmailFailed && (best == wire.EmailFailed || !reach.SendAt.IsZero() && !reach.TooLate): // a channel that is down hides no slip
			n.refusedMail++
		case best == wire.EmailFailed:
			n.failed++
		case best == wire.EmailUnknown:
			n.unknown++
		case reach.TooLate:
			n.tooLate++
		case best == wire.EmailQueued && reach.SendAt.IsZero():
			n.untried++
		case best == wire.EmailQueued:
			n.retrying++
		case sendEmail && p.OptedOut && best == wire.EmailOff:
			n.optedOut++
		}
	}
	return n
}

// Warnings tells of invitations that were asked for and have not gone. Someone whom one channel has reached is in none.
func Warnings(c config.Config, site store.Site, r *lifecycle.Request, recipients []store.Recipient, sendEmail bool, others OtherLists) (warnings []string) {
	warn := func(count int, format string) {
		if count > 0 {
			warnings = append(warnings, fmt.Sprintf(format, count))
		}
	}
	n, slow := countUnreached(r, recipients, sendEmail), slowChannels(c, site, r, recipients, others)
	queued := n.retrying
	if len(slow) == 0 { // or it goes without saying that some have not been tried
		queued += n.untried
	}
	warn(n.refusedMail, "The mail server refused %d of the mails. Check those addresses, and correct them with reissue in updateRequest.")
	warn(n.failed, "No channel could send %d of the links. The operator sees why in sayso deliveries list.")
	warn(n.unknown, "No channel knows the address of %d of the recipients. Check those, and correct them with reissue in updateRequest, or ask the operator to add the people.")
	warn(n.tooLate, "The request expires before %d of the links can be sent (tooLate). Give it a later expiresIn than their sendAt with updateRequest.")
	if site.OtherChannels == "" {
		warn(queued, "The mail server has not taken %d of the mails yet. They are tried again; if emailStatus stays queued, the operator sees why in sayso deliveries list.")
	} else {
		warn(queued, "No channel has taken %d of the links yet. They are tried again; if they stay queued, the operator sees why in sayso deliveries list.")
	}
	warn(n.optedOut, "%d of the recipients have opted out of this key's messages, and were sent none.")
	return append(warnings, slow...)
}

// slowChannels says how long the limits make each channel take over many invitations, where that is a minute or more.
func slowChannels(c config.Config, site store.Site, r *lifecycle.Request, recipients []store.Recipient, others OtherLists) (warnings []string) {
	for _, channel := range site.Channels() {
		b := backlogOn(channel, recipients)
		takes, limit := b.takes(c, channel, others[channel], r.Now)
		if b.waiting < 2 || takes < time.Minute || r.Ended != "" {
			continue
		}
		warning := fmt.Sprintf("Sending %d more invitations by %s will take about %s, under %s.", b.waiting, channel, roughly(takes), limit)
		if !r.Now.Add(takes).Before(r.ExpiresAt) {
			warning += " The request expires before that: give it a later expiresIn with updateRequest."
		}
		warnings = append(warnings, warning)
	}
	return warnings
}

// roughly writes a duration as 42m or 9h 27m.
func roughly(d time.Duration) string {
	minutes := int(d.Round(time.Minute) / time.Minute)
	if minutes < 60 {
		return fmt.Sprintf("%dm", minutes)
	}
	return fmt.Sprintf("%dh %dm", minutes/60, minutes%60)
}

// backlog is some invitations on one channel. lastTurn is the latest that a limit has given so far.
type backlog struct {
	all, waiting int
	lastTurn     time.Time
}

func backlogOn(channel string, recipients []store.Recipient) (b backlog) {
	for _, p := range recipients {
		status := lifecycle.StatusOn(&p, channel)
		if !slices.Contains([]wire.EmailStatus{wire.EmailOff, wire.EmailNoAddress, wire.EmailLater}, status) {
			b.all++
		}
		if status.OnItsWay() {
			b.waiting++
		}
		if turn := p.Reaches[channel].DueAt; status == wire.EmailLimit && turn.After(b.lastTurn) {
			b.lastTurn = turn
		}
	}
	return b
}

// takes returns how long the slowest limit makes it take, and which that is.
func (b backlog) takes(c config.Config, channel string, otherLists []int, now time.Time) (takes time.Duration, limit string) {
	alongside := 0 // lists take turns, so each of the others sends as many meanwhile
	for _, waiting := range otherLists {
		alongside += min(waiting, b.waiting)
	}
	if c.Limits.Enabled {
		rate := c.Limits.MailsPerKey
		held := min(b.waiting, b.all-rate.Count)
		if !b.lastTurn.IsZero() { // the key's share is used up
			held = b.waiting + alongside
		}
		takes = max(time.Duration(held)*rate.LineInterval(), b.lastTurn.Sub(now))
		limit = fmt.Sprintf("the limit of %s for this key (limits.mails_per_key)", rate)
	}
	perMinute := map[string]int{
		store.JobMail: c.SMTP.PerMinute, store.JobSlack: slack.PerMinute, store.JobMattermost: mattermost.PerMinute, store.JobTeams: teams.PerMinute, store.JobNtfy: ntfy.PerMinute,
	}[channel]
	if perMinute == 0 {
		return takes, limit
	}
	paced := time.Duration(b.waiting+alongside) * time.Minute / time.Duration(perMinute)
	if paced > takes {
		return paced, fmt.Sprintf("the service's limit of %d a minute", perMinute)
	}
	return takes, limit
}
