package ask

import (
	"sayso/app/lifecycle"
	"sayso/store"
)

// deputyWarnings tells the caller why a result has links for others than it asked.
func deputyWarnings(r *lifecycle.Request, recipients []store.Recipient) (warnings []string) {
	if r.Approval == nil {
		return nil
	}
	for _, p := range recipients {
		if absent := r.Approval.OnBehalfOf(r.Approval.RowOf(&p)); absent != "" {
			warnings = append(warnings, p.Email+" is asked in the place of "+absent+", who has passed the seat on. To change the people or the action, use revises.")
		}
	}
	return warnings
}
