package wire

import "time"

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
