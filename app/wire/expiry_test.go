package wire

import (
	"errors"
	"testing"
)

func TestEverySpellingOfAnExpiry(t *testing.T) {
	for want, texts := range map[string][]string{
		"2027-03-05T16:00:00Z": {
			"2027-03-05T16:00:00Z", "2027-03-05T17:00:00+01:00", "2027-03-05T17:00+01:00", " 2027-03-05t16:00:00.000z ", "2027-03-05 17:00:00+01", "2027-03-05T21:30:00+0530",
			"2027-03-05 11:00:00 -0500", "2027-03-05 16:00 UTC", "2027-03-05T17:00+01:00[Europe/Paris]", "2027-03-06T01:00:00+09:00",
		},
		"2027-03-05T16:00:00.123Z": {"2027-03-05T16:00:00.123456+00:00"},
		"2d":                       {"48h", "P2D", "172800"},
	} {
		for _, text := range texts {
			if got, err := ParseExpiry(text); err != nil || unquoted(Encode(got)) != want {
				t.Errorf("%q: got %s, %v; want %s", text, Encode(got), err, want)
			}
		}
	}
}

func TestAnExpiryThatNamesNoMomentIsRefusedWithItsCause(t *testing.T) {
	for want, texts := range map[error][]string{
		errNoOffset: {"2027-03-05", "2027-03-05T17:00", "2027-03-05 17:00:00", "2027-03-05T17:00:00.5", "2027-03-05T17:00[Europe/Paris]"},
		errNoTime:   {"2027-02-30T17:00:00Z", "2027-03-05T25:00:00Z", "2027-03-05T17:00:00+99:00", "0001-01-01T00:00:00Z", "9999-12-31T23:00:00-05:00"},
		errExpiry:   {"", "Friday", "05/03/2027", "2027-03-05 17:00 CST"},
	} {
		for _, text := range texts {
			if _, err := ParseExpiry(text); !errors.Is(err, want) {
				t.Errorf("%q: got %v, want %v", text, err, want)
			}
		}
	}
}
