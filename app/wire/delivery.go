package wire

import "time"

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
