package main

import (
	"cmp"
	"context"
)

// againstEarlier has this build and an earlier one take the same answers in turns.
func (b *bench) againstEarlier(ctx context.Context) error {
	if b.earlier == "" {
		return nil
	}
	s, err := b.startSayso(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	earlier, err := b.startBinary(ctx, b.earlier)
	if err != nil {
		return err
	}
	defer earlier.close()
	ours, ourErr := s.create(openLink)
	theirs, theirErr := earlier.create(openLink)
	if err := cmp.Or(ourErr, theirErr); err != nil {
		return err
	}
	return b.compare(ctx, earlier.process, "(c)", "The earlier build takes the answers as JSON", theirs.answer(), s.process,
		contest{"The same answers, against the earlier build", ours.answer(), 0.8, 0})
}
