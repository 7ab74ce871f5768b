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
