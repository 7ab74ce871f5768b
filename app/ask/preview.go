package ask

import (
	"context"
	"slices"
	"time"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

const previewLife = time.Hour

// Preview returns what a request would look like, with a link that records no answer.
func (s *Service) Preview(ctx context.Context, p identity.Principal, in wire.CreateInput) (wire.Preview, error) {
	var c *candidate
	err := untilFresh(func() (err error) {
		c, err = s.newCandidate(ctx, p, in, store.RequestHashes{})
		if err != nil {
			return err
		}
		if !c.isApproval() { // an approval's page shows how many are asked, and in which stages
			c.recipients = c.recipients[:min(1, len(c.recipients))]
		}
		c.request.Preview, c.request.DeleteAt = true, c.request.CreatedAt.Add(previewLife)
		return identity.Do(ctx, s.core, p, identity.RequestsCreate, func(act *identity.Act) error {
			_, err := s.insert(act, c, store.RequestHashes{})
			return err
		})
	})
	if err != nil {
		return wire.Preview{}, err
	}
	linkOwner, ownPrefill := c.request.ID, ""
	if !c.request.Open {
		first := c.recipients[slices.IndexFunc(c.recipients, func(p store.Recipient) bool { return c.turns[p.ID].IsFirst() })]
		linkOwner, ownPrefill = first.ID, first.Prefill
	}
	env := lifecycle.PlainEnv(s.core)
	env.Prefill, env.Sections = lifecycle.Prefill(c.content, ownPrefill), lifecycle.Sections(c.content)
	if len(c.carryovers) > 0 && c.carryovers[0].Answer != "" {
		correction := newCorrection(c.carryovers[0], c.content)
		correction.fit(c.form, env)
		env = correction.applyTo(env)
	}
	outline := c.content.Title + "\n"
	if c.isApproval() {
		outline += approvalOutline(c)
	}
	outline += attachmentsOutline(c.attachments)
	return wire.Preview{
		URL: s.core.LinkURL(c.site, linkOwner, 0), ExpiresAt: c.request.DeleteAt,
		Outline: outline + c.form.Draw(env, nil).Outline(), Warnings: append(c.warnings, reachWarnings(c.site)...),
	}, nil
}
