package notify

import (
	"context"
	"fmt"
	netmail "net/mail"
	"time"

	"sayso/app/keyring"
	"sayso/delivery/mail"
	"sayso/render"
)

// SignIn mails an admin their link to the dashboard, in one attempt. It is no job: nothing
// stored could make the link again, and whoever waits for it can ask for another.
func (s *Sender) SignIn(ctx context.Context, address, link string, life time.Duration) error {
	message, err := s.write(ctx, mail.Message{ID: keyring.NewID("msg"), Date: s.Core.Clock.Now(), To: netmail.Address{Address: address}}, render.Mail{
		Locale: s.Core.Locales.Pick(), Subject: "Sign in to Sayso", Action: "Sign in", URL: link,
		Lead: fmt.Sprintf("This link signs you in to the Sayso dashboard. It works once, within %.0f minutes.", life.Minutes()),
		Fine: "Do not forward it: whoever holds it can read every answer. If you did not ask for it, you need do nothing.",
	})
	if err != nil {
		return err
	}
	return s.Mail.Send(ctx, message).Err
}
