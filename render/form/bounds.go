package form

import (
	"math/big"
	"strconv"

	"sayso/render/schema"
)

// bounds are the tightest limits of a field's parts. A count of -1 is no limit.
type bounds struct {
	low, high            *big.Rat
	aboveLow, belowHigh  bool // the limit itself is excluded
	step                 *big.Rat
	minLength, maxLength int
	minItems, maxItems   int
}

func boundsOf(parts []*schema.Schema, whole bool) bounds {
	b := bounds{minLength: -1, maxLength: -1, minItems: -1, maxItems: -1}
	for _, p := range parts {
		b.raise(p.Minimum, false)
		b.raise(p.ExclusiveMinimum, true)
		b.lower(p.Maximum, false)
		b.lower(p.ExclusiveMaximum, true)
		if p.MultipleOf != nil {
			b.step = p.MultipleOf
		}
		b.minLength, b.maxLength = max(b.minLength, p.MinLength), tighter(b.maxLength, p.MaxLength)
		b.minItems, b.maxItems = max(b.minItems, p.MinItems), tighter(b.maxItems, p.MaxItems)
	}
	if whole && b.aboveLow && b.low.IsInt() {
		b.low, b.aboveLow = new(big.Rat).Add(b.low, big.NewRat(1, 1)), false
	}
	if whole && b.belowHigh && b.high.IsInt() {
		b.high, b.belowHigh = new(big.Rat).Sub(b.high, big.NewRat(1, 1)), false
	}
	return b
}

func (b *bounds) raise(limit *big.Rat, excluded bool) {
	if meant(limit) && (b.low == nil || limit.Cmp(b.low) > 0 || excluded && limit.Cmp(b.low) == 0) {
		b.low, b.aboveLow = limit, excluded
	}
}

func (b *bounds) lower(limit *big.Rat, excluded bool) {
	if meant(limit) && (b.high == nil || limit.Cmp(b.high) < 0 || excluded && limit.Cmp(b.high) == 0) {
		b.high, b.belowHigh = limit, excluded
	}
}

// meant is false for the ±(2^53−1) that zod puts on every integer, which is no news to a person.
func meant(limit *big.Rat) bool {
	const bits = 53
	if limit == nil {
		return false
	}
	return limit.Num().BitLen() < bits || new(big.Rat).Abs(limit).Cmp(big.NewRat(1<<bits-1, 1)) < 0
}

func tighter(a, b int) int {
	if a < 0 || b < 0 {
		return max(a, b)
	}
	return min(a, b)
}

// decimal writes a number from a schema in full.
func decimal(r *big.Rat) string {
	if r.IsInt() && r.Num().IsInt64() {
		return strconv.FormatInt(r.Num().Int64(), 10)
	}
	digits, _ := r.FloatPrec()
	return r.FloatString(digits)
}
