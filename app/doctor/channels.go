package doctor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sayso/app/keyring"
	"sayso/delivery"
	"sayso/delivery/carrier"
	"sayso/store"
)

const (
	channelPatience = 10 * time.Second
	mendChannel     = "docs/channels.md has the steps for each channel. Restart Sayso after changing a setting."
)

// channelWords say what a check has shown of a channel, and what to do if it does not know a person.
type channelWords struct{ checked, unknown string }

var wordsByChannel = map[string]channelWords{
	store.JobSlack:      {"the bot's token works, and has its scopes", "Use the address in their Slack profile."},
	store.JobMattermost: {"the bot's token works, and may look up addresses", "Use the address in their Mattermost profile."},
	store.JobTeams:      {"its host answers; only --send-to tries the flow", "Use the address that they sign in to Teams with."},
	store.JobNtfy:       {"the server answers, and refuses no login; only --send-to tries writing", "Give them a topic in channels.ntfy.topics."},
	store.JobBridge:     {"its host answers; only --send-to tries the path and the secret", "Add them to the bridge's own list."},
}

// channels reports on each under its name. An address that one does not know is a failure only if it is unknown to all.
func (p Patient) channels(ctx context.Context, of func(name string) check) {
	names := p.Config.Channels.Names()
	unknownTo := 0
	for _, name := range names {
		channel, c := p.Channels[name], of(name)
		if channel == nil {
			c.skip("the settings must be mended first")
			continue
		}
		if p.Served && !p.Site.Has(name) {
			c.fail("the running Sayso was started without this channel", "Restart it.")
		}
		if checkChannel(ctx, channel, c) && p.SendTo != "" && !p.knowsTestAddress(ctx, channel, c) {
			unknownTo++
		}
		channel.Close()
	}
	if unknownTo > 0 && unknownTo == len(names) && !p.Config.CanMail() {
		of("channels").fail(fmt.Sprintf("nothing reaches %s: no channel knows the address, and there is no mail server", p.SendTo), "Check the address, or set smtp.host.")
	}
}

func checkChannel(ctx context.Context, channel delivery.Channel, c check) (works bool) {
	ctx, cancel := context.WithTimeout(ctx, channelPatience)
	defer cancel()
	err := channel.Check(ctx)
	_, isCaution := errors.AsType[carrier.Caution](err)
	switch {
	case isCaution:
		c.warn(err.Error(), mendChannel)
	case err != nil:
		c.fail(err.Error(), mendChannel)
	default:
		c.ok("%s", wordsByChannel[c.name].checked)
	}
	return err == nil || isCaution
}

// knowsTestAddress sends the test, and returns false only if the channel says that it has nobody with the address.
func (p Patient) knowsTestAddress(ctx context.Context, channel delivery.Channel, c check) bool {
	outcome := channel.Send(ctx, delivery.Notice{
		ID: keyring.NewID("test"), Time: p.Now, Type: delivery.NoticeTest, Address: p.SendTo, Lang: "en",
		Subject: "A test from Sayso", Lead: "This is a test from sayso doctor. Since you can read it, Sayso reaches you here.",
	})
	switch {
	case outcome.Unknown:
		c.warn("it has nobody with the address "+p.SendTo, wordsByChannel[c.name].unknown)
	case outcome.Pause > 0:
		c.fail("the test was not sent: "+outcome.Err.Error(), fmt.Sprintf("Try again in %s.", outcome.Pause))
	case outcome.Err != nil:
		c.fail("the test was not sent: "+outcome.Err.Error(), mendChannel)
	case c.name == store.JobTeams:
		c.ok("the flow took a test for %s; if no card arrives, its run history says why", p.SendTo)
	default:
		c.ok("it took a test for %s", p.SendTo)
	}
	return !outcome.Unknown
}
