package schema

import "math"

// maxFanOut bounds how many subschemas one value is checked against. Unions
// that refer to unions double it with every level.
const maxFanOut = 10_000

const loopAdvice = "These references form an endless loop. Let the recursion go through a property or an array's items."

// fanOut counts the subschemas that a value at s is checked against, and
// refuses a loop or a count that would take too long.
func (g *Graph) fanOut(s *Schema, known map[*Schema]int) int {
	const counting = -1
	if known[s] == counting {
		g.fail(Refuse(s.Pointer, loopAdvice))
	}
	if known[s] != 0 || g.refusal != nil {
		return known[s]
	}
	known[s] = counting
	total := 1
	for _, sub := range append(s.sameValue(), s.Not) {
		if sub != nil {
			total += g.fanOut(sub, known)
		}
	}
	if total > maxFanOut {
		g.fail(Refuse(s.Pointer, "Checking one value here would take more than %d steps. Flatten the nested anyOf, oneOf and allOf.", maxFanOut))
	}
	known[s] = total
	return total
}

// cycles finds the schemas that contain themselves, by Tarjan's algorithm. A
// cycle may be optional at any one of its steps, so all of them are marked.
type cycles struct {
	order map[*Schema]int // in which they were reached, from 1
	stack []*Schema
}

// mark returns the order of the earliest unfinished schema that s leads to.
func (c *cycles) mark(s *Schema) int {
	const finished = math.MaxInt
	if order, reached := c.order[s]; reached {
		return order
	}
	own, bottom := len(c.order)+1, len(c.stack)
	c.order[s], c.stack = own, append(c.stack, s)
	earliest := finished
	for _, sub := range s.drawn() {
		earliest = min(earliest, c.mark(sub))
	}
	s.Recursive = earliest <= own
	if earliest < own {
		return earliest
	}
	for _, done := range c.stack[bottom:] {
		c.order[done] = finished
	}
	c.stack = c.stack[:bottom]
	return finished
}
