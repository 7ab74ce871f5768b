package usage

import (
	"context"
	"time"

	"sayso/app/identity"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/store"
)

const (
	maxFeedback    = 4000 // characters
	feedbackPerKey = 200
)

// SendFeedback keeps an agent's word for the operator.
func (s *Service) SendFeedback(ctx context.Context, p identity.Principal, client string, in wire.FeedbackInput) error {
	v := review.Review{Faults: in.Faults()}
	f := store.Feedback{Client: client, Tool: v.Line("/tool", in.Tool, review.MaxName), Message: v.Text("/message", in.Message, maxFeedback)}
	if f.Message == "" {
		v.Faults.Add("/message", "Say in a few sentences what worked or did not.")
	}
	if err := v.Faults.Err(); err != nil {
		return err
	}
	return identity.Do(ctx, s.core, p, identity.UsageAdd, func(act *identity.Act) error {
		f.At, f.KeySeq = act.Now, act.Key.Seq
		return act.Tx.InsertFeedback(f, feedbackPerKey)
	})
}

func feedbackSince(tx *store.Tx, since time.Time) (list []wire.Feedback, err error) {
	rows, err := tx.FeedbackSince(since, feedbackPerKey)
	for _, f := range rows {
		list = append(list, wire.Feedback{At: f.At, Key: f.KeyName, Client: f.Client, Tool: f.Tool, Message: f.Message})
	}
	return list, err
}
