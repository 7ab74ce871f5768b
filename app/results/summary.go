package results

import (
	"context"

	"sayso/app/identity"
	"sayso/app/report"
	"sayso/app/wire"
	"sayso/render/jsontree"
)

// Summary tallies the responses that a request has when the call begins.
func (s *Service) Summary(ctx context.Context, p identity.Principal, requestID string) (wire.Summary, error) {
	q, err := s.questionnaire(ctx, p, requestID)
	if err != nil {
		return nil, err
	}
	return s.tally(ctx, p, q)
}

func (s *Service) tally(ctx context.Context, p identity.Principal, q questionnaire) (wire.Summary, error) {
	tallier := report.NewTallier(q.layout().Questions)
	err := s.eachPage(ctx, p, &q.request, func(responses []wire.Response) error {
		for _, response := range responses {
			if response.Decision != wire.DecisionDeclined {
				tallier.Add(jsontree.Stored(string(response.Data)))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return tallier.Summary(), nil
}
