package lifecycle

import (
	"sayso/app/approval"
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
		Details: jsontree.Stored(content.Details), Prefill: Prefill(content, own),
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
