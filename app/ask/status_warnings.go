package ask

import (
	"sayso/app/lifecycle"
	"sayso/store"
)

// proofWarnings tells of an open approval whose proof the server has lost the means for.
func proofWarnings(site store.Site, r *lifecycle.Request) []string {
	switch {
	case r.NeedsSSO() && !site.HasProvider:
		return []string{noProvider + "nobody can confirm this approval by single sign-on. Ask the operator to set it up."}
	case r.Approval != nil && r.Approval.Proof.NeedsAddress() && !r.NeedsSSO() && !site.CanDeliver():
		return []string{noChannel + "the codes that this approval needs cannot be sent. Ask the operator to set it up."}
	}
	return nil
}
