package form

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sayso/render/jsontree"
	"sayso/render/locale"
	"sayso/render/schema"
	"sayso/render/typed"
)

// Options post under a name of their own, so that after a change of branch a
// token never turns up in a text box.
const pickSuffix = "--pick"

// options draws a field's options, with those whose tokens are listed chosen.
func (b *binder) options(n *Node, chosen []string) {
	fl := n.field
	n.Name += pickSuffix
	n.Options = make([]Option, len(fl.options))
	if !slices.IsSorted(chosen) {
		chosen = slices.Sorted(slices.Values(chosen))
	}
	reworded := false // the values differ, so until then the labels do
	for i, o := range fl.options {
		_, isChosen := slices.BinarySearch(chosen, o.Token)
		n.Options[i] = Option{Value: o.Token, Label: b.optionLabel(o, fl.widget), Hint: o.Description, Chosen: isChosen}
		reworded = reworded || !o.Value.Is(jsontree.String) || n.Options[i].Label != o.Value.Text
	}
	if reworded {
		n.quoteRepeatedLabels()
	}
}

// quoteRepeatedLabels tells the option "2" from the option 2.
func (n *Node) quoteRepeatedLabels() {
	labels := make(map[string]int, len(n.Options))
	for _, o := range n.Options {
		labels[o.Label]++
	}
	for i, o := range n.field.options {
		if labels[n.Options[i].Label] > 1 && o.Value.Is(jsontree.String) && o.Title == "" {
			n.Options[i].Label = "“" + o.Value.Text + "”"
		}
	}
}

func (b *binder) optionLabel(o schema.Option, w Widget) string {
	if o.Title != "" {
		return o.Title
	}
	v := o.Value
	switch v.Kind {
	case jsontree.Bool:
		if v.True() {
			return b.Locale.T("form.yes")
		}
		return b.Locale.T("form.no")
	case jsontree.Number:
		return b.Locale.Number(v.Text)
	case jsontree.String:
		if w == TimeZone {
			return locale.ZoneName(v.Text)
		}
		for _, place := range b.places(w) {
			if place.Code == v.Text {
				return place.Name
			}
		}
		if moment, ok := typed.Instant(v.Text); ok {
			b.zoned = true
			return SlotLabel(b.Locale, moment.In(b.Zone))
		}
		if day, ok := asDay(v.Text); ok {
			return b.Locale.Day(day)
		}
		if v.Text == "" {
			return b.Locale.T("form.none")
		}
		return v.Text
	default:
	}
	var labels []string
	for _, item := range v.List() {
		labels = append(labels, b.optionLabel(schema.Option{Value: item}, ""))
	}
	for _, m := range v.Members() {
		labels = append(labels, labelFor(m.Key)+": "+b.optionLabel(schema.Option{Value: m.Value}, ""))
	}
	return cmp.Or(strings.Join(labels, ", "), b.Locale.T("form.none"))
}

// SlotLabel words a time that is offered, in the zone that it is in.
func SlotLabel(words *locale.Locale, at time.Time) string {
	return words.Day(at) + ", " + words.Slot(at)
}

// picked returns the tokens that a node starts with, and those that it holds now.
func (b *binder) picked(p position, start []*jsontree.Value) (first, now []string) {
	for _, v := range start {
		if v != nil {
			first = append(first, schema.NewOption(v).Token)
		}
	}
	if p.fresh {
		return first, first
	}
	return first, slices.DeleteFunc(slices.Clone(b.post[p.id+pickSuffix]), func(token string) bool { return token == "" })
}

func (b *binder) one(n *Node, p position) {
	first, now := b.picked(p, []*jsontree.Value{p.start})
	b.options(n, now[:min(len(now), 1)])
	if n.Widget == Country || n.Widget == Language || n.Widget == TimeZone {
		n.Widget = Select
	}
	if len(now) == 0 || b.keepUnmatched(n, p) {
		return
	}
	if o := findOption(n.field.options, now[0]); o != nil && len(now) == 1 {
		n.value, n.touched = o.Value, p.prefilled || !slices.Equal(first, now)
	} else if !p.fresh && n.Widget != Checkbox { // a No from before a condition made it a box is no tick
		n.problem, n.touched = b.Locale.T("error.option"), true
	}
}

// manyOrList draws boxes to tick. They cannot repeat an option, so where the
// schema allows that, a button turns them into rows.
func (b *binder) manyOrList(n *Node, p position) {
	mayRepeat := n.Widget == "" && !slices.ContainsFunc(n.field.parts, func(s *schema.Schema) bool { return s.UniqueItems })
	if hasRepeats(p.start.List()) || mayRepeat && !p.fresh && b.post.Has(p.id+rowsSuffix) {
		b.list(n, p)
		return
	}
	b.many(n, p)
	switch {
	case !mayRepeat || p.readOnly:
	case b.verb == "repeat" && b.target == p.id:
		p.start, p.fresh, b.focus = n.value, true, p.id
		*n = Node{ID: n.ID, field: n.field}
		b.list(n, p)
	default:
		n.Row = []Button{{Action: "repeat:" + p.id, Label: b.Locale.T("form.repeat"), Target: labelOf(p, n.field)}}
	}
}

func hasRepeats(values []*jsontree.Value) bool {
	seen := map[string]bool{}
	for _, v := range values {
		seen[v.Canonical()] = true
	}
	return len(seen) < len(values)
}

func (b *binder) many(n *Node, p position) {
	first, now := b.picked(p, p.start.List())
	b.options(n, now)
	n.value, n.Note = &jsontree.Value{Kind: jsontree.Array}, b.countNote(n.field, "options")
	for i, o := range n.Options {
		if o.Chosen {
			n.value.Items = append(n.value.Items, n.field.options[i].Value)
		}
	}
	unchanged := slices.Equal(slices.Sorted(slices.Values(first)), slices.Sorted(slices.Values(now)))
	if len(n.value.Items) < len(now) && !p.fresh {
		n.problem = b.Locale.T("error.option")
	} else if unchanged && len(now) > 0 {
		n.value = p.start // in its own order
	}
	n.touched = len(now) > 0 && (p.prefilled || !unchanged)
	if n.Widget == Slots {
		b.groupByDay(n)
	}
}

// groupByDay sorts time slots, and heads each day's with its date.
func (b *binder) groupByDay(n *Node) {
	moments, titles := map[string]time.Time{}, map[string]string{}
	for _, o := range n.field.options {
		moment, ok := typed.Instant(o.Value.Str())
		if !ok {
			return
		}
		moments[o.Token], titles[o.Token] = moment.In(b.Zone), o.Title
	}
	b.zoned = true
	slices.SortStableFunc(n.Options, func(x, y Option) int { return moments[x.Value].Compare(moments[y.Value]) })
	var day string
	for i := range n.Options {
		o := &n.Options[i]
		o.Label, o.Hint = b.Locale.Slot(moments[o.Value]), cmp.Or(titles[o.Value], o.Hint)
		if heading := b.Locale.Day(moments[o.Value]); heading != day {
			o.Heading, day = heading, heading
		}
	}
}

// ranked takes a position for each option, posted under the node's name and the option's token.
func (b *binder) ranked(n *Node, p position) {
	first, _ := b.picked(p, p.start.List())
	b.options(n, nil)
	n.Note = b.countNote(n.field, "options")
	var order []int
	for i := range n.Options {
		o := &n.Options[i]
		o.Rank = slices.Index(first, o.Value) + 1
		if !p.fresh {
			text := typed.Plain(b.post.Get(n.Name + "--" + o.Value))
			o.Rank, _ = strconv.Atoi(strings.TrimSuffix(text, "."))
			if text != "" && o.Rank <= 0 {
				n.problem = b.Locale.T("error.rank")
			}
		}
		o.Chosen = o.Rank > 0
		if o.Chosen {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(n.Options[i].Rank, n.Options[j].Rank) })
	n.value = &jsontree.Value{Kind: jsontree.Array}
	for at, i := range order {
		if at > 0 && n.Options[order[at-1]].Rank == n.Options[i].Rank {
			n.problem = b.Locale.T("error.rank")
		}
		n.value.Items = append(n.value.Items, n.field.options[i].Value)
	}
	n.touched = n.problem != "" || len(order) > 0 && (p.prefilled || !n.value.Equal(p.start))
}

// fixed shows a const. Where it may be left out, the person picks it to send it.
func (b *binder) fixed(n *Node, p position) {
	fl, only := n.field, n.field.options[0]
	inevitable := (p.required || p.row) && (fl.blank == nil || fl.blank.Equal(only.Value))
	n.Kind, n.Widget = Fixed, ""
	switch {
	case p.tag:
		n.Kind, n.value = Absent, only.Value
	case isNull(only.Value): // a note between the fields
		if inevitable || p.start != nil {
			n.value, n.touched = only.Value, p.prefilled
		}
	case inevitable || fl.blank == nil && fl.fallback != nil:
		n.Text, n.value, n.touched = b.optionLabel(only, ""), only.Value, p.prefilled
	default:
		n.Kind, n.Widget = One, Radio
		b.one(n, p)
	}
}
