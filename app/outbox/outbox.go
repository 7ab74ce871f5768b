// Package outbox queues mails and webhooks as jobs, in the transaction of the change that causes them.
package outbox

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

// What a mail is for, as its job stores it. A webhook's purpose is the type of its event.
const (
	Invitation        = string(wire.MailInvitation)
	Reminder          = string(wire.MailReminder)
	ScheduledReminder = string(wire.MailScheduledReminder)
	Code              = string(wire.MailCode)
	DraftLink         = string(wire.MailDraftLink) // to a recipient, but its subject is the draft
	AbuseReport       = string(wire.MailAbuseReport)
	OwnerNotice       = string(wire.MailOwnerNotice)
)

// RecipientPurposes returns those whose job's subject is a recipient.
func RecipientPurposes() []string { return []string{Invitation, Reminder, ScheduledReminder, Code} }

// IsToRecipient reports whether a job's subject is a recipient.
func IsToRecipient(job store.Job) bool { return slices.Contains(RecipientPurposes(), job.Purpose) }

// Mail returns the job of a mail that is due at once.
func Mail(requestSeq int64, purpose string, subjectSeq int64, now time.Time) *store.Job {
	lane := store.Lane{Kind: store.JobMail, Destination: "smtp"}
	if purpose == Code || purpose == DraftLink { // someone is waiting for it, so not behind hundreds of invitations
		lane.Destination = "smtp codes"
	}
	return &store.Job{
		ID: keyring.NewOrderedID("msg", now), Lane: lane, Purpose: purpose,
		RequestSeq: requestSeq, SubjectSeq: subjectSeq, CreatedAt: now, DueAt: store.AtOnce(),
		Chain: subjectSeq, Follows: true, // two mails to one person must not both pass the rules at once
	}
}

// QueueWebhook queues an event for an address, unless that is empty. A last event does not overtake the responses before it.
func QueueWebhook(tx *store.Tx, address string, event *store.Event, last bool) error {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return err
	}
	// Keys may share a host, and one key's dead path there must not hold up the others.
	lane := store.Lane{Kind: store.JobWebhook, Destination: strconv.FormatInt(event.KeySeq, 10) + " " + u.Host}
	return tx.InsertJob(&store.Job{
		ID: event.ID, Lane: lane, Purpose: event.Type, RequestSeq: event.RequestSeq, SubjectSeq: event.Seq,
		CreatedAt: event.At, DueAt: store.AtOnce(), Chain: event.RequestSeq, Follows: last,
	})
}

// WebhookHost returns the host that a webhook's job was queued for.
func WebhookHost(job store.Job) string {
	_, host, _ := strings.Cut(job.Destination, " ")
	return host
}
