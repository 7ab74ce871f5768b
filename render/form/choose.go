package form

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// choose draws a fork as a question, and returns the outcome picked or -1.
func (b *binder) choose(p place, k *fork) (*Node, int) {
	id := p.id + "--" + k.name
	n := &Node{Kind: One, Widget: Radio, ID: id, Name: id, Label: b.Locale.T("form.choose"), Reshapes: true, ReadOnly: p.readOnly}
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
	n.touched = picked >= 0 && (p.prefilled || picked != first)
	return n, picked
}

// likeliest returns the outcome that a value is meant for, even if it is
// unfinished or wrong, or -1.
func likeliest(k *fork, value *jsontree.Value) int {
	best, bestScore := -1, 0
	for i, o := range k.outcomes {
		if value == nil || o.value != nil && !o.value.Equal(value) || likelyTypes(o.parts)&typeOf(value) == 0 {
			continue
		}
		score := 1
		if o.value != nil {
			return i
		}
		if accepts(o.schemas, value) {
			score += 1 << 20
		}
		for _, m := range value.Members() {
			parts := o.partsOf(m.Key)
			if options, _ := optionsOf(parts); options != nil && findOption(options, newOption(m.Value).token) != nil {
				score += 1 << 10
			} else if len(parts) > 0 && options == nil {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	if bestScore == 1 && len(value.Members()) > 0 && k.tag != "" {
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
