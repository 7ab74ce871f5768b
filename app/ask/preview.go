package ask

import (
	"context"
	"time"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

const previewLife = time.Hour

// Preview returns what a request would look like, with a link that records no answer.
func (s *Service) Preview(ctx context.Context, p identity.Principal, in wire.CreateInput) (wire.Preview, error) {
	var d *draft
	err := untilFresh(func() (err error) {
		d, err = s.draft(ctx, p, in, store.RequestHashes{})
		if err != nil {
			return err
		}
		// It keeps only the first person, so an approval's need cannot be worked out from its seats.
		d.terms.MinApprovals, d.recipients = d.needed(), d.recipients[:min(1, len(d.recipients))]
		d.request.Preview, d.request.DeleteAt = true, d.request.CreatedAt.Add(previewLife)
		return identity.Do(ctx, s.core, p, identity.RequestsCreate, func(act *identity.Act) error {
			_, err := s.insert(act, d, store.RequestHashes{})
			return err
		})
	})
	if err != nil {
		return wire.Preview{}, err
	}
	linkOwner, ownPrefill := d.request.ID, ""
	if !d.request.Open {
		linkOwner, ownPrefill = d.recipients[0].ID, d.recipients[0].Prefill
	}
	env := form.Env{
		Locale: s.core.Locales.Pick(), Zone: time.UTC, Now: s.core.Now(), Prefill: lifecycle.Prefill(d.content, ownPrefill), Sections: lifecycle.Sections(d.content),
	}
	outline := d.content.Title + "\n"
	if d.isApproval() {
		outline += approvalOutline(d)
	}
	return wire.Preview{
		URL: s.core.LinkURL(d.site, linkOwner, 0), ExpiresAt: d.request.DeleteAt,
		Outline: outline + d.form.Draw(env, nil).Outline(), Warnings: append(d.warnings, reachWarnings(d.site)...),
	}, nil
}
