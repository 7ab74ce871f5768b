package wire

import "time"

// Person is all that is held about an address.
type Person struct {
	Email    string   `json:"email"`
	Requests []Record `json:"requests"`
	// OptedOutOf names the keys whose mail they have stopped.
	OptedOutOf []string `json:"optedOutOf,omitempty"`
	// Audit is the entries of the audit log that have the address.
	Audit []AuditEntry `json:"audit,omitempty"`
	// Reports are the reports of abuse that they sent.
	Reports []Report `json:"reports,omitempty"`
	SignIns []SignIn `json:"signIns,omitempty"`
	// Absences are their own, and those in which they are the deputy.
	Absences []Absence `json:"absences,omitempty"`
	// Mentions may be other people's, so nothing of their content is here.
	Mentions []Mention `json:"mentions,omitempty"`
}

// Mention is a response or a saved draft of an open link that has a person's address, and is not taken as theirs.
type Mention struct {
	RequestID string `json:"requestId"`
	// ID is that of the response or the draft.
	ID  string `json:"id"`
	Why Doubt  `json:"why"`
}

// Doubt is why an address in an answer does not show whose that is.
type Doubt string

// The doubts.
const (
	// DoubtInText is for an address within a longer text.
	DoubtInText Doubt = "inText"
	// DoubtOffered is for an address that the form itself held, as a choice or a starting value.
	DoubtOffered Doubt = "offered"
	// DoubtSeveral is for an answer that has another person's address too, or whose form asks for more than one.
	DoubtSeveral Doubt = "severalAddresses"
)

// Record is what one request holds about a person.
type Record struct {
	RequestID string    `json:"requestId"`
	Title     string    `json:"title"`
	Requester string    `json:"requester"`
	Key       string    `json:"key"`
	CreatedAt time.Time `json:"createdAt"`
	DeleteAt  time.Time `json:"deleteAt"`
	Revises   string    `json:"revises,omitzero"`
	RevisedBy string    `json:"revisedBy,omitzero"`
	// Recipient is left out for a response or a draft of an open link.
	Recipient   *Recipient  `json:"recipient,omitzero"`
	EmailStatus EmailStatus `json:"emailStatus,omitzero"`
	Channels    Channels    `json:"channels,omitzero"`
	RemindedAt  time.Time   `json:"remindedAt,omitzero"`
	Response    *Response   `json:"response,omitzero"`
	// SignedInAs is who they were at the provider, when they decided or delegated.
	SignedInAs ProviderAccount `json:"signedInAs,omitzero"`
	// AnsweredInZone is the time zone of the response's page.
	AnsweredInZone string `json:"answeredInZone,omitzero"`
	// Unconfirmed is a decision that no code has confirmed, and Typed all that its page held.
	Unconfirmed *Sent               `json:"unconfirmed,omitzero"`
	Typed       map[string][]string `json:"typed,omitempty"`
	// Left is removed, replaced, delegated or reassigned, where they had a seat in an approval and no longer have.
	Left string `json:"left,omitzero"`
	// DelegationComment is what they said on passing their seat on.
	DelegationComment string `json:"delegationComment,omitzero"`
	// A revision's copies of what they gave in the requests before it. The answer's files are in Unsent until it is sent again.
	EarlierAnswer   JSON              `json:"earlierAnswer,omitzero"`
	EarlierPrefill  JSON              `json:"earlierPrefill,omitzero"`
	EarlierComments []EarlierDecision `json:"earlierComments,omitempty"`
	// Unsent are uploads that are not part of a response.
	Unsent []File `json:"unsent,omitempty"`
	// Drafts are the pages that they saved to finish later, the newest first.
	Drafts []SavedDraft `json:"drafts,omitempty"`
}

// SavedDraft is one version of a saved draft. Typed is all that its page held, by the names of the inputs.
type SavedDraft struct {
	SavedAt time.Time           `json:"savedAt"`
	Typed   map[string][]string `json:"typed"`
}

// SignIn is one of a person's, in their export. To is the inbox or the dashboard.
type SignIn struct {
	To string `json:"to"`
	// Unused says that it is a one-time link.
	Unused bool      `json:"unused,omitzero"`
	Since  time.Time `json:"since"`
	Until  time.Time `json:"until"`
	ProviderAccount
	Groups []string `json:"groups,omitempty"`
}

// Absence is a time in which the approvals of Email go to Deputy.
type Absence struct {
	Email    string    `json:"email"`
	Deputy   string    `json:"deputy"`
	From     time.Time `json:"from"`
	Until    time.Time `json:"until"`
	TimeZone string    `json:"timeZone,omitzero"`
	ProviderAccount
}
