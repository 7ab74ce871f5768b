package keys

import (
	"cmp"
	"strings"
	"time"

	"sayso/app/review"
	"sayso/app/wire"
	"sayso/store"
)

// configure gives a key the settings in an input. Its faults point to the flags.
func (s *Service) configure(v *review.Review, key *store.Key, in wire.KeyInput) error {
	if in.Owner != nil {
		_, key.Owner = v.Address("--owner", *in.Owner)
	}
	if in.WebhookURL != nil {
		key.WebhookURL = v.WebhookURL("--webhook-url", *in.WebhookURL)
	}
	if in.AllowRecipients != nil {
		key.AllowRecipients = allowList(v, *in.AllowRecipients)
	}
	if in.MinRetention != nil {
		key.MinRetention = s.minRetention(v, *in.MinRetention)
	}
	key.RequireVerify = *cmp.Or(in.RequireVerify, &key.RequireVerify)
	key.RequireSSO = *cmp.Or(in.RequireSSO, &key.RequireSSO)
	key.NoOpenLinks = *cmp.Or(in.NoOpenLinks, &key.NoOpenLinks)
	key.MinApprovals = *cmp.Or(in.MinApprovals, &key.MinApprovals)
	if key.MinApprovals < 0 || key.MinApprovals > wire.MaxApprovers {
		v.Faults.Add("--min-approvals", "Use a number from 0 to %d.", wire.MaxApprovers)
	}
	return v.Faults.Err()
}

func (s *Service) minRetention(v *review.Review, text string) time.Duration {
	text = strings.TrimSpace(text)
	if text == "" || text == "0" {
		return 0
	}
	least, err := wire.ParseDuration(text)
	most := s.core.Config.Retention.Max
	if err != nil || time.Duration(least) > most {
		v.Faults.Add("--min-retention", "Use a duration such as 90d, of at most %s (retention.max).", wire.Duration(most))
	}
	return time.Duration(least)
}

// allowList returns a key's allowed recipients as they are stored.
func allowList(v *review.Review, entries []string) string {
	const anyone = "anyone"
	var list []string
	for _, entry := range entries {
		entry = strings.TrimSpace(entry)
		if entry == "" {
			continue
		}
		if name, isGroup := wire.NamedGroup(entry); isGroup {
			list = append(list, wire.GroupPrefix+name)
			continue
		}
		isDomain := !strings.Contains(entry[1:], "@")
		if isDomain {
			entry = anyone + "@" + strings.TrimPrefix(entry, "@")
		}
		_, address, ok := wire.ParseAddress(entry)
		if !ok || strings.Contains(address, "*") {
			v.Faults.Add("--allow-recipients", "Use addresses, whole domains and groups, such as kim@example.com,@acme.com,group:finance.")
		}
		if isDomain {
			address = strings.TrimPrefix(address, anyone)
		}
		list = append(list, address)
	}
	return strings.Join(list, ",")
}

// Warnings says which of a key's settings cannot work. Those are no faults, since the server may have other settings than this process.
func (s *Service) Warnings(key wire.Key) (warnings []string) {
	private, plain := review.WebhookBarred(s.core.Config.Webhooks.AllowCIDRs, key.WebhookURL)
	if private || plain {
		warnings = append(warnings, "Webhooks go only to public addresses over https. For this URL, put its address in the server's webhooks.allow_cidrs.")
	}
	if key.RequireSSO && !s.core.Config.OIDC.Enabled() {
		warnings = append(warnings, "No provider for single sign-on is set, so nobody can decide this key's approvals. Set oidc.issuer and oidc.client_id for the server.")
	}
	return warnings
}
