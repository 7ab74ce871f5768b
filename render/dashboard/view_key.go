package dashboard

import (
	"strings"
	"time"
)

// The inputs of a key's form.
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

// Key is an API key, with its settings as a form holds them. ID is empty before it is made.
type Key struct {
	ID, Name, Owner, WebhookURL string
	Allow, MinApprovals         string
	MinRetention                string
	Verify, SSO, NoOpenLinks    bool
	BuiltIn                     bool
	// Gate names the gate whose own key it is, or is empty.
	Gate                 string
	CreatedAt, RevokedAt time.Time
	Warnings             []string
}

func (k Key) policy() []string {
	var rules []string
	if k.Allow != "" {
		rules = append(rules, "Asks only "+strings.ReplaceAll(k.Allow, "\n", ", "))
	}
	if k.Verify {
		rules = append(rules, "Approvals by email code")
	}
	if k.SSO {
		rules = append(rules, "Approvals by single sign-on")
	}
	if k.MinApprovals != "" {
		rules = append(rules, "Approvals need "+k.MinApprovals)
	}
	if k.NoOpenLinks {
		rules = append(rules, "No open links")
	}
	if k.MinRetention != "" {
		rules = append(rules, "Kept for at least "+k.MinRetention)
	}
	return rules
}

// KeysPage lists the keys.
type KeysPage struct {
	Frame
	Keys   []Key
	Closed Closed
}

// Closed is what a change to a key has just closed: Count requests, of which Requests are the first few.
type Closed struct {
	Count    int
	Requests []Ref
}

// KeyPage makes or changes a key.
type KeyPage struct {
	Frame
	Key
	Closed Closed
	Faults []Fault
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

// SecretsPage shows a key's new secrets, once. A built-in key has no Secret.
type SecretsPage struct {
	Frame
	Name, Secret, WebhookSecret string
	MCPURL                      string
	Warnings                    []string
}
