package results

import (
	"context"
	"errors"
	"time"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/report"
	"sayso/render/form"
	"sayso/store"
)

// questionnaire is a request with its form, in English. That fits all its responses, since the first one fixes it.
type questionnaire struct {
	request          store.Request
	content          store.Content
	form             *form.Form
	env              form.Env
	hasTurns, ofGate bool
}

// questionnaire has its times in UTC, as programs get them.
func (s *Service) questionnaire(ctx context.Context, p identity.Principal, id string) (questionnaire, error) {
	return s.questionnaireIn(ctx, p, id, time.UTC)
}

func (s *Service) questionnaireIn(ctx context.Context, p identity.Principal, id string, zone *time.Location) (q questionnaire, err error) {
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) (err error) {
		q.request, err = act.Request(id)
		if err != nil {
			return err
		}
		seats, seatsErr := act.Tx.Seats(q.request.Seq)
		key, keyErr := act.Tx.Key(q.request.KeySeq)
		q.hasTurns, q.ofGate = lifecycle.ApprovalOfSeats(seats).HasTurns(), key.OfGate()
		q.content, err = act.Tx.Content(q.request.Seq)
		return errors.Join(seatsErr, keyErr, err)
	})
	if err != nil {
		return q, err
	}
	q.env = form.Env{Locale: s.core.Locales.Pick("en"), Zone: zone, Now: s.core.Now(), Sections: lifecycle.Sections(q.content)}
	q.form, err = s.core.Forms.Stored(lifecycle.Schema(q.content, lifecycle.IsApproval(&q.request)))
	return q, err
}

func (q questionnaire) layout() report.Layout {
	return report.Layout{Questions: q.form.Questions(q.env), Named: !q.request.Open, Approval: lifecycle.IsApproval(&q.request), Chain: q.chain(), Turns: q.hasTurns}
}

func (q questionnaire) chain() report.Chain {
	return report.Chain{Revises: q.request.Revises, RevisedBy: q.request.RevisedBy}
}
