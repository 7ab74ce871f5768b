package wire

import "time"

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
