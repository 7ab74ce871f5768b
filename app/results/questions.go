package results

import (
	"context"
	"time"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/report"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// questionnaire is a request with its form, in English. That fits all its responses, since the first one fixes it.
type questionnaire struct {
	request  store.Request
	form     *form.Form
	env      form.Env
	hasTurns bool
}

func (s *Service) questionnaire(ctx context.Context, p identity.Principal, id string) (q questionnaire, err error) {
	var content store.Content
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) (err error) {
		q.request, err = act.Request(id)
		if err != nil {
			return err
		}
		seats, err := act.Tx.Seats(q.request.Seq)
		if err != nil {
			return err
		}
		q.hasTurns = lifecycle.ApprovalOfSeats(seats).HasTurns()
		content, err = act.Tx.Content(q.request.Seq)
		return err
	})
	if err != nil {
		return q, err
	}
	q.env = form.Env{Locale: s.core.Locales.Pick("en"), Zone: time.UTC, Sections: lifecycle.Sections(content)}
	q.form, err = s.core.Forms.Stored(lifecycle.Schema(content, lifecycle.IsApproval(&q.request)))
	return q, err
}

func (q questionnaire) layout() report.Layout {
	return report.Layout{Questions: q.form.Questions(q.env), Named: !q.request.Open, Approval: lifecycle.IsApproval(&q.request), Chain: q.chain(), Turns: q.hasTurns}
}

func (q questionnaire) chain() report.Chain {
	return report.Chain{Revises: q.request.Revises, RevisedBy: q.request.RevisedBy}
}

// Table returns the columns in which a request's responses are shown and exported.
func (s *Service) Table(ctx context.Context, p identity.Principal, requestID string) (*report.Table, error) {
	q, err := s.questionnaire(ctx, p, requestID)
	if err != nil {
		return nil, err
	}
	return report.NewTable(q.layout()), nil
}

// Edits returns an approver's changes, or a correction's, as a person reads them.
func (s *Service) Edits(ctx context.Context, p identity.Principal, requestID string, response *wire.Response) ([]form.Edit, error) {
	q, err := s.questionnaire(ctx, p, requestID)
	if err != nil {
		return nil, err
	}
	return q.form.Edits(q.env, jsontree.Stored(string(response.Data)), form.ReadChanges(string(response.Changes))), nil
}
