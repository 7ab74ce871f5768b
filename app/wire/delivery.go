package wire

import "time"

// EventType says what happened to a request.
type EventType string

// The types of event.
const (
	EventSubmitted EventType = "response.submitted"
	EventAdvanced  EventType = "request.advanced"
	EventCompleted EventType = "request.completed"
	EventExpired   EventType = "request.expired"
	EventClosed    EventType = "request.closed"
)

// Event is a webhook's body. In a list it also has its ID.
type Event struct {
	ID        string    `json:"id,omitzero"`
	Type      EventType `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      EventData `json:"data"`
}

// EventData is a request as it stood just after an event.
type EventData struct {
	RequestID        string        `json:"requestId"`
	Mode             Mode          `json:"mode"`
	Title            string        `json:"title"`
	Status           RequestStatus `json:"status"`
	Verdict          Verdict       `json:"verdict,omitzero"`
	Unverified       bool          `json:"unverified,omitzero"`
	ChangesRequested bool          `json:"changesRequested,omitzero"`
	Stage            int           `json:"stage,omitzero" doc:"Only with stages or stand-ins."`
	Counts           Counts        `json:"counts"`
	Places           *Places       `json:"places,omitzero" doc:"Only of an open link."`
	Metadata         JSON          `json:"metadata,omitzero" holds:"object"`
	Response         *Response     `json:"response,omitzero"`
	Receipt          string        `json:"receipt,omitzero"`

	Revises   string `json:"revises,omitzero" doc:"The request that this one follows."`
	RevisedBy string `json:"revisedBy,omitzero" doc:"On request.closed: the revision that closed it."`
	Erased    bool   `json:"erased,omitzero" doc:"On request.closed: it has been deleted, so the title is empty and there is no metadata, response or receipt."`
}

// EventsInput asks for a page of a key's events.
type EventsInput struct {
	Input  `json:"-"`
	Cursor string  `json:"cursor,omitzero"`
	Limit  *int    `json:"limit,omitzero"`
	Wait   float64 `json:"wait,omitzero"`
}

// Events is a page of events, the oldest first.
type Events struct {
	Events []Event `json:"events"`
	Cursor string  `json:"cursor"`
	More   bool    `json:"more"`
}

// Webhook is the worst state among a request's webhooks.
type Webhook struct {
	State     DeliveryState `json:"state"`
	LastError string        `json:"lastError,omitzero"`
}

// Delivery is one webhook, or one notice on one channel. A webhook's ID is its event's.
type Delivery struct {
	ID          string        `json:"id"`
	RequestID   string        `json:"requestId"`
	Kind        DeliveryKind  `json:"kind"`
	Type        DeliveryType  `json:"type"`
	RecipientID string        `json:"recipientId,omitzero"`
	State       DeliveryState `json:"state"`
	// Detail is the last error, or why it was skipped.
	Detail        string    `json:"detail,omitzero"`
	CreatedAt     time.Time `json:"createdAt"`
	NextAttemptAt time.Time `json:"nextAttemptAt,omitzero"`
	Attempts      []Attempt `json:"attempts,omitempty"`
}

// DeliveryKind says how a delivery travels.
type DeliveryKind string

// The kinds of delivery.
const (
	DeliveryWebhook    DeliveryKind = "webhook"
	DeliveryMail       DeliveryKind = "mail"
	DeliverySlack      DeliveryKind = "slack"
	DeliveryMattermost DeliveryKind = "mattermost"
	DeliveryTeams      DeliveryKind = "teams"
	DeliveryNtfy       DeliveryKind = "ntfy"
	DeliveryBridge     DeliveryKind = "bridge"
)

// Attempt is one try at a delivery. Status is the receiver's.
type Attempt struct {
	At      time.Time     `json:"at"`
	Outcome DeliveryState `json:"outcome"`
	Status  int           `json:"status,omitzero"`
	Error   string        `json:"error,omitzero"`
}

// DeliveriesInput asks for a page of deliveries. Only an admin may leave out the request.
type DeliveriesInput struct {
	Input `json:"-"`
	Target
	Kind   DeliveryKind  `json:"kind,omitzero"`
	State  DeliveryState `json:"state,omitzero"`
	Cursor string        `json:"cursor,omitzero"`
	Limit  *int          `json:"limit,omitzero"`
}

// Deliveries is a page of deliveries, the newest first.
type Deliveries struct {
	Deliveries []Delivery `json:"deliveries"`
	Cursor     string     `json:"cursor,omitzero"`
	More       bool       `json:"more"`
}

// RetryInput names a delivery to send again.
type RetryInput struct {
	ID string `json:"-"`
}

// SetID names the delivery.
func (in *RetryInput) SetID(id string) { in.ID = id }

// RetryAllInput narrows the deliveries that are to be sent again.
type RetryAllInput struct {
	Input     `json:"-"`
	RequestID string       `json:"requestId,omitzero"`
	Kind      DeliveryKind `json:"kind,omitzero"`
}

// Retried counts the deliveries that had failed, for good or so far.
type Retried struct {
	Queued     int `json:"queued"`
	PassedOver int `json:"passedOver" doc:"Those that cannot be sent again, or would be of no more use."`
}
