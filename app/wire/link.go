package wire

import "time"

// Page is what a link shows, for a custom interface.
type Page struct {
	// Status is open or answered.
	Status       string    `json:"status"`
	Mode         string    `json:"mode"`
	Title        string    `json:"title"`
	Requester    string    `json:"requester"`
	Organization string    `json:"organization,omitzero"`
	Description  string    `json:"description,omitzero"`
	Name         string    `json:"name,omitzero"`
	Locale       string    `json:"locale,omitzero"`
	TimeZone     string    `json:"timeZone,omitzero"`
	Theme        Theme     `json:"theme,omitzero"`
	ExpiresAt    time.Time `json:"expiresAt"`
	Revision     int       `json:"revision"`
	Schema       JSON      `json:"schema,omitzero"`
	Sections     JSON      `json:"sections,omitzero"`
	Prefill      JSON      `json:"prefill,omitzero"`
	CanDecline   bool      `json:"canDecline"`
	Response     *Sent     `json:"response,omitzero"`
}

// Theme is how a request's pages are coloured.
type Theme struct {
	Accent string `json:"accent,omitzero"`
}

// AnswerInput is an answer that a custom interface posts to a link.
type AnswerInput struct {
	Data     JSON   `json:"data,omitzero"`
	Decision string `json:"decision,omitzero"`
	Comment  string `json:"comment,omitzero"`
	Revision *int   `json:"revision,omitzero"`
}

// Sent is a response as its own sender sees it.
type Sent struct {
	ResponseID  string    `json:"responseId,omitzero"`
	SubmittedAt time.Time `json:"submittedAt"`
	Decision    string    `json:"decision"`
	Comment     string    `json:"comment,omitzero"`
	Data        JSON      `json:"data,omitzero"`
	// Preview is true where the answer was valid, and not recorded.
	Preview bool `json:"preview,omitzero"`
}
