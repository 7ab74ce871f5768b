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
	RotatedAt       time.Time `json:"rotatedAt,omitzero"`
	RevokedAt       time.Time `json:"revokedAt,omitzero"`
	// Rotations changes whenever it gets new secrets, and Edits whenever it gets other settings.
	Rotations int `json:"-"`
	Edits     int `json:"-"`
	// Closed are the open requests that a change of its policy has just ended.
	Closed []Closure `json:"closed,omitempty"`
}

// KeyClient is one sign-in with a key by OAuth. Two people who use the same program share a ClientID, but never an ID.
type KeyClient struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	ClientID string `json:"clientId"`
	// VouchedBy is the host whose metadata document gave the Name. Without one, that is the client's own claim.
	VouchedBy   string    `json:"vouchedBy,omitzero"`
	RedirectURI string    `json:"redirectUri"`
	Endpoint    string    `json:"endpoint"`
	SignedInAt  time.Time `json:"signedInAt,omitzero"`
	RefreshedAt time.Time `json:"refreshedAt,omitzero"`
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
