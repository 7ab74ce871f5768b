package wire

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Summary is the tallies of a request's fields, in the form's order. As JSON it is an object, keyed by pointer.
type Summary []Tally

// Tally sums up the answers to one field.
type Tally struct {
	// Pointer has * for any row of a list.
	Pointer string `json:"-"`
	Label   string `json:"-"`
	// Currency is that of its numbers, if they have one. Zoned says that the labels of its Counts have times.
	Currency string `json:"-"`
	Zoned    bool   `json:"-"`
	// MixedCurrencies says that its numbers may be amounts in several currencies.
	MixedCurrencies bool `json:"-"`
	// Answered is how many responses have a value here; within a list, how many rows.
	Answered int `json:"answered"`
	// Counts are those of a choice, the most chosen first. Other counts the values that are none of its options.
	Counts []Count `json:"counts,omitempty"`
	Other  int     `json:"other,omitzero"`
	// These are numbers, where any were given. Min and Max keep every digit.
	Min  JSON `json:"min,omitzero"`
	Mean JSON `json:"mean,omitzero"`
	Max  JSON `json:"max,omitzero"`
}

// Count is how often an option was chosen.
type Count struct {
	Value JSON   `json:"value"`
	Label string `json:"-"`
	Count int    `json:"count"`
	// In a ranking: how often it came first, and its mean place, from 1, with those who ranked it.
	First    int     `json:"first,omitzero"`
	MeanRank float64 `json:"meanRank,omitzero"`
}

// MarshalJSONTo writes the object.
func (s Summary) MarshalJSONTo(enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, tally := range s {
		if err := errors.Join(enc.WriteToken(jsontext.String(tally.Pointer)), json.MarshalEncode(enc, tally)); err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}

// UnmarshalJSONFrom reads the object, and keeps its order.
func (s *Summary) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	*s = nil
	start, err := dec.ReadToken()
	if err != nil || start.Kind() == 'n' {
		return err
	}
	if start.Kind() != '{' {
		return errors.New("a summary is an object")
	}
	*s = Summary{}
	for dec.PeekKind() != '}' {
		var tally Tally
		if err := errors.Join(json.UnmarshalDecode(dec, &tally.Pointer), json.UnmarshalDecode(dec, &tally)); err != nil {
			return err
		}
		*s = append(*s, tally)
	}
	_, err = dec.ReadToken()
	return err
}
