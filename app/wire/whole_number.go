package wire

import (
	"errors"
	"math/big"
	"strconv"
)

var errNotWhole = errors.New("this must be a whole number")

// wholeNumber is an int that is read by its value, as JSON Schema has it. Clients that
// keep every number as a float write 25 as 25.0 or 2.5e1.
type wholeNumber int

// UnmarshalJSON reads a number with no fraction.
func (n *wholeNumber) UnmarshalJSON(data []byte) error {
	const longest = 64 // exact arithmetic on more digits would be slow
	if JSON(data).Kind() != '0' || len(data) > longest {
		return errNotWhole
	}
	exact, ok := new(big.Rat).SetString(string(data))
	if !ok || !exact.IsInt() || exact.Num().BitLen() >= strconv.IntSize {
		return errNotWhole
	}
	*n = wholeNumber(exact.Num().Int64())
	return nil
}
