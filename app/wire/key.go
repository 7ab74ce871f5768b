package wire

import (
	"strings"
	"time"
)

// KeyInput sets what it gives of a key. An empty value takes a setting away.
type KeyInput struct {
	Owner, WebhookURL         *string
	AllowRecipients           *[]string
	RequireVerify, RequireSSO *bool
	NoOpenLinks               *bool
	MinApprovals              *int
	MinRetention              *string // a duration
}

// Key is an API key. Its secrets are there only when they are new.
type Key struct {
	ID              string    `json:"id"`
	Name            string    `json:"name"`
	BuiltIn         bool      `json:"builtIn,omitzero"`
	Key             string    `json:"key,omitzero"`
	WebhookSecret   string    `json:"webhookSecret,omitzero"`
	Owner           string    `json:"owner,omitzero"`
	WebhookURL      string    `json:"webhookUrl,omitzero"`
	AllowRecipients []string  `json:"allowRecipients,omitempty"`
	RequireVerify   bool      `json:"requireVerify,omitzero"`
	RequireSSO      bool      `json:"requireSso,omitzero"`
	MinApprovals    int       `json:"minApprovals,omitzero"`
	NoOpenLinks     bool      `json:"noOpenLinks,omitzero"`
	MinRetention    Duration  `json:"minRetention,omitzero"`
	CreatedAt       time.Time `json:"createdAt"`
	RevokedAt       time.Time `json:"revokedAt,omitzero"`
	// Closed are the open requests that a change of its policy has just ended.
	Closed []Closure `json:"closed,omitempty"`
}

// Closure is a request that was ended because it could not go on.
type Closure struct {
	RequestID string `json:"requestId"`
	Cause     string `json:"cause"`
}

// GateKeyPrefix and a gate's name together are that of its own key.
const GateKeyPrefix = "gate:"

// Gate returns the name of the gate whose own key this is, or "".
func (k Key) Gate() string {
	name, found := strings.CutPrefix(k.Name, GateKeyPrefix)
	if !found || !k.BuiltIn {
		return ""
	}
	return name
}
