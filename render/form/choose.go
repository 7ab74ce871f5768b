package form

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// chooser is the question that decides a fork.
type chooser struct {
	*Node
	fork   *fork
	picked int  // the outcome, or -1
	given  bool // it is the one that the start value has
}

// constant returns the value that was picked, if that is all there is to its outcome.
func (c chooser) constant() *jsontree.Value {
	if c.picked < 0 {
		return nil
	}
	return c.fork.outcomes[c.picked].value
}

// choose draws a fork as a question, and reads its answer.
func (b *binder) choose(p place, k *fork) chooser {
	id := p.id + "--" + k.name
	n := &Node{Kind: One, Widget: Radio, ID: id, Name: id, Label: b.Locale.T("form.choose"), Reshapes: true, ReadOnly: p.readOnly, asks: k}
	if len(k.outcomes) > mostRadios {
		n.Widget = Select
	}
	first := likeliest(k, p.start)
	picked := first
	if !p.fresh {
		if i, err := strconv.Atoi(b.post.Get(id)); err == nil && i >= 0 && i < len(k.outcomes) {
			picked = i
		} else {
			picked = -1
		}
	}
	for i, o := range k.outcomes {
		n.Options = append(n.Options, Option{Value: strconv.Itoa(i), Label: b.outcomeLabel(k, i), Chosen: i == picked})
		if o.value == nil {
			n.Options[i].Hint = annotation(o.parts, "description").Str()
		}
	}
	b.weigh(n)
	n.touched = picked >= 0 && (p.prefilled || picked != first)
	return chooser{Node: n, fork: k, picked: picked, given: picked == first}
}

// likeliest returns the outcome that a value is meant for, even if it is
// unfinished or wrong, or -1.
func likeliest(k *fork, value *jsontree.Value) int {
	const rightType, knownKey, listedValue, valid = 1, 1, 1 << 10, 1 << 20
	best, bestScore := -1, 0
	for i, o := range k.outcomes {
		if value == nil || o.value != nil && !o.value.Equal(value) || likelyTypes(o.parts)&typeOf(value) == 0 {
			continue
		}
		if o.value != nil {
			return i
		}
		score := rightType
		if accepts(o.schemas, value) {
			score += valid
		}
		for _, m := range value.Members() {
			if options := o.valuesOf(m.Key); options == nil && o.declared(m.Key) != nil {
				score += knownKey
			} else if hasOption(options, m.Value) {
				score += listedValue
			}
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	if bestScore == rightType && len(value.Members()) > 0 && k.tag != "" {
		return -1 // nothing in it points to a branch
	}
	return best
}

func (b *binder) outcomeLabel(k *fork, i int) string {
	o := k.outcomes[i]
	if o.value != nil {
		return b.optionLabel(option{value: o.value, title: o.title}, "")
	}
	if o.title != "" {
		return o.title
	}
	if tags := o.valuesOf(k.tag); k.tag != "" && len(tags) == 1 {
		return labelFor(b.optionLabel(tags[0], ""))
	}
	var labels []string
	for _, part := range o.parts {
		if name := part.definition(); name != "" {
			return labelFor(name)
		}
		for _, m := range part.properties {
			labels = append(labels, cmp.Or(m.schema.raw.Get("title").Str(), labelFor(m.key)))
		}
	}
	if len(labels) > 0 {
		return strings.Join(labels[:min(len(labels), 4)], ", ")
	}
	kind := b.typeLabel(o.parts)
	if slices.ContainsFunc(k.outcomes, func(other outcome) bool { return other.value != nil }) && likelyTypes(o.parts)&^tNull == tString {
		return b.Locale.T("form.other")
	}
	for j, other := range k.outcomes {
		if j != i && other.value == nil && b.typeLabel(other.parts) == kind {
			return b.Locale.T("form.option", "Number", i+1)
		}
	}
	return kind
}

func (b *binder) typeLabel(parts []*schema) string {
	switch syntaxOf(annotation(parts, "format").Str()) {
	case dateText:
		return b.Locale.T("type.date")
	case timeText:
		return b.Locale.T("type.time")
	case dateTimeText:
		return b.Locale.T("type.datetime")
	default:
	}
	allowed := likelyTypes(parts) &^ tNull
	for _, t := range typeNames {
		if allowed == t.types {
			return b.Locale.T("type." + t.name)
		}
	}
	return b.Locale.T("form.other")
}
