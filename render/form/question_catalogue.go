package form

import (
	"cmp"
	"slices"
	"strconv"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// maxCatalogued bounds the fields and options that a catalogue looks at, since
// references and branches multiply. What lies beyond is taken as a whole.
const maxCatalogued = 200_000

// Questions returns all that the form can ask, as the question for the whole answer.
func (f *Form) Questions(env Env) *Question {
	root := &Question{}
	f.exclusive(func() {
		c := cataloguer{Form: f, labels: &binder{Env: env}, left: maxCatalogued, within: map[*schema.Schema]bool{}, follows: map[*Question]*Question{}}
		c.enter(root, f.root)
		c.inSections(root, env.Sections)
	})
	return root
}

// cataloguer merges the fields of every branch into questions.
type cataloguer struct {
	*Form
	labels  *binder
	left    int
	within  map[*schema.Schema]bool // the recursive schemas on the way here
	follows map[*Question]*Question // the member whose answer brings another up
}

// enter describes a value of its own. One that contains itself is spelt out once.
func (c *cataloguer) enter(q *Question, at set) {
	const cost = 20 // of a field, in options
	fl := c.field(at)
	switch {
	case fl.title == "" || fl.titlesType || fl.title == q.Label:
	case !q.Whole && q.Members == nil: // the first branch names it
		q.Label = fl.title
	case len(q.OtherLabels) < mostWordings && !slices.Contains(q.OtherLabels, fl.title):
		q.OtherLabels = append(q.OtherLabels, fl.title)
	}
	c.left -= cost
	if slices.ContainsFunc(fl.parts, func(p *schema.Schema) bool { return c.within[p] }) {
		q.Whole, q.fields = true, append(q.fields, fl)
		return
	}
	for _, p := range fl.parts {
		if p.Recursive {
			c.within[p] = true
			defer delete(c.within, p)
		}
	}
	c.describe(q, fl)
}

func (c *cataloguer) exhausted() bool { return c.left <= 0 || c.graph.Budget.Spent() }

func (c *cataloguer) describe(q *Question, fl *field) {
	c.left--
	if c.exhausted() {
		q.Whole = true
		return
	}
	q.fields = append(q.fields, fl)
	switch fl.kind {
	case Absent:
	case Group:
		q.Whole = q.Whole || fl.entries
		c.object(q, fl)
		return
	case Fixed, One:
		if fl.kind == One || !isNull(fl.options[0].Value) { // a null is a note between the fields
			c.offer(q, fl.options, fl.widget)
		}
	case Many, Ranked:
		q.Whole, q.Ranked = true, fl.kind == Ranked
		c.offer(q.item(), fl.options, "")
	case List:
		c.list(q, fl)
	case File:
		q.Whole, q.Upload = true, q.Upload || !fl.inline()
	case Input:
		c.input(q, fl)
	}
	for _, k := range fl.forks {
		for _, o := range k.outcomes {
			if o.value != nil {
				c.offer(q, []schema.Option{titled(o)}, "")
			} else if len(o.schemas) > 0 {
				c.describe(q, c.field(fl.with(o.schemas...)))
			}
		}
		c.nameBranches(q, k)
	}
}

// nameBranches notes the labels by which a person picks among a fork's outcomes, once those have been described.
// Where that pick fills in a tag, they are the labels of the tag's values too, which the person never sees.
func (c *cataloguer) nameBranches(q *Question, k *fork) {
	if k.by != byChoice || c.exhausted() {
		return
	}
	for i, label := range c.labels.outcomeLabels(k) {
		o := k.outcomes[i]
		if o.value != nil {
			continue
		}
		q.branches = withWording(q.branches, Choice{Label: label, hint: annotation(o.parts, "description").Str()})
		tag, values := q.Member(k.tag), o.valuesOf(k.tag)
		if k.tag != "" && tag != nil && len(values) == 1 {
			tag.offer(titled(outcome{value: values[0].Value, title: label}), label)
		}
	}
}

func titled(o outcome) schema.Option {
	opt := schema.NewOption(o.value)
	opt.Title = o.title
	return opt
}

func (c *cataloguer) offer(q *Question, options []schema.Option, w Widget) {
	q.Whole, c.left = true, c.left-len(options)
	c.labels.zoned = false
	for _, o := range options {
		q.offer(o, c.labels.optionLabel(o, w))
	}
	q.Zoned = q.Zoned || c.labels.zoned
}

func (c *cataloguer) input(q *Question, fl *field) {
	q.Whole, q.Numeric = true, q.Numeric || fl.syntax == numberText
	q.Email = q.Email || fl.format == "email" || fl.format == "idn-email"
	q.inputs = append(q.inputs, fl)
	var options []schema.Option
	for _, p := range c.labels.places(fl.widget) {
		q.Worldwide, options = true, append(options, titled(outcome{value: jsontree.NewString(p.Code), title: p.Name}))
	}
	if fl.widget == Rating || fl.widget == Radio || fl.widget == Select {
		for i := fl.low.Num().Int64(); i <= fl.high.Num().Int64(); i++ {
			options = append(options, schema.NewOption(&jsontree.Value{Kind: jsontree.Number, Text: strconv.FormatInt(i, 10)}))
		}
	}
	c.offer(q, options, "")
}

func (c *cataloguer) list(q *Question, fl *field) {
	q.Whole = true
	for i, at := range fl.prefix {
		if i == len(q.Places) {
			q.Places = append(q.Places, &Question{Key: strconv.Itoa(i), Label: strconv.Itoa(i + 1)})
		}
		c.enter(q.Places[i], at)
	}
	if fl.item != nil {
		c.enter(q.item(), *fl.item)
	}
}

func (c *cataloguer) object(q *Question, fl *field) {
	c.members(q, fl, fl, len(q.Members), nil)
	for _, s := range fl.schemas { // such as a key that only a condition names
		q.Whole = q.Whole || slices.ContainsFunc(s.Mentioned(), func(key string) bool { return q.Member(key) == nil })
	}
}

// members adds those of fl from a position on, and then what its forks add.
// fl is the object's own field, base, or one outcome of a fork. It returns the next position.
func (c *cataloguer) members(q *Question, base, fl *field, position int, cause *Question) int {
	for _, m := range fl.members {
		below, isNew := q.member(m.key, position)
		if isNew {
			c.follows[below] = cause
			position++
		}
		if m.listed() || isNew && !base.mayDescribe(m.key) {
			c.enter(below, m.set)
		}
	}
	for _, k := range fl.forks {
		next, decider := position, cause
		if after := q.after(k.triggers); len(k.triggers) > 0 && after > 0 {
			next, decider = after, q.Members[after-1]
		}
		had := len(q.Members)
		for _, o := range k.outcomes {
			next = c.outcome(q, base, o, next, decider)
		}
		c.nameBranches(q, k)
		position += len(q.Members) - had
	}
	return position
}

// outcome adds what one outcome does to an object, without merging it with all of that object.
func (c *cataloguer) outcome(q *Question, base *field, o outcome, position int, cause *Question) int {
	c.left--
	switch {
	case o.value != nil:
		c.offer(q, []schema.Option{titled(o)}, "")
	case c.exhausted():
		q.Whole = true
	case len(o.schemas) > 0:
		added := c.field(setOf(o.schemas...).with(c.graph.OfType("object")))
		q.Whole = q.Whole || added.entries && (!added.shapeless || base.shapeless)
		return c.members(q, base, added, position, cause)
	}
	return position
}

// inSections orders the top-level members as the page does.
func (c *cataloguer) inSections(root *Question, specs []SectionSpec) {
	ranks := map[string]int{}
	for _, spec := range specs {
		for _, key := range spec.Fields {
			ranks[key] = len(ranks)
		}
	}
	rank := func(q *Question) int {
		for ; q != nil; q = c.follows[q] {
			if rank, listed := ranks[q.Key]; listed {
				return rank
			}
		}
		return len(ranks)
	}
	slices.SortStableFunc(root.Members, func(a, b *Question) int { return cmp.Compare(rank(a), rank(b)) })
}
