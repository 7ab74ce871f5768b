package outbox

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

// What a notice is for, as its job stores it. A webhook's purpose is the type of its event.
const (
	Invitation        = string(wire.MailInvitation)
	Reminder          = string(wire.MailReminder)
	ScheduledReminder = string(wire.MailScheduledReminder)
	Code              = string(wire.MailCode)
	DraftLink         = string(wire.MailDraftLink) // to a recipient, but its subject is the draft
	AbuseReport       = string(wire.MailAbuseReport)
	OwnerNotice       = string(wire.MailOwnerNotice)
	Ended             = string(wire.MailEnded) // its subject is the message that it takes the place of
)

// RecipientPurposes returns the purposes whose job's subject is a recipient.
func RecipientPurposes() []string { return []string{Invitation, Reminder, ScheduledReminder, Code} }

// IsToRecipient reports whether a job's subject is a recipient.
func IsToRecipient(job store.Job) bool { return slices.Contains(RecipientPurposes(), job.Purpose) }

// Notice returns the job of a notice that is due at once on one channel.
func Notice(r *store.Request, channel, purpose string, subjectSeq int64, now time.Time) *store.Job {
	return &store.Job{
		ID: keyring.NewOrderedID("msg", now), Lane: Lane(r, channel, purpose), Purpose: purpose,
		RequestSeq: r.Seq, SubjectSeq: subjectSeq, CreatedAt: now, DueAt: store.AtOnce(),
		Chain: subjectSeq, Follows: true, // two notices to one person must not both pass the rules at once
	}
}

// MailOrElse returns the channels of a notice that is no invitation or reminder: mail where there is mail, and otherwise all.
// Where there are none, it waits for a mail server.
func MailOrElse(site store.Site) []string {
	if site.CanMail || !site.CanDeliver() {
		return []string{store.JobMail}
	}
	return site.Channels()
}

// ChannelsFor returns the channels on which a notice for a purpose goes.
func ChannelsFor(site store.Site, purpose string) []string {
	if purpose == Invitation || purpose == Reminder || purpose == ScheduledReminder {
		return site.Channels()
	}
	return MailOrElse(site)
}

// Queue queues a notice on each of some channels.
func Queue(tx *store.Tx, r *store.Request, channels []string, purpose string, subjectSeq int64, now time.Time) error {
	for _, channel := range channels {
		if err := tx.InsertJob(Notice(r, channel, purpose, subjectSeq, now)); err != nil {
			return err
		}
	}
	return nil
}

// BulkFrom is how many people make a request one that the same key's other requests should not wait behind.
const BulkFrom = 100

// Lane keeps each key's notices apart from other keys', and those that someone waits for apart from the rest.
func Lane(r *store.Request, channel, purpose string) store.Lane {
	rank := "ordinary"
	switch {
	case purpose == Code || purpose == DraftLink:
		rank = "urgent codes"
	case purpose == AbuseReport || purpose == OwnerNotice:
	case wire.Mode(r.Mode) == wire.ModeApproval && purpose != Ended:
		rank = "urgent approvals"
	case r.Asked >= BulkFrom:
		rank = "bulk"
	}
	return store.Lane{Kind: channel, Destination: fmt.Sprint(rank, " ", r.KeySeq)}
}

// IsUrgent reports whether a lane's notices go first.
func IsUrgent(lane store.Lane) bool { return strings.HasPrefix(lane.Destination, "urgent ") }
