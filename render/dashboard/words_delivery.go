package dashboard

import (
	"cmp"
	"slices"
)

func kindName(kind string) string {
	if kind == "ntfy" {
		return kind
	}
	return capital(kind)
}

func (d Delivery) title() string {
	what := map[string]string{"notice": "Notice to the key’s owner", "report": "Report to an admin", "ended": "Update of a message"}[d.Type]
	switch d.Kind {
	case "webhook":
		return "Webhook " + d.Type
	case "mail":
		return cmp.Or(what, capital(d.Type)+" mail")
	case "bridge":
		return cmp.Or(what, capital(d.Type)) + " through the bridge"
	}
	return cmp.Or(what, capital(d.Type)) + " on " + kindName(d.Kind)
}

// kindOptions has the chosen kind too, or the filter would show another than it applies.
func (p DeliveriesPage) kindOptions() []Option {
	list := options()
	for _, kind := range p.Kinds {
		list = append(list, Option{kind, kindName(kind)})
	}
	if p.Kind != "" && !slices.Contains(p.Kinds, p.Kind) {
		list = append(list, Option{p.Kind, kindName(p.Kind)})
	}
	return list
}

// offersRetryAll is false beside a list that shows none of what it would retry.
func (p DeliveriesPage) offersRetryAll() bool {
	return p.Troubled && p.State != "delivered" && p.State != "skipped"
}

func (r Retried) words() string {
	words := several(r.Queued, "delivery is", "deliveries are") + " queued again."
	if r.Queued == 0 {
		words = "Nothing more was queued."
	}
	if r.PassedOver > 0 {
		words += " " + several(r.PassedOver, "was", "were") + " passed over, being of no more use or past retrying."
	}
	return words
}
