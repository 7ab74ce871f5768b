package dashboard

import (
	"strings"
	"time"
)

// The inputs of a key's form that hold its name and its settings.
const (
	InputName         = "name"
	InputOwner        = "owner"
	InputWebhookURL   = "webhook-url"
	InputAllow        = "allow-recipients"
	InputMinApprovals = "min-approvals"
	InputMinRetention = "min-retention"
	InputVerify       = "require-verify"
	InputSSO          = "require-sso"
	InputNoOpenLinks  = "no-open-links"
)

// The other inputs of a key's pages.
const (
	InputNonce     = "nonce"
	InputRotations = "rotations"
	InputEdits     = "edits"
	InputLeaked    = "leaked"
	InputClient    = "client"
	// DrawnPrefix and a setting's input together name the hidden one that has the setting as it was when the form was drawn.
	DrawnPrefix = "drawn-"
)

// DoneCutOff is worded by the key's page.
const DoneCutOff Done = "cut-off"

var keyLabels = map[string]string{
	InputName: "Name", InputOwner: "Owner’s email", InputWebhookURL: "Webhook URL",
	InputAllow: "Who it may ask", InputMinApprovals: "Fewest approvers", InputMinRetention: "Shortest retention",
	InputVerify: "Confirm approvals by email code", InputSSO: "Require single sign-on", InputNoOpenLinks: "Forbid open links",
}

// Key is an API key. ID is empty before it is made.
type Key struct {
	ID, Name string
	// Settings are by their inputs. One that is not set is "", and a list has commas.
	Settings map[string]string
	BuiltIn  bool
	// Gate names the gate whose own key it is, or is empty.
	Gate                            string
	Edits, Rotations                int
	CreatedAt, RotatedAt, RevokedAt time.Time
}

func (k Key) policy() []string {
	var rules []string
	add := func(input, words string) {
		if k.Settings[input] != "" {
			rules = append(rules, words)
		}
	}
	add(InputAllow, "Asks only "+settingInWords(InputAllow, k.Settings[InputAllow]))
	add(InputVerify, "Approvals by email code")
	add(InputSSO, "Approvals by single sign-on")
	add(InputMinApprovals, "Approvals need "+k.Settings[InputMinApprovals])
	add(InputNoOpenLinks, "No open links")
	add(InputMinRetention, "Kept for at least "+k.Settings[InputMinRetention])
	return rules
}

func settingInWords(input, value string) string {
	switch {
	case input == InputAllow && value == "":
		return "anybody"
	case input == InputAllow:
		return strings.ReplaceAll(value, ",", ", ")
	case value != "":
		return value
	case input == InputVerify || input == InputSSO || input == InputNoOpenLinks:
		return "off"
	}
	return "not set"
}

// KeysPage lists the keys.
type KeysPage struct {
	Frame
	Keys      []Key
	Closed    Closed
	MayChange bool
}

// Closed is what a change to a key has just closed: Count requests, of which Requests are the first few.
type Closed struct {
	Count    int
	Requests []Ref
}

// KeyPage makes or changes a key. The Key's Settings are what its form holds.
type KeyPage struct {
	Frame
	Key
	MayChange bool
	Nonce     string
	// Drawn are the settings that the form's edits start from.
	Drawn map[string]string
	// Overtaken says that the form was not saved, since the key changed while it was open. Meanwhile is what still differs.
	Overtaken bool
	Meanwhile []KeyChange
	Clients   []KeyClient
	Closed    Closed
	Faults    []Fault
	Warnings  []string
}

// KeyChange is a change to one setting.
type KeyChange struct{ Input, From, To string }

// KeyClient is one sign-in with a key by OAuth.
type KeyClient struct {
	ID, Name, VouchedBy, Endpoint string
	SignedInAt, RefreshedAt       time.Time
}

// Fault is what is wrong with an input.
type Fault struct{ Input, Message string }

func (p KeyPage) fault(input string) string {
	for _, f := range p.Faults {
		if f.Input == input {
			return f.Message
		}
	}
	return ""
}

// KeyQuestion asks before a key is rotated or revoked.
type KeyQuestion struct {
	Frame
	Key
	Nonce  string
	Leaked bool
	// Overtaken says that it asks again, since the key was rotated after it first asked.
	Overtaken bool
}

// SecretsPage shows a key's new secrets, which reloading does for so many Minutes. A built-in key has no Secret.
type SecretsPage struct {
	Frame
	Name, Secret, WebhookSecret string
	MCPURL                      string
	Minutes                     int
	Warnings                    []string
}
