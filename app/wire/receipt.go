package wire

import "time"

// Signed holds a receipt as a compact JWS.
type Signed struct {
	Receipt string `json:"receipt"`
}

// Receipt is what a receipt says.
type Receipt struct {
	Issuer    string `json:"iss"`
	RequestID string `json:"jti"`
	IssuedAt  int64  `json:"iat"`
	KeyID     string `json:"keyId"`
	Title     string `json:"title"`
	Reason    string `json:"reason,omitzero"`
	Details   JSON   `json:"details,omitzero"`
	Policy    Policy `json:"policy"`
	// StagePolicies are there where it has several stages. Policy is then the first one's.
	StagePolicies    []Policy `json:"stagePolicies,omitempty"`
	Verdict          Verdict  `json:"verdict"`
	ChangesRequested bool     `json:"changesRequested,omitzero"`
	Revises          string   `json:"revises,omitzero"`
	// Unverified says that the verdict rests on a link that the caller held, and on no code or sign-in.
	Unverified  bool                `json:"unverified,omitzero"`
	Attachments []ReceiptAttachment `json:"attachments,omitempty"`
	// ActionSHA256 is that of the verdict in the audit log.
	ActionSHA256 string            `json:"actionSha256,omitzero"`
	Decisions    []ReceiptDecision `json:"decisions"`
	Asked        []ReceiptSeat     `json:"asked"`
	// NotAsked are those whose turn never came.
	NotAsked []ReceiptSeat `json:"notAsked,omitempty"`
}

// ReceiptDecision is one person's. Of someone who has been erased, only what they decided is left.
type ReceiptDecision struct {
	Email            string       `json:"email,omitzero"`
	Decision         Decision     `json:"decision"`
	ChangesRequested bool         `json:"changesRequested,omitzero"`
	Stage            int          `json:"stage,omitzero"`
	StandIn          bool         `json:"standIn,omitzero"`
	OnBehalfOf       string       `json:"onBehalfOf,omitzero"`
	Verified         Verification `json:"verified"`
	ProviderAccount
	SubmittedAt time.Time `json:"submittedAt,omitzero"`
	Comment     string    `json:"comment,omitzero"`
	Data        JSON      `json:"data"`
	Changes     JSON      `json:"changes,omitzero" holds:"changes"`
	Erased      bool      `json:"erased,omitzero"`
}

// ProviderAccount is who someone is at the sign-in provider. It is there only if they were signed in through that.
type ProviderAccount struct {
	Issuer  string `json:"issuer,omitzero"`
	Subject string `json:"subject,omitzero"`
}

// ReceiptSeat is someone who had a seat, at any time.
type ReceiptSeat struct {
	RecipientID string   `json:"recipientId,omitzero"`
	Name        string   `json:"name,omitzero"`
	Email       string   `json:"email,omitzero"`
	Stage       int      `json:"stage,omitzero"`
	After       Duration `json:"after,omitzero"`
	OnBehalfOf  string   `json:"onBehalfOf,omitzero"`
	Decision    Decision `json:"decision,omitzero"`
	// Unconfirmed are the decisions that were sent through their link and not confirmed by a code.
	Unconfirmed []Decision `json:"unconfirmed,omitempty"`
	// Left is set for someone who no longer has the seat.
	Left Vacancy `json:"left,omitzero"`
	// Of a seat that was delegated or reassigned: to which address, and when.
	PassedTo string    `json:"passedTo,omitzero"`
	PassedAt time.Time `json:"passedAt,omitzero"`
	// Of a delegation: how its sender was verified, and their words.
	Verified Verification `json:"verified,omitzero"`
	Comment  string       `json:"comment,omitzero"`
	ProviderAccount
	// DeputyNamedAt is there where their absence passed it on, so that they may never have seen the request. Verified is then as of that time.
	DeputyNamedAt time.Time `json:"deputyNamedAt,omitzero"`
	// Unverified says that it came through a link that the caller held too, with no code.
	Unverified bool `json:"unverified,omitzero"`
}
