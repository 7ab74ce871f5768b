package notify

import (
	"errors"
	"slices"

	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

const skipChannelGone = "this channel is no longer set up"

// handOver queues a notice whose channel has been taken away on those that have come since, so that nobody is left unasked.
func (s *Sender) handOver(tx *store.Tx, job store.Job) error {
	site, siteErr := tx.Site()
	hadIt, jobsErr := tx.ChannelsOfNotice(job)
	if err := errors.Join(siteErr, jobsErr); err != nil {
		return err
	}
	channels := outbox.ChannelsFor(site, job.Purpose)
	channels = slices.DeleteFunc(channels, func(channel string) bool { return slices.Contains(hadIt, channel) })
	if job.Purpose == outbox.Invitation {
		return s.handOverInvitation(tx, job, channels)
	}
	return s.queueCopies(tx, job, channels)
}

// handOverInvitation leaves alone someone who has their link, and a channel on which a reminder has tried to bring it.
func (s *Sender) handOverInvitation(tx *store.Tx, job store.Job, channels []string) error {
	p, err := tx.Recipient(job.SubjectSeq)
	if err != nil || lifecycle.BestStatus(&p) == wire.EmailSent {
		return err
	}
	channels = slices.DeleteFunc(channels, func(channel string) bool { return lifecycle.StatusOn(&p, channel) != wire.EmailOff })
	for _, channel := range channels {
		reach := p.Reaches[channel]
		reach.Status = string(wire.EmailQueued)
		p.Reaches = p.Reaches.With(channel, reach)
	}
	return errors.Join(tx.SetReaches(&p), s.queueCopies(tx, job, channels))
}

func (s *Sender) queueCopies(tx *store.Tx, job store.Job, channels []string) error {
	now := s.Core.Now()
	for _, channel := range channels {
		err := tx.InsertJob(&store.Job{
			ID: keyring.NewOrderedID("msg", now), Lane: store.Lane{Kind: channel, Destination: job.Destination}, Purpose: job.Purpose,
			RequestSeq: job.RequestSeq, SubjectSeq: job.SubjectSeq, Chain: job.Chain, Follows: job.Follows, CreatedAt: now, DueAt: store.AtOnce(),
		})
		if err != nil {
			return err
		}
	}
	return nil
}
