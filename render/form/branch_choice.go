package form

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sayso/render/jsontree"
	"sayso/render/schema"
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
func (b *binder) choose(p position, k *fork) chooser {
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
	if held := p.lockedBranch(k); held >= 0 {
		picked, n.ReadOnly = held, true
	}
	for i, label := range b.outcomeLabels(k) {
		n.Options = append(n.Options, Option{Value: strconv.Itoa(i), Label: label, Chosen: i == picked})
		if o := k.outcomes[i]; o.value == nil {
			n.Options[i].Hint = annotation(o.parts, "description").Str()
		}
	}
	b.countBytes(n)
	n.touched = picked >= 0 && (p.prefilled || picked != first)
	b.keepUnmatched(n, p)
	return chooser{Node: n, fork: k, picked: picked, given: picked == first}
}

// likeliest returns the outcome that a value is meant for, even if it is
// unfinished or wrong, or -1.
func likeliest(k *fork, value *jsontree.Value) int {
	if value == nil {
		return -1
	}
	best, bestScore, tied := -1, 0, false
	for i, o := range k.outcomes {
		if score := o.fit(value); score > bestScore {
			best, bestScore, tied = i, score, false
		} else if score == bestScore {
			tied = true
		}
	}
	if tied && k.tag != "" && bestScore < fitsFully { // the tag is the person's to give
		return -1
	}
	return best
}

// What speaks for an outcome. The valid beats the likely, and a constant beats both.
const (
	fitsType   = 1
	fitsKey    = 1
	fitsOption = 1 << 10
	fitsFully  = 1 << 20
	fitsAlone  = 1 << 30
)

// fit scores how well a value suits the outcome, from 0 for not at all.
func (o outcome) fit(value *jsontree.Value) int {
	if o.value != nil && o.value.Equal(value) {
		return fitsAlone
	}
	if o.value != nil || likelyTypes(o.parts)&^tNull&typeOf(value) == 0 { // null is no branch, but the lack of one
		return 0
	}
	score := fitsType
	if schema.Accepts(o.schemas, value) {
		score += fitsFully
	}
	for _, m := range value.Members()[:min(len(value.Members()), maxFields)] {
		if options := o.valuesOf(m.Key); options == nil && o.declared(m.Key) != nil {
			score += fitsKey
		} else if hasOption(options, m.Value) {
			score += fitsOption
		}
	}
	return score
}

// outcomeLabels names a fork's outcomes. Those that would share a name are numbered.
func (b *binder) outcomeLabels(k *fork) []string {
	besideConstants := slices.ContainsFunc(k.outcomes, func(o outcome) bool { return o.value != nil })
	labels, uses := make([]string, len(k.outcomes)), map[string]int{}
	for i, o := range k.outcomes {
		labels[i] = b.ownLabel(o, k.tag)
		switch {
		case labels[i] != "":
		case besideConstants && likelyTypes(o.parts)&^tNull == tString:
			labels[i] = b.Locale.T("form.other")
		default:
			labels[i] = b.typeLabel(o.parts)
		}
		uses[labels[i]]++
	}
	for i, o := range k.outcomes {
		if uses[labels[i]] > 1 && o.value == nil {
			labels[i] = b.Locale.T("form.option", "Number", i+1)
		}
	}
	return labels
}

// ownLabel names an outcome by its value, title, tag, definition or fields, or returns "".
func (b *binder) ownLabel(o outcome, tag string) string {
	if o.value != nil || o.title != "" {
		return b.optionLabel(schema.Option{Value: o.value, Title: o.title}, "")
	}
	if tags := o.valuesOf(tag); tag != "" && len(tags) == 1 {
		return labelFor(b.optionLabel(tags[0], ""))
	}
	const most = 4
	var fields []string
	for _, part := range o.parts {
		if name := part.Definition(); name != "" {
			return labelFor(name)
		}
		for _, m := range part.Properties[:min(len(part.Properties), most-len(fields))] {
			fields = append(fields, cmp.Or(m.Schema.Raw.Get("title").Str(), labelFor(m.Key)))
		}
	}
	return strings.Join(fields, ", ")
}

func (b *binder) typeLabel(parts []*schema.Schema) string {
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
