package ask

import (
	"strings"

	"sayso/app/keyring"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

const (
	defaultSubmissions = 1000
	maxSubmissions     = 1_000_000
)

// audience returns the recipients, or else the places on an open link.
func (v *requestReview) audience(a *wire.Audience, f *form.Form, prefill *jsontree.Value) (recipients []store.Recipient, places int) {
	if a == nil {
		a = &wire.Audience{}
	}
	switch a.Kind {
	case wire.AudienceOpen:
		if len(a.Recipients) > 0 {
			v.Faults.Add("/audience/recipients", `An open link has no recipients. Leave them out, or use "kind":"named".`)
		}
		places = defaultSubmissions
		if a.MaxSubmissions != nil {
			places = *a.MaxSubmissions
		}
		if places < 1 || places > maxSubmissions {
			v.Faults.Add("/audience/maxSubmissions", "Use a number from 1 to the limit of %d.", maxSubmissions)
		}
		return nil, places
	case wire.AudienceNamed, wire.AudienceChat, "":
		if a.MaxSubmissions != nil && *a.MaxSubmissions != 0 {
			v.Faults.Add("/audience/maxSubmissions", `This is for an open link. Add "kind":"open", or leave it out.`)
		}
		if a.Recipients == nil {
			return v.recipients("/audience/recipients", []wire.Recipient{{}}, nil, f, prefill), 0
		}
		if len(a.Recipients) == 0 {
			v.Faults.Add("/audience/recipients", "List at least one person, or leave the audience out for a single link.")
		}
		recipients = v.recipients("/audience/recipients", a.Recipients, nil, f, prefill)
		if a.Kind == wire.AudienceChat && len(recipients) > 1 {
			v.Faults.Add("/audience/recipients", `The chat has one person. List only them, or use "kind":"named".`)
		}
		return recipients, 0
	default:
		v.Faults.Add("/audience/kind", `Use "named", "open" or "chat".`)
	}
	return nil, 0
}

// recipients checks people who are to join others.
func (v *requestReview) recipients(pointer string, entries []wire.Recipient, others []store.Recipient, f *form.Form, prefill *jsontree.Value) []store.Recipient {
	given := v.expandGroups(pointer, entries, others)
	if !v.hasRoomFor(pointer, len(given)+len(others)) {
		return nil
	}
	v.countsFromOne(given)
	taken := addressesOf(others)
	var recipients []store.Recipient
	for _, in := range given {
		at, id := in.pointer, keyring.NewID("rcp")
		v.turns[id], v.pointers[id] = v.turnOf(in), at
		name, email := v.uniqueAddress(at+"/email", in.Email, taken)
		if strings.TrimSpace(in.Name) != "" {
			name = in.Name
		}
		own := v.json(at+"/prefill", in.Prefill)
		v.prefill(at+"/prefill", f, prefill, own)
		recipients = append(recipients, store.Recipient{
			ID: id, Name: v.name(at+"/name", name), Email: email,
			Locale: v.locale(at+"/locale", in.Locale), TimeZone: v.timeZone(at+"/timeZone", in.TimeZone), Prefill: string(own.JSON()),
		})
	}
	return recipients
}

func (v *requestReview) hasRoomFor(pointer string, people int) bool {
	switch {
	case v.isApproval && people > wire.MaxApprovers:
		v.Faults.Add(pointer, "That makes %d recipients, and the limit for an approval is %d. Ask fewer, or use a form, which takes %d.", people, wire.MaxApprovers, wire.MaxRecipients)
	case people > wire.MaxRecipients:
		v.Faults.Add(pointer, "That makes %d recipients, and the limit is %d. Split them over several requests, or use an open link.", people, wire.MaxRecipients)
	default:
		return true
	}
	return false
}

func addressesOf(recipients []store.Recipient) map[string]bool {
	taken := map[string]bool{}
	for _, r := range recipients {
		taken[r.Email] = true
	}
	return taken
}

// uniqueAddress checks an optional address, and adds it to those taken.
func (v *requestReview) uniqueAddress(pointer, text string, taken map[string]bool) (name, address string) {
	name, address = v.Address(pointer, text)
	if address != "" && taken[address] {
		v.Faults.Add(pointer, "Another recipient has this address. List each person once.")
	}
	taken[address] = true
	return name, address
}

func (v *requestReview) name(pointer, text string) string {
	return v.harmlessValue(pointer, v.Line(pointer, text, review.MaxName))
}

func (v *requestReview) timeZone(pointer, name string) string {
	name = strings.TrimSpace(name)
	if _, ok := v.core.Locales.Zone(name); !ok && name != "" {
		v.Faults.Add(pointer, `Use an IANA time zone, such as "Europe/Paris".`)
	}
	return name
}
