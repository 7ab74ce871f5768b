package lifecycle

import (
	"slices"
	"time"

	"sayso/app/approval"
	"sayso/app/core"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// Schema returns a request's schema. Without one of its own, a form has a free-text field and an approval none.
func Schema(content store.Content, isApproval bool) string {
	switch {
	case content.Schema != "":
		return content.Schema
	case isApproval:
		return `{"type":"object","properties":{}}`
	}
	return `{"type":"object","properties":{"answer":{"type":"string","x-sayso":{"widget":"textarea"}}},"required":["answer"]}`
}

// Prefill returns the starting values of someone with a prefill of their own, which may be empty.
func Prefill(content store.Content, own string) *jsontree.Value {
	return form.Overlay(jsontree.Stored(content.Prefill), jsontree.Stored(own))
}

// Misfit returns the pointer to a prefilled value that a form cannot show or, where values are locked, would refuse.
func Misfit(c *core.Core, f *form.Form, content store.Content, people []store.Recipient, locked bool) (pointer string, found bool) {
	env := PlainEnv(c)
	env.LockPrefill = locked
	prefills := []string{""}
	for _, p := range people {
		prefills = append(prefills, p.Prefill)
	}
	for _, own := range slices.Compact(prefills) {
		env.Prefill = Prefill(content, own)
		if env.Prefill == nil {
			continue
		}
		if faults, _ := f.CheckPrefill(env); len(faults) > 0 {
			return faults[0].Pointer, true
		}
	}
	return "", false
}

// Sections returns how a request's form is divided.
func Sections(content store.Content) []form.SectionSpec {
	var specs []form.SectionSpec
	for _, section := range wire.StoredList[wire.Section](content.Sections) {
		specs = append(specs, form.SectionSpec(section))
	}
	return specs
}

// Action returns what someone with a prefill of their own, which may be empty, is asked to approve.
func Action(content store.Content, own string) approval.Action {
	return approval.Action{
		Title: content.Title, Description: content.Description, Reason: content.Reason,
		Details: jsontree.Stored(content.Details), Schema: jsontree.Stored(content.Schema), Sections: jsontree.Stored(content.Sections),
		Prefill: Prefill(content, own), Attachments: AttachmentsOnRecord(content),
	}
}

// Actions are the digests of what an approval's people are asked, by their own prefill.
type Actions map[string]approval.Digest

// ActionsOf works them out. A large request takes a while, so call it before the write.
func ActionsOf(content store.Content, people []store.Recipient) Actions {
	shared := Action(content, "")
	actions := Actions{}
	for _, p := range people {
		if actions[p.Prefill] == "" {
			own := shared
			own.Prefill = form.Overlay(shared.Prefill, jsontree.Stored(p.Prefill))
			actions[p.Prefill] = own.Digest()
		}
	}
	return actions
}

// PlainEnv is for looking at a form on nobody's behalf.
func PlainEnv(c *core.Core) form.Env {
	return form.Env{Locale: c.Locales.Pick(), Zone: time.UTC, Now: c.Now()}
}
