package wire

// DeliveryType is a webhook's EventType, or a mail's MailPurpose.
type DeliveryType string

// MailPurpose is what a notice is for, on any channel.
type MailPurpose string

// The purposes.
const (
	MailInvitation        MailPurpose = "invitation"
	MailReminder          MailPurpose = "reminder"
	MailScheduledReminder MailPurpose = "scheduled reminder"
	MailCode              MailPurpose = "code"
	MailDraftLink         MailPurpose = "saved draft"
	MailAbuseReport       MailPurpose = "report" // to an admin
	MailOwnerNotice       MailPurpose = "notice" // to the key's owner
	MailEnded             MailPurpose = "ended"  // changes a chat message whose link is of no more use
)

// Reminded says who was reminded, and why the others were not.
type Reminded struct {
	RequestID string    `json:"requestId"`
	Sent      []Mailed  `json:"sent"`
	Skipped   []Skipped `json:"skipped"`
	Unlisted  Unlisted  `json:"unlisted,omitzero" doc:"How many more there are of each than fit."`
	Next      string    `json:"next"`
}

// Unlisted counts those who did not fit in a Reminded.
type Unlisted struct {
	Sent    int `json:"sent,omitzero"`
	Skipped int `json:"skipped,omitzero"`
}

// Mailed is a recipient whose reminder is sent, or queued.
type Mailed struct {
	RecipientID string      `json:"recipientId"`
	Name        string      `json:"name,omitzero"`
	EmailStatus EmailStatus `json:"emailStatus"`
	Channels    Channels    `json:"channels,omitzero"`
}

// Skipped is a recipient who got no reminder.
type Skipped struct {
	RecipientID string `json:"recipientId"`
	Name        string `json:"name,omitzero"`
	Reason      string `json:"reason"`
}
