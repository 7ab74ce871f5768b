package approval

import "sayso/app/wire"

// Terms are what an approval demands besides its stages' policies.
type Terms struct {
	Proof Proof
	// MinApprovals is the least that all stages together must gather.
	MinApprovals int
}

// KeyPolicy is what the operator demands of a key's approvals.
type KeyPolicy struct {
	Allow wire.AllowList
	// AllowEdition counts the times that Allow was narrowed.
	AllowEdition int
	RequireCode  bool
	RequireSSO   bool
	MinApprovals int
	Revoked      bool
}

// Under returns the terms, made as strict as a key's policy. An approval keeps
// those, so that loosening the key afterwards neither passes it nor gives its links away.
func (t Terms) Under(key KeyPolicy) Terms {
	t.MinApprovals = max(t.MinApprovals, key.MinApprovals)
	hidesLinks := key.RequireCode || t.Proof == LinkByMail || t.Proof.HidesEveryLink()
	switch needsSSO := key.RequireSSO || t.Proof.NeedsSSO(); {
	case needsSSO && hidesLinks:
		t.Proof = SSOAndLinkByMail
	case needsSSO:
		t.Proof = SSO
	case key.RequireCode:
		t.Proof = CodeAndLinkByMail
	}
	return t
}

// Admits reports whether someone with this address, or with none, may decide.
func (t Terms) Admits(key KeyPolicy, address string) bool {
	return key.Allow.Allows(address) && (address != "" || !t.Under(key).Proof.NeedsAddress())
}
