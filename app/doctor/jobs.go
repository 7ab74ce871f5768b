package doctor

import (
	"fmt"
	"time"

	"sayso/store"
)

// stuckAfter is far longer than an attempt usually takes.
const stuckAfter = 5 * time.Minute

func (p Patient) jobs(c check, in *store.Inspection) error {
	quiet := true
	for _, kind := range store.JobKinds() {
		q, err := in.Queue(kind, p.Now)
		if err != nil {
			return err
		}
		list, retry := "sayso deliveries list --kind "+kind, "sayso deliveries retry --failed --kind "+kind
		// A channel sends at its service's pace, so a long list of people rightly waits for hours.
		moving := kind != store.JobWebhook && p.Served && p.Now.Sub(q.TriedAt) <= stuckAfter
		stuck := q.Age(p.Now) > stuckAfter && !moving
		if stuck {
			mend := "A receiver is slow or has asked for a pause, or they cannot be saved: see " + list + ", and the log."
			if !p.Served {
				mend = "Start sayso serve, which sends them."
			} else if kind != store.JobWebhook && !p.Site.Has(kind) {
				mend = howToSetUp(kind)
			}
			c.fail(fmt.Sprintf("%s: %d stuck, the first for %s", kind, q.Due, q.Age(p.Now).Round(time.Minute)), mend)
		}
		if q.Retrying > 0 {
			c.warn(fmt.Sprintf("%s: %d failed so far, and will be tried again. The latest error: %s", kind, q.Retrying, q.LatestError),
				"See them with "+list+" --state retrying. Once the cause is mended, send them at once with "+retry+".")
		}
		if q.Failed > 0 {
			c.warn(fmt.Sprintf("%s: %d given up", kind, q.Failed), "See why with "+list+" --state failed, then use "+retry+".")
		}
		quiet = quiet && !stuck && q.Retrying+q.Failed == 0
	}
	if quiet {
		c.ok("no delivery is stuck or has failed")
	}
	return nil
}

func howToSetUp(channel string) string {
	switch channel {
	case store.JobMail:
		return "The running Sayso has no mail server: set smtp.host and smtp.from, and restart it."
	case store.JobBridge:
		return "The running Sayso has no bridge: set channels.webhook, and restart it."
	}
	return "The running Sayso lacks this channel: set channels." + channel + ", and restart it."
}
