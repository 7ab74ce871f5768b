package pipeline

import (
	"bytes"
	"slices"
)

// Expect holds back a SELECT that is likely to be asked soon. Its result comes with the next round
// trip, and answers the same Query until a statement of another kind or a new attempt begins.
func (c *Conn) Expect(sql string, args ...any) {
	if !c.open || c.hold(sql, args) != nil { // the Query will say what is wrong
		return
	}
	s := &c.held[len(c.held)-1]
	s.answer = &Result{}
	c.expected = append(c.expected, *s)
}

// answerTo returns where the result of an expected query is or will be, or nil.
func (c *Conn) answerTo(query statement) *Result {
	sameValue := func(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }
	for _, s := range c.expected {
		if s.signature == query.signature && slices.EqualFunc(s.values, query.values, sameValue) {
			return s.answer
		}
	}
	return nil
}
