package render

import (
	"cmp"
	"time"
)

// PrivacyPage says what becomes of a person's data.
type PrivacyPage struct {
	Frame
	FormURL                                 string // "" where the person came from none
	OffersSignIn                            bool
	Retention, MaxRetention, AuditRetention time.Duration
}

func (p PrivacyPage) parts() []Fact {
	part := func(id string, args ...any) Fact {
		return Fact{p.T("privacy." + id), p.T("privacy."+id+".text", args...)}
	}
	holder := Isolate(cmp.Or(p.Organization, p.T("privacy.operator")))
	parts := []Fact{part("who", "Holder", holder), part("what")}
	if p.Channels.hasOthers() {
		carried := part("channels", "Where", p.Channels.where(p.Locale))
		if !p.Channels.mailsCodes() {
			carried.Value += " " + p.T("privacy.channels.codes")
		}
		parts = append(parts, carried)
	}
	parts = append(parts,
		part("long", "Default", inDays(p.Locale, p.Retention), "Max", inDays(p.Locale, p.MaxRetention)),
		part("audit", "Days", inDays(p.Locale, p.AuditRetention)), part("device"), part("saved"),
	)
	if p.OffersSignIn {
		parts = append(parts, part("signIn"))
	}
	return append(parts, part("rights", "Contact", Isolate(cmp.Or(p.Contact, holder))))
}
