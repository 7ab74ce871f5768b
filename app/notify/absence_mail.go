package notify

import (
	"cmp"
	"context"
	"errors"
	"time"

	"sayso/app/fault"
	"sayso/delivery"
	"sayso/render"
	"sayso/render/locale"
	"sayso/store"
)

// mailAbsence makes one attempt at telling a person whom they have named as their deputy.
func (s *Sender) mailAbsence(ctx context.Context, job store.Job) delivery.Outcome {
	var absence store.Absence
	var site store.Site
	err := s.Core.Read(ctx, func(tx *store.Tx) error {
		var absenceErr, siteErr error
		absence, absenceErr = tx.Absence(job.SubjectSeq)
		site, siteErr = tx.Site()
		return errors.Join(absenceErr, siteErr)
	})
	switch {
	case errors.Is(err, store.ErrNotFound):
		return delivery.Outcome{Skip: "the absence has ended"}
	case err != nil:
		return delivery.Outcome{Err: fault.Explain(ctx, s.Core.Log, err)}
	case s.Channels[store.JobMail] == nil:
		return delivery.Outcome{Skip: skipChannelGone}
	}
	words := s.Core.Locales.Pick(absence.Lang)
	zone, _ := locale.Zone(absence.Zone)
	day := func(t time.Time) string { return words.Date(t.In(cmp.Or(zone, time.UTC))) }
	return s.Channels[store.JobMail].Send(ctx, delivery.Notice{
		ID: job.ID, Time: s.Core.Clock.Now(), Address: absence.Email, Lang: words.Lang, Subject: words.T("deputy.title"),
		Lead: words.T("deputy.planned", "Email", render.Isolate(absence.Deputy), "First", day(absence.BeginsAt), "Last", day(absence.EndsAt.Add(-time.Second))),
		Link: delivery.Link{Label: words.T("inbox.title"), URL: site.BaseURL + "/inbox/deputy"}, Fine: words.T("deputy.mail.fine"),
	})
}
