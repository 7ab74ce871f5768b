package notify

import (
	"context"
	"fmt"
	"time"

	"sayso/app/keyring"
	"sayso/delivery"
	"sayso/store"
)

// SignIn mails an admin their link to the dashboard, in one attempt. It is no job: nothing
// stored could make the link again, and whoever waits for it can ask for another.
func (s *Sender) SignIn(ctx context.Context, address, link string, life time.Duration) error {
	return s.Channels[store.JobMail].Send(ctx, delivery.Notice{
		ID: keyring.NewID("msg"), Time: s.Core.Clock.Now(), Address: address, Subject: "Sign in to Sayso", Link: delivery.Link{Label: "Sign in", URL: link},
		Lead: fmt.Sprintf("This link signs you in to the Sayso dashboard. It works once, within %.0f minutes.", life.Minutes()),
		Fine: "Do not forward it: whoever holds it can read every answer. If you did not ask for it, you need do nothing.",
	}).Err
}
