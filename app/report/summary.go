// Package report turns responses into tallies, tables and files. It takes them
// one at a time and keeps none, so its memory depends on the form alone.
package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
)

// Tallier sums up the answers to a form.
type Tallier struct{ root *counter }

// NewTallier returns a Tallier that has seen no answer.
func NewTallier(root *form.Question) *Tallier { return &Tallier{newCounter(root)} }

// Add counts an answer.
func (t *Tallier) Add(data *jsontree.Value) { t.root.add(data) }

// Summary returns the tallies so far.
func (t *Tallier) Summary() wire.Summary { return t.root.appendTallies(wire.Summary{}, place{}) }

// counter tallies one question, and holds the counters of those below it.
type counter struct {
	*form.Question
	// values describes what is counted: the question itself, or the item of a list of plain values.
	values   *form.Question
	answered int
	choices  []choice
	byValue  map[string]*choice
	other    int
	numbers  numbers

	members map[string]*counter
	places  []*counter
	rows    *counter
}

type choice struct {
	form.Choice
	count, first, rankSum int
	lastSeen              int // the answer that chose it last, since each counts once
}

func newCounter(q *form.Question) *counter {
	c := &counter{Question: q, values: q, members: map[string]*counter{}, byValue: map[string]*choice{}}
	for _, m := range q.Members {
		c.members[m.Key] = newCounter(m)
	}
	for _, p := range q.Places {
		c.places = append(c.places, newCounter(p))
	}
	if item := q.Item; item != nil && isPlain(item) && q.Places == nil && q.Choices == nil && !q.Numeric {
		c.values = item
	} else if item != nil {
		c.rows = newCounter(item)
	}
	c.choices = make([]choice, len(c.values.Choices))
	for i, offered := range c.values.Choices {
		c.choices[i].Choice = offered
		c.byValue[offered.Value.Canonical()] = &c.choices[i]
	}
	return c
}

func isPlain(q *form.Question) bool { return q.Members == nil && q.Places == nil && q.Item == nil }

func (c *counter) add(v *jsontree.Value) {
	blank := v.Is(jsontree.Null) || v.Is(jsontree.String) && v.Text == ""
	if blank && c.byValue[v.Canonical()] == nil {
		return
	}
	c.answered++
	if c.values != c.Question && v.Is(jsontree.Array) {
		for i, item := range v.Items {
			c.count(item, i+1)
		}
		return
	}
	c.count(v, 1)
	for _, m := range v.Members() {
		if below := c.members[m.Key]; below != nil {
			below.add(m.Value)
		}
	}
	for i, item := range v.List() {
		if i < len(c.places) {
			c.places[i].add(item)
		} else if c.rows != nil {
			c.rows.add(item)
		}
	}
}

func (c *counter) count(v *jsontree.Value, rank int) {
	if c.values.Numeric && v.Is(jsontree.Number) {
		c.numbers.add(v.Text)
	}
	if len(c.choices) == 0 {
		return
	}
	switch chosen := c.byValue[v.Canonical()]; {
	case chosen == nil:
		c.other++
	case chosen.lastSeen != c.answered:
		chosen.lastSeen = c.answered
		chosen.count++
		chosen.rankSum += rank
		if rank == 1 {
			chosen.first++
		}
	}
}

func (c *counter) appendTallies(summary wire.Summary, at place) wire.Summary {
	if c.Whole {
		label := strings.Join(append([]string{at.name(c.Question)}, c.OtherLabels...), " / ")
		tally := wire.Tally{Pointer: at.pointer, Label: label, Answered: c.answered, Counts: c.counts(), Other: c.other}
		tally.Currency, tally.MixedCurrencies, tally.Zoned = c.values.Currency(), c.values.MixesCurrencies(), c.values.Zoned
		tally.Min, tally.Mean, tally.Max = c.numbers.result()
		summary = append(summary, tally)
	}
	for _, m := range c.Members {
		summary = c.members[m.Key].appendTallies(summary, at.below(m))
	}
	for _, p := range c.places {
		if c.members[p.Key] == nil { // a value that may be an object or an array: no pointer stands twice
			summary = p.appendTallies(summary, at.below(p.Question))
		}
	}
	if c.rows != nil && c.members[anyRow] == nil {
		summary = c.rows.appendTallies(summary, place{at.pointer + "/" + anyRow, at.label})
	}
	return summary
}

// counts puts the most chosen first. Ties go to the better ranked, and then by the form's order.
func (c *counter) counts() []wire.Count {
	var counts []wire.Count
	for _, chosen := range c.choices {
		count := wire.Count{Value: chosen.Value.JSON(), Label: chosen.Name(), Count: chosen.count}
		if c.Ranked && chosen.count > 0 {
			count.First, count.MeanRank = chosen.first, float64(chosen.rankSum)/float64(chosen.count)
		}
		if chosen.count > 0 || !c.values.Worldwide {
			counts = append(counts, count)
		}
	}
	slices.SortStableFunc(counts, func(a, b wire.Count) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.MeanRank, b.MeanRank))
	})
	for i := range counts {
		counts[i].MeanRank = math.Round(100*counts[i].MeanRank) / 100
	}
	return counts
}
