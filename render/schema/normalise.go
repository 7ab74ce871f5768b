package schema

import (
	"cmp"
	"fmt"
	"slices"

	"sayso/render/jsontree"
)

// mostIssues bounds the faults, and the warnings, of one schema.
const mostIssues = 20

// normaliser rewrites a schema from any mix of dialects into draft 2019-09, one keyword at a time.
// It builds a new tree, and leaves the one that was written as it is, for references and pointers.
type normaliser struct {
	*index
	reading Reading
	budget  *Budget

	subschemas []*subschema // in the order in which they were reached
	byWritten  map[*jsontree.Value]*subschema
	origins    map[*jsontree.Value]*jsontree.Value // a normalised schema → the written value that it stems from
	targets    map[*jsontree.Value]*jsontree.Value // the value of a normalised $ref → the normalised schema
	// The validator knows only RE2, so its extension matches the patterns. They are kept by
	// normalised schema, and for patternProperties by the schema of each entry.
	patterns, keyPatterns map[*jsontree.Value]*Pattern
	searches              map[string]*anchorSearch // by the name of a dynamic anchor

	faults, warnings []Issue
	faultCount       int
}

// subschema is one schema that the root leads to.
type subschema struct {
	written *jsontree.Value
	given   *jsontree.Value // the written keywords that count, under their standard names
	normal  *jsontree.Value
}

func newNormaliser(root *jsontree.Value, declared draft, reading Reading) *normaliser {
	return &normaliser{
		index: newIndex(root, declared), reading: reading, budget: newBudget(),
		byWritten: map[*jsontree.Value]*subschema{}, origins: map[*jsontree.Value]*jsontree.Value{}, targets: map[*jsontree.Value]*jsontree.Value{},
		patterns: map[*jsontree.Value]*Pattern{}, keyPatterns: map[*jsontree.Value]*Pattern{}, searches: map[string]*anchorSearch{},
	}
}

// normalise returns the new root. A keyword with a fault is left out of it.
func (n *normaliser) normalise() *jsontree.Value {
	root := n.schema(n.root)
	// These steps look through references, so they wait until every target is read.
	n.liftRequiredFlags()
	n.settleRefSiblings()
	for _, s := range n.subschemas {
		n.applyDiscriminator(s)
	}
	for _, s := range n.subschemas {
		n.applyNullable(s)
	}
	return root
}

// schema returns the normalised form of a written schema.
func (n *normaliser) schema(written *jsontree.Value) *jsontree.Value {
	if known := n.byWritten[written]; known != nil {
		return known.normal
	}
	s := &subschema{written: written, given: n.givenKeywords(written), normal: n.invent(written)}
	n.byWritten[written] = s
	n.subschemas = append(n.subschemas, s)
	switch written.Kind {
	case jsontree.Object:
		n.readKeywords(s)
	case jsontree.Bool:
		*s.normal = *written
	default:
		n.fault(written, "%s", n.noSchemaAdvice(written))
	}
	return s.normal
}

func (n *normaliser) readKeywords(s *subschema) {
	s.normal.Grow(len(s.given.Members()))
	for _, m := range s.given.Members() {
		if value := n.keywordValue(s, m.Key, m.Value); value != nil {
			s.normal.Set(m.Key, value)
		}
	}
	n.readCondition(s)
	n.readDynamicRefs(s)
	n.readExclusiveFlag(s, "exclusiveMinimum", "minimum")
	n.readExclusiveFlag(s, "exclusiveMaximum", "maximum")
	n.readTuple(s)
	n.refuseDisallow(s)
	unquoteEnum(s)
	orderProperties(s)
	n.dropImpossibleTimeFormat(s)
	spellOutLocation(s.normal)
	n.warnOfIdleKeywords(s)
}

// givenKeywords returns the keywords of a written schema that count, under their standard names.
func (n *normaliser) givenKeywords(written *jsontree.Value) *jsontree.Value {
	given := jsontree.NewObject()
	given.Grow(len(written.Members()))
	onlyRef := written.Get("$ref") != nil && !n.reading.heeds(draft2019)
	for _, m := range written.Members() {
		name := keywordName(m)
		k := keywords[name]
		switch {
		case m.Value.Is(jsontree.Null) && name != "const" && name != "default": // an SDK's unset field
		case name == "":
			n.warnOfUnknownKeyword(m)
		case !n.reading.heeds(k.since), name != m.Key && !n.reading.heeds(anyDialect), onlyRef && k.isRule() && name != "$ref" && name != "readOnly":
		case given.Get(name) == nil:
			given.Set(name, m.Value)
		case !given.Get(name).Equal(m.Value):
			n.fault(m.Value, "This gives %s a second time, with another value. Keep one of the two.", name)
			given.Set(name, cmp.Or(written.Get(name), m.Value))
		}
	}
	return given
}

// readCondition keeps if, then and else only as a whole: with part of its test left out, a condition would hold for the wrong answers.
func (n *normaliser) readCondition(s *subschema) {
	if s.given.Get("if") == nil {
		return
	}
	before := n.faultCount
	test := n.schema(s.given.Get("if"))
	if n.faultCount > before {
		return
	}
	s.normal.Set("if", test)
	for _, outcome := range []string{"then", "else"} {
		if written := s.given.Get(outcome); written != nil {
			s.normal.Set(outcome, n.schema(written))
		}
	}
}

// dropImpossibleTimeFormat mends zod's time: it pairs the format, which needs an offset, with a pattern that forbids one.
func (n *normaliser) dropImpossibleTimeFormat(s *subschema) {
	p := n.patterns[s.normal]
	if p != nil && s.normal.Get("format").Str() == "time" && !p.Matches("09:30:00Z") && !p.Matches("09:30:00+01:00") {
		s.normal.Delete("format")
	}
}

// invent returns an empty schema that stems from a written value.
func (n *normaliser) invent(origin *jsontree.Value) *jsontree.Value {
	s := jsontree.NewObject()
	n.origins[s] = origin
	return s
}

// fault refuses the schema for a written value.
func (n *normaliser) fault(at *jsontree.Value, format string, args ...any) {
	n.faultCount++
	if len(n.faults) < mostIssues {
		n.faults = append(n.faults, Issue{n.pointerTo(at), fmt.Sprintf(format, args...)})
	}
}

// warn says a thing once, at the first place that it is true of.
func (n *normaliser) warn(at *jsontree.Value, format string, args ...any) {
	detail := fmt.Sprintf(format, args...)
	if len(n.warnings) < mostIssues && !slices.ContainsFunc(n.warnings, func(i Issue) bool { return i.Detail == detail }) {
		n.warnings = append(n.warnings, Issue{n.pointerTo(at), detail})
	}
}
