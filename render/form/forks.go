package form

import (
	"slices"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// fork is a point where more schemas come to apply, depending on the answer.
// Conditions, dependencies and unions are all forks.
type fork struct {
	by       decider
	test     *schema.Schema // byTest
	triggers []string       // the keys whose values decide it
	union    *schema.Union  // byTag and byChoice; nil for a choice of type
	outcomes []outcome

	name string // byChoice: the end of its input's name
	tag  string // byChoice: a key that each outcome gives a value of its own
}

// decider is what picks a fork's outcome.
type decider uint8

const (
	byTest     decider = iota // if: then, or else
	byPresence                // dependencies: whether the trigger is answered
	byTag                     // a union, by a field that the object already shows
	byChoice                  // a union, by asking the person
)

// outcome is one way that a fork can go.
type outcome struct {
	schemas []*schema.Schema
	parts   []*schema.Schema // the schemas flattened; for unions only
	value   *jsontree.Value  // set where the outcome is one plain value
	title   string
}

// liveBranches returns the branches that are more than a way to leave the field empty.
func liveBranches(u *schema.Union) []*schema.Schema {
	var live []*schema.Schema
	for _, b := range u.Branches {
		onlyNull := allowedTypes([]*schema.Schema{b}) == tNull || len(b.Constants()) == 1 && isNull(b.Constants()[0])
		titled := b.Raw.Get("title") != nil && len(u.Branches) > 2
		if !b.Never() && (titled || !onlyNull && !isEmptyText(b)) {
			live = append(live, b)
		}
	}
	return live
}

// openUnions returns the unions of which no branch applies yet.
func openUnions(parts []*schema.Schema, has map[*schema.Schema]bool) []*schema.Union {
	var open []*schema.Union
	for _, p := range parts {
		for _, u := range p.Unions {
			if !slices.ContainsFunc(u.Branches, func(b *schema.Schema) bool { return has[b] }) {
				open = append(open, u)
			}
		}
	}
	return open
}

// outcomesOf lists a union's branches. A branch that is itself only a union or
// an enum is spread out, so that the person makes one choice.
func outcomesOf(u *schema.Union, allowed types) []outcome {
	var outcomes []outcome
	for _, branch := range liveBranches(u) {
		parts, has := partsOf([]*schema.Schema{branch})
		if allowedTypes(parts)&allowed == 0 {
			continue
		}
		title := annotation(parts, "title").Str()
		options := schema.OptionsOf(parts)
		inner := openUnions(parts, has)
		switch {
		case options != nil:
			for _, o := range options {
				if len(options) == 1 {
					o.Title = title
				}
				outcomes = append(outcomes, outcome{[]*schema.Schema{branch}, parts, o.Value, o.Title})
			}
		case allowedTypes(parts) == tNull:
			outcomes = append(outcomes, outcome{[]*schema.Schema{branch}, parts, &jsontree.Value{}, title})
		case len(inner) == 1 && !slices.ContainsFunc(parts, hasContent):
			for _, o := range outcomesOf(inner[0], allowed) {
				o.schemas, o.parts = append([]*schema.Schema{branch}, o.schemas...), slices.Concat(o.parts, parts)
				outcomes = append(outcomes, o)
			}
		default:
			outcomes = append(outcomes, outcome{[]*schema.Schema{branch}, parts, nil, title})
		}
	}
	return outcomes
}

func hasContent(s *schema.Schema) bool { return len(s.Properties)+len(s.Prefix) > 0 || s.Items != nil }

// findForks gives the field its forks. A union becomes one only where it
// changes what is drawn: others turn into options, or are left to validation.
func (f *Form) findForks(fl *field) {
	if fl.options != nil {
		return
	}
	for _, u := range openUnions(fl.parts, fl.has) {
		outcomes := outcomesOf(u, allowedTypes(fl.parts))
		f.graph.Budget.Take(len(outcomes))
		switch tag, tagged := fl.sharedTag(outcomes); {
		case every(outcomes, func(o outcome) bool { return o.value != nil }):
			fl.takeOptions(outcomes)
			return
		case tagged:
			fl.forks = append(fl.forks, &fork{by: byTag, triggers: []string{tag}, union: u, outcomes: outcomes})
		case fl.takeOneInput(outcomes), every(outcomes, fl.onlyConstrains):
		default:
			name := schema.Token(u.Owner.Pointer + "/" + u.Keyword)
			fl.forks = append(fl.forks, &fork{by: byChoice, union: u, outcomes: outcomes, name: name, tag: ownTag(outcomes)})
		}
	}
	if !fl.asks() {
		f.forkByType(fl)
	}
	if fl.types == tObject || fl.types == tAny&^tNull && conditionsNameKeys(fl.parts) {
		fl.types = tObject
		for _, p := range fl.parts {
			for _, c := range p.Conditions {
				fl.forks = append(fl.forks, f.conditionFork(c))
			}
		}
	}
}

// conditionFork returns the fork for a condition. All the variants of a field
// get the same one, since forks are compared by identity.
func (f *Form) conditionFork(c *schema.Condition) *fork {
	if known := f.conditionForks[c]; known != nil {
		return known
	}
	k := &fork{by: byPresence, triggers: c.Keys, outcomes: []outcome{{schemas: c.Then}}}
	if c.If != nil {
		k.by, k.test = byTest, c.If
		k.outcomes = append(k.outcomes, outcome{schemas: c.Else})
	}
	f.conditionForks[c] = k
	return k
}

func every[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !holds(item) })
}

// asks reports whether the person has a branch to choose.
func (fl *field) asks() bool {
	return slices.ContainsFunc(fl.forks, func(k *fork) bool { return k.by == byChoice })
}

// branches reports whether a union decides the field's shape.
func (fl *field) branches() bool {
	return slices.ContainsFunc(fl.forks, func(k *fork) bool { return k.union != nil })
}

func conditionsNameKeys(parts []*schema.Schema) bool {
	return slices.ContainsFunc(parts, func(p *schema.Schema) bool {
		return slices.ContainsFunc(p.Conditions, func(c *schema.Condition) bool { return len(c.Keys) > 0 })
	})
}

// forkByType asks which type is meant, where "type" lists several.
func (f *Form) forkByType(fl *field) {
	if fl.types.only(tString|tNumber) || allowedTypes(fl.parts) == tAny {
		return
	}
	named := fl.types.split()
	if len(named) < 2 {
		return
	}
	k := &fork{by: byChoice, name: "type"}
	for _, t := range named {
		schemas := []*schema.Schema{f.graph.OfType(t.name)}
		k.outcomes = append(k.outcomes, outcome{schemas: schemas, parts: schemas})
	}
	fl.forks = append(fl.forks, k)
}

func (fl *field) takeOptions(outcomes []outcome) {
	for _, o := range outcomes {
		opt := schema.NewOption(o.value)
		opt.Title = o.title
		if len(o.parts[0].Constants()) <= 1 {
			opt.Description = o.parts[0].Raw.Get("description").Str()
		}
		fl.options = append(fl.options, opt)
	}
	fl.options, fl.forks = schema.AllowedOptions(schema.Distinct(fl.options), fl.parts), nil
}

// takeOneInput makes one input of untitled branches that are all typed the
// same way, such as pydantic's number or string for a decimal.
func (fl *field) takeOneInput(outcomes []outcome) bool {
	var all types
	var numbers []outcome
	formats := map[syntax]bool{}
	for _, o := range outcomes {
		t := likelyTypes(slices.Concat(fl.parts, o.parts)) &^ tNull
		if o.title != "" || o.value != nil || !t.only(tString|tNumber) {
			return false
		}
		all |= t
		if t.only(tNumber) {
			numbers = append(numbers, o)
		} else {
			formats[syntaxOf(annotation(o.parts, "format").Str())] = true
		}
	}
	if len(formats) > 1 || len(numbers) > 0 && len(formats) == 1 && !formats[plainText] {
		return false
	}
	fl.types = all
	if len(numbers) == 1 { // its limits are the ones to show
		fl.parts = slices.Concat(fl.parts, numbers[0].parts)
		fl.has[numbers[0].schemas[0]] = true
	}
	if format := annotation(outcomes[0].parts, "format").Str(); fl.format == "" && syntaxOf(format) != plainText {
		fl.format = format
	}
	return true
}

// drawsAlready reports whether the field has a control for all that a branch says of a property.
func (fl *field) drawsAlready(p schema.Property) bool {
	m := fl.byKey[p.Key]
	if m == nil {
		return false
	}
	own, _ := partsOf(m.schemas)
	added, _ := partsOf([]*schema.Schema{p.Schema})
	givesType := likelyTypes(own) == tAny && likelyTypes(added) != tAny
	givesOptions := schema.OptionsOf(own) == nil && schema.OptionsOf(added) != nil && likelyTypes(own)&^tNull != tBoolean
	return !givesType && !givesOptions
}

// onlyConstrains reports whether an outcome draws nothing that the field lacks.
func (fl *field) onlyConstrains(o outcome) bool {
	if o.value != nil || fl.types != tObject && fl.types != tArray && fl.types != tBoolean {
		return false
	}
	return every(o.parts, func(p *schema.Schema) bool {
		known := func(key string) bool { return fl.byKey[key] != nil }
		return every(p.Required, known) && every(p.Properties, fl.drawsAlready) &&
			len(p.Prefix)+len(p.Patterned)+len(p.Unions) == 0 && p.Items == nil && !allows(p.Others)
	})
}
