package wire

import "time"

// Page is what a link shows, for a custom interface.
type Page struct {
	Status       LinkStatus   `json:"status"`
	Mode         Mode         `json:"mode"`
	Title        string       `json:"title"`
	Requester    string       `json:"requester"`
	Organization string       `json:"organization,omitzero"`
	Description  string       `json:"description,omitzero"`
	Name         string       `json:"name,omitzero"`
	Locale       string       `json:"locale,omitzero"`
	TimeZone     string       `json:"timeZone,omitzero"`
	Theme        Theme        `json:"theme,omitzero"`
	ExpiresAt    time.Time    `json:"expiresAt"`
	Revision     int          `json:"revision"`
	Schema       JSON         `json:"schema,omitzero"`
	Sections     JSON         `json:"sections,omitzero" holds:"sections"`
	Prefill      JSON         `json:"prefill,omitzero"`
	Attachments  []Attachment `json:"attachments,omitempty"`
	Approval     *Approval    `json:"approval,omitzero"`
	// On an approval: the name of the key that asks, how many must approve, and how it stands.
	Key             string        `json:"key,omitzero"`
	ApprovalsNeeded int           `json:"approvalsNeeded,omitzero"`
	Verdict         Verdict       `json:"verdict,omitzero"`
	Confirmation    *Confirmation `json:"confirmation,omitzero"`
	// With stages or stand-ins: the stage that it has reached, how each one stands, and what others have decided.
	Stage     int               `json:"stage,omitzero"`
	Stages    []StageProgress   `json:"stages,omitempty"`
	Decisions []EarlierDecision `json:"decisions,omitempty"`
	// Of the link's own seat.
	StandIn     bool             `json:"standIn,omitzero"`
	Delegation  *EarlierDecision `json:"delegation,omitzero" doc:"Who passed the seat to this link's holder."`
	CanDelegate bool             `json:"canDelegate,omitzero"`
	// Unconfirmed is the decision that was last sent, once no code confirms it any longer.
	Unconfirmed *Sent `json:"unconfirmed,omitzero"`
	Challenge   JSON  `json:"challenge,omitzero"`
	// Of a revision. In a correction, Prefill is the person's earlier answer.
	Correction      bool              `json:"correction,omitzero" doc:"prefill is the holder's earlier answer."`
	Editable        []string          `json:"editable,omitempty" doc:"Pointers to what a correction may change. All else is locked, and may be left out."`
	Earlier         *EarlierVersion   `json:"earlier,omitzero" doc:"The version that a revised approval is to be compared with."`
	EarlierComments []EarlierDecision `json:"earlierComments,omitempty"`
	// DeleteAt is when the answer will be deleted at the latest, unless the request is extended or revised.
	DeleteAt   time.Time `json:"deleteAt"`
	CanDecline bool      `json:"canDecline"`
	Response   *Sent     `json:"response,omitzero"`
}

// StageProgress is how far one stage of an approval has come.
type StageProgress struct {
	People          int `json:"people"`
	ApprovalsNeeded int `json:"approvalsNeeded"`
	Approvals       int `json:"approvals"`
}

// EarlierDecision is what one approver did, as the others are told. Of someone who has been erased, it has no name, address or comment.
type EarlierDecision struct {
	Stage            int       `json:"stage"`
	Name             string    `json:"name,omitzero"`
	Email            string    `json:"email,omitzero"`
	StandIn          bool      `json:"standIn,omitzero"`
	OnBehalfOf       string    `json:"onBehalfOf,omitzero"`
	Decision         Decision  `json:"decision"`
	ChangesRequested bool      `json:"changesRequested,omitzero"`
	Comment          string    `json:"comment,omitzero"`
	SubmittedAt      time.Time `json:"submittedAt"`
	// Unverified says that it came through a link that the caller held too, with no code.
	Unverified bool `json:"unverified,omitzero"`
}

// LinkStatus says whether a link's holder has responded.
type LinkStatus string

// The statuses of a link. One that has ended gives an error instead.
const (
	LinkOpen     LinkStatus = "open"
	LinkAnswered LinkStatus = "answered"
)

// Theme is how a request's pages are coloured.
type Theme struct {
	Accent string `json:"accent,omitzero"`
}

// AnswerInput is an answer that a custom interface posts to a link.
type AnswerInput struct {
	Data     JSON     `json:"data,omitzero" blank:"value"`
	Decision Decision `json:"decision,omitzero"`
	Comment  string   `json:"comment,omitzero"`
	Revision *int     `json:"revision,omitzero"`
	// On an approval: ChangesRequested goes with a refusal, and DelegateTo takes the place of a decision.
	ChangesRequested bool   `json:"changesRequested,omitzero"`
	DelegateTo       string `json:"delegateTo,omitzero"`
	// Solution is that of the challenge. NotSecret says that what looked like a secret is none.
	Solution  JSON `json:"solution,omitzero"`
	NotSecret bool `json:"notSecret,omitzero"`
	// The second step, where a decision needs a code.
	ConfirmationID string `json:"confirmationId,omitzero"`
	Code           string `json:"code,omitzero"`
}

// Confirmation is a decision that waits for its code. EmailStatus says what became of the mail with that.
type Confirmation struct {
	ConfirmationID   string      `json:"confirmationId"`
	Decision         Decision    `json:"decision"`
	ChangesRequested bool        `json:"changesRequested,omitzero"`
	DelegateTo       string      `json:"delegateTo,omitzero"`
	Comment          string      `json:"comment,omitzero"`
	Data             JSON        `json:"data,omitzero"`
	ExpiresAt        time.Time   `json:"expiresAt"`
	EmailStatus      EmailStatus `json:"emailStatus"`
}

// Sent is a response as its own sender sees it.
type Sent struct {
	ResponseID       string    `json:"responseId,omitzero"`
	SubmittedAt      time.Time `json:"submittedAt"`
	Decision         Decision  `json:"decision"`
	ChangesRequested bool      `json:"changesRequested,omitzero"`
	DelegateTo       string    `json:"delegateTo,omitzero"`
	Comment          string    `json:"comment,omitzero"`
	Data             JSON      `json:"data,omitzero"`
	// EmailStatus says what became of a delegate's invitation.
	EmailStatus EmailStatus `json:"emailStatus,omitzero"`
	// Preview is true where the answer was valid, and not recorded.
	Preview bool `json:"preview,omitzero"`
}

// EarlierVersion is what a revised approval said when a link's holder last decided on it, or was first asked.
type EarlierVersion struct {
	CreatedAt   time.Time           `json:"createdAt"`
	Decided     bool                `json:"decided" doc:"The link's holder decided on it."`
	Title       string              `json:"title"`
	Requester   string              `json:"requester"`
	Description string              `json:"description,omitzero"`
	Reason      string              `json:"reason,omitzero"`
	Details     JSON                `json:"details,omitzero"`
	Prefill     JSON                `json:"prefill,omitzero"`
	Attachments []ReceiptAttachment `json:"attachments,omitempty"`
}
