package wire

import (
	"strconv"
	"strings"
)

// The settings of a key, named like the flags that set them.
const (
	KeyOwner           = "owner"
	KeyWebhookURL      = "webhook-url"
	KeyAllowRecipients = "allow-recipients"
	KeyMinApprovals    = "min-approvals"
	KeyMinRetention    = "min-retention"
	KeyRequireVerify   = "require-verify"
	KeyRequireSSO      = "require-sso"
	KeyNoOpenLinks     = "no-open-links"
)

// KeySettingNames returns them all.
func KeySettingNames() []string {
	return []string{KeyOwner, KeyWebhookURL, KeyAllowRecipients, KeyMinApprovals, KeyMinRetention, KeyRequireVerify, KeyRequireSSO, KeyNoOpenLinks}
}

// KeySettings are a key's, as text by their names. One that is not set is "", a switch is "on", and a list has commas.
type KeySettings map[string]string

// Settings returns all that an update can change.
func (k Key) Settings() KeySettings {
	settings := KeySettings{KeyOwner: k.Owner, KeyWebhookURL: k.WebhookURL, KeyAllowRecipients: strings.Join(k.AllowRecipients, ",")}
	set := func(name string, isSet bool, text string) {
		if isSet {
			settings[name] = text
		}
	}
	set(KeyMinApprovals, k.MinApprovals > 0, strconv.Itoa(k.MinApprovals))
	set(KeyMinRetention, k.MinRetention > 0, k.MinRetention.String())
	set(KeyRequireVerify, k.RequireVerify, "on")
	set(KeyRequireSSO, k.RequireSSO, "on")
	set(KeyNoOpenLinks, k.NoOpenLinks, "on")
	return settings
}

// ChangesTo returns where other settings differ from these.
func (s KeySettings) ChangesTo(other KeySettings) (changes AuditChanges) {
	for _, name := range KeySettingNames() {
		if s[name] != other[name] {
			changes = append(changes, AuditChange{Setting: name, From: s[name], To: other[name]})
		}
	}
	return changes
}
