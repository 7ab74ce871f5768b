package notify

import (
	"context"
	"errors"

	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/delivery"
	"sayso/render"
	"sayso/store"
)

// endingAttempts take about an hour. Until then the message's handle is kept, also for someone who has been erased.
const endingAttempts = 7

// keepMessage notes a chat message that has gone out, so that it can be changed. Its link may have ended while it was on its way.
func (s *Sender) keepMessage(tx *store.Tx, l *letter, job store.Job, handle string) error {
	ending, recipientSeq, err := s.endingSince(tx, l)
	if err != nil {
		return err
	}
	message := store.Message{
		ID: job.ID, Lane: outbox.Lane(&l.request, job.Kind, outbox.Ended), RequestSeq: l.request.Seq, RecipientSeq: recipientSeq,
		Revision: l.request.Revision, Handle: handle, Lang: s.wordsFor(l).Lang, RequestID: l.request.ID, RecipientID: l.recipient.ID,
	}
	if ending == outbox.Deleted {
		message.RequestSeq = 0
	}
	if err := tx.InsertMessage(&message); err != nil {
		return err
	}
	if ending == "" {
		return nil
	}
	return outbox.EndMessages(tx, []store.Message{message}, ending, s.Core.Now())
}

// endingSince says why a letter's link has been of no more use since it was read, or returns "". recipientSeq is 0 if its person has left.
func (s *Sender) endingSince(tx *store.Tx, l *letter) (why outbox.Ending, recipientSeq int64, err error) {
	p, err := tx.Recipient(l.recipient.Seq)
	if errors.Is(err, store.ErrNotFound) { // they may have been erased
		return outbox.Deleted, 0, nil
	}
	if err != nil {
		return "", 0, err
	}
	r, err := lifecycle.LoadBySeq(s.Core, tx, p.RequestSeq)
	switch {
	case err != nil:
		return "", 0, err
	case !lifecycle.IsSamePerson(l.recipient.Email, p.Email):
		return outbox.Unneeded, 0, nil
	case p.LinkCounter != l.recipient.LinkCounter:
		return outbox.Replaced, p.Seq, nil
	case p.Responded:
		return outbox.Responded, p.Seq, nil
	case r.IsPassedOver(&p):
		return outbox.Unneeded, p.Seq, nil
	}
	return outbox.Ending(r.Ended), p.Seq, nil
}

// endMessage makes one attempt at changing a chat message whose link is of no more use.
func (s *Sender) endMessage(ctx context.Context, job store.Job) delivery.Outcome {
	if s.Channels[job.Kind] == nil {
		return delivery.Outcome{Skip: skipChannelGone, Record: s.forgetMessage}
	}
	var notice delivery.Notice
	err := s.Core.Read(ctx, func(tx *store.Tx) (err error) {
		notice, err = s.endedNotice(tx, job)
		return err
	})
	if errors.Is(err, store.ErrNotFound) {
		return delivery.Outcome{Skip: skipDeleted}
	}
	if err != nil {
		return delivery.Outcome{Err: fault.Explain(ctx, s.Core.Log, err)}
	}
	outcome := s.Channels[job.Kind].Send(ctx, notice)
	outcome.Final = outcome.Final || outcome.Pause == 0 && job.Attempts+1 >= endingAttempts
	outcome.Record = s.forgetMessage
	return outcome
}

// forgetMessage follows the last attempt. A large request's messages are not all queued at its end, so it queues another.
func (s *Sender) forgetMessage(tx *store.Tx, job store.Job) error {
	if job.State == store.JobWaiting {
		return nil
	}
	if err := tx.DeleteMessage(job.SubjectSeq); err != nil {
		return err
	}
	r, err := tx.Request(job.RequestSeq)
	if err != nil || r.Ended == "" {
		return store.IgnoreMissing(err)
	}
	return outbox.EndSomeMessages(tx, r.Seq, outbox.Ending(r.Ended), s.Core.Now(), 2)
}

// endedNotice says only that the link is done with. The verdict, like every answer, stays on the server.
func (s *Sender) endedNotice(tx *store.Tx, job store.Job) (delivery.Notice, error) {
	message, err := tx.Message(job.SubjectSeq)
	if err != nil {
		return delivery.Notice{}, err
	}
	notice := delivery.Notice{
		ID: job.ID, Time: s.Core.Clock.Now(), Type: delivery.NoticeEnded, Lang: message.Lang, Replaces: message.Handle,
		About: delivery.About{RequestID: message.RequestID, RecipientID: message.RecipientID, Ending: string(outbox.Deleted)},
	}
	if outbox.Ending(message.Ending) != outbox.Deleted {
		err = s.describeEnded(tx, job, &message, &notice)
	}
	notice.Lead = s.Core.Locales.Pick(message.Lang).T("notice.ended." + notice.About.Ending)
	notice.Subject = notice.Lead
	return notice, store.IgnoreMissing(err)
}

// describeEnded adds what is still stored of the request and the person.
func (s *Sender) describeEnded(tx *store.Tx, job store.Job, message *store.Message, notice *delivery.Notice) error {
	r, err := tx.Request(job.RequestSeq)
	if err != nil || r.Gone(s.Core.Now()) {
		return err
	}
	heading, headingErr := tx.Heading(r.Seq)
	p, recipientErr := tx.Recipient(message.RecipientSeq)
	if err := errors.Join(headingErr, store.IgnoreMissing(recipientErr)); err != nil {
		return err
	}
	hasLeft := recipientErr != nil
	if hasLeft && r.Revision != message.Revision { // they may have been asked by mistake, and a new title is not for them
		asSent, err := tx.Revision(r.Seq, message.Revision)
		if err != nil {
			return err
		}
		heading.Title = asSent.Title
	}
	notice.Title, notice.Name, notice.Address = shownTitle(&r, heading.Title), p.Name, p.Email
	notice.About.Ending, notice.About.Mode, notice.About.Requester, notice.About.ExpiresAt = message.Ending, r.Mode, heading.Requester, r.ExpiresAt
	return nil
}

// shownTitle makes an approval's title read as on its page.
func shownTitle(r *store.Request, title string) string {
	if lifecycle.IsApproval(r) {
		return render.Revealed(title)
	}
	return title
}
