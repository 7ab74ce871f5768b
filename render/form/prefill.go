package form

import (
	"fmt"
	"strings"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// Overlay returns base with the top-level keys of over laid on it. Either may be nil.
func Overlay(base, over *jsontree.Value) *jsontree.Value {
	if over == nil {
		return base
	}
	if !base.Is(jsontree.Object) || !over.Is(jsontree.Object) {
		return over
	}
	merged := &jsontree.Value{Kind: jsontree.Object}
	for _, from := range []*jsontree.Value{base, over} {
		for _, m := range from.Members() {
			merged.Set(m.Key, m.Value)
		}
	}
	return merged
}

// DrawAnswer returns the form holding an answer, which may be nil, to be changed. Locked values stay as they were prefilled.
func (f *Form) DrawAnswer(env Env, answer *jsontree.Value) *Sheet {
	switch {
	case answer == nil:
	case env.LockPrefill:
		env.added = map[*jsontree.Value]bool{}
		env.Prefill = withAdditions(env.Prefill, answer, env.added)
	default:
		env.Prefill = answer
	}
	return f.Draw(env, nil)
}

// withAdditions returns a prefill with what an answer adds to it, and notes those values in added.
func withAdditions(prefill, answer *jsontree.Value, added map[*jsontree.Value]bool) *jsontree.Value {
	if prefill == nil {
		added[answer] = true
		for _, item := range answer.List() {
			withAdditions(nil, item, added)
		}
		for _, m := range answer.Members() {
			withAdditions(nil, m.Value, added)
		}
		return answer
	}
	if !prefill.Is(jsontree.Object) || !answer.Is(jsontree.Object) {
		return prefill
	}
	merged := Overlay(prefill, answer)
	for _, m := range answer.Members() {
		merged.Set(m.Key, withAdditions(prefill.Get(m.Key), m.Value, added))
	}
	return merged
}

// CheckPrefill returns why env.Prefill cannot be drawn, and warnings about it.
// A prefill may be unfinished, or break a rule that the person can mend.
func (f *Form) CheckPrefill(env Env) (faults []Fault, warnings []Issue) {
	f.exclusive(func() {
		b := &binder{Env: env, exact: true}
		root := f.bind(b, env.Prefill)
		root.setPointers("")
		faulted := map[string]bool{}
		for n := range root.all() {
			if n.field == nil || n.start == nil {
				continue
			}
			if why := b.misfit(n); why != "" && !faulted[n.pointer] {
				faults, faulted[n.pointer] = append(faults, Fault{Pointer: n.pointer, Message: why}), true
			}
			faults = append(faults, n.unknownKeys(true)...)
			if n.Widget == Checkbox && n.start.True() {
				warnings = append(warnings, Issue{Pointer: n.pointer, Detail: "This ticks a consent box for the person. Leave it out if their consent matters."})
			}
		}
		if f.graph.Budget.Spent() {
			faults = append(faults, Fault{Message: "The prefill makes the form too large to draw. Use fewer rows."})
		}
	})
	return faults, warnings
}

// misfit says why a node cannot show its start value, or returns "".
func (b *binder) misfit(n *Node) string {
	fl, v := n.field, n.start
	switch {
	case b.LockPrefill && !v.Is(jsontree.Object) && !schema.Accepts(fl.schemas, v):
		return "Where several must approve, prefilled values are locked, so nobody could mend this one, which its schema refuses."
	case n.base.readOnly && !schema.Accepts(fl.schemas, v):
		return "This field is readOnly, so nobody could mend this value, which its schema refuses."
	case isBlank(v) && schema.Accepts(fl.schemas, v):
		return ""
	case n.choice:
		return choiceMisfit(n)
	case n.Widget == Checkbox && v.Is(jsontree.Bool):
		return ""
	case fl.kind == One || fl.kind == Fixed:
		return optionMisfit(fl.options, v)
	case fl.kind == Absent && n.Kind == Absent:
		return "The schema has no place for this value. Correct it, or leave it out."
	case fl.types&typeOf(v) == 0:
		return fmt.Sprintf("This is %s, and the field takes the type %s.", v.Kind, strings.Join(fl.types.names(), " or "))
	}
	return b.controlMisfit(n)
}

var timeExamples = map[syntax]string{dateText: "2027-03-01", timeText: "09:30:00Z", dateTimeText: "2027-03-01T09:30:00Z"}

// controlMisfit is misfit for a value of the right type.
func (b *binder) controlMisfit(n *Node) string {
	fl, v := n.field, n.start
	switch n.Kind {
	case Input:
		if _, shows := b.show(fl, v); !shows {
			return "Write this as RFC 3339 does, such as " + timeExamples[fl.syntax] + "."
		}
		if fl.syntax == numberText && len(n.Options) > 0 && n.chosen() == nil {
			return fmt.Sprintf("Use a whole number from %s to %s.", decimal(fl.low), decimal(fl.high))
		}
	case Many, Ranked:
		return optionMisfit(fl.options, v.List()...)
	case File:
		if !fl.inline() {
			return "An upload cannot be prefilled. Leave this out."
		}
	case List, Group:
		return rowsMisfit(n)
	default:
	}
	return ""
}

func rowsMisfit(n *Node) string {
	fl, items := n.field, len(n.start.List())
	rows := items - len(fl.prefix)
	for _, m := range n.start.Members() {
		if fl.entries && fl.byKey[m.Key] == nil {
			rows++
		}
	}
	switch {
	case rows > maxRows:
		return fmt.Sprintf("This has %d rows, and the limit is %d.", rows, maxRows)
	case fl.item == nil && items > len(fl.prefix):
		return fmt.Sprintf("This list has room for no more than %d.", len(fl.prefix))
	}
	return ""
}

// choiceMisfit leaves a value that has found its branch to that branch's
// control. An object may also leave its tag to the person.
func choiceMisfit(n *Node) string {
	tag := n.Children[0].asks.tag
	described := func(m jsontree.Member) bool { return m.Key != tag && n.field.mayDescribe(m.Key) }
	if !n.undecided || tag != "" && n.start.Is(jsontree.Object) && every(n.start.Members(), described) {
		return ""
	}
	return fmt.Sprintf("This is %s that fits none of the field's branches.", n.start.Kind)
}

func optionMisfit(options []schema.Option, values ...*jsontree.Value) string {
	if every(values, func(v *jsontree.Value) bool { return hasOption(options, v) }) {
		return ""
	}
	const most = 10
	var texts []string
	for _, o := range options[:min(len(options), most)] {
		texts = append(texts, string(o.Value.JSON()))
	}
	if len(options) > most {
		texts = append(texts, "…")
	}
	return "Use the values that the schema lists: " + strings.Join(texts, ", ") + "."
}

// KeepsPrefill reports whether a page that is sent as it was drawn gives exactly env.Prefill, as a valid answer.
func (f *Form) KeepsPrefill(env Env) bool {
	answer, _ := f.Check(env, env.Prefill.Clone())
	return answer != nil && answer.Data.Equal(env.Prefill) && f.valueOf(env, nil).Equal(env.Prefill)
}
