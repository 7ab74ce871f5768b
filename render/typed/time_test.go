package typed_test

import (
	"errors"
	"slices"
	"testing"
	"time"
	_ "time/tzdata"

	"sayso/render/typed"
)

func berlin(t *testing.T) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func TestDate(t *testing.T) {
	for _, text := range []string{"2027-03-01", "2027/3/1", "1.3.2027", "２０２７年３月１日", "\u200e2027-\u200e03-\u200e01"} {
		if day, _ := typed.Date(text); day.Format(time.DateOnly) != "2027-03-01" {
			t.Errorf("%q: got %v", text, day)
		}
	}
	for _, text := range []string{"2027-02-30", "3/1/2027", "1.3.27", "20271-03-01"} {
		if day, ok := typed.Date(text); ok {
			t.Errorf("%q: got %v", text, day)
		}
	}
}

func TestMoment(t *testing.T) {
	for _, c := range []struct {
		text, shown, want string
		err               error
	}{
		{"2027-03-01T09:00", "2027-03-01T09:00", "2027-03-01T09:00:00+01:00", nil},
		{"2027-07-01 09:00:05.5", "2027-07-01T09:00:05", "2027-07-01T09:00:05.5+02:00", nil},
		{"2027-07-01t09:00:00z", "2027-07-01T11:00", "2027-07-01T09:00:00Z", nil},
		{"2027-03-28T02:30:00", "2027-03-28T02:30", "", typed.ErrSkipped},
		{"2027-10-31T02:30", "2027-10-31T02:30", "2027-10-31T02:30:00+02:00", nil},
		{"2027-10-31T03:00", "2027-10-31T03:00", "2027-10-31T03:00:00+01:00", nil},
		{"2027-03-28T03:00", "2027-03-28T03:00", "2027-03-28T03:00:00+02:00", nil},
		{"2027-03-01", "", "", typed.ErrNotMoment},
	} {
		moment, err := typed.Moment(c.text, berlin(t))
		if !errors.Is(err, c.err) || err == nil && typed.MomentSpellings(moment)[0] != c.want {
			t.Errorf("%s: got %v and %v, want %s and %v", c.text, moment, err, c.want, c.err)
		}
		if shown, _ := typed.ShowMoment(c.text, berlin(t)); shown != c.shown {
			t.Errorf("%s is shown as %q, want %q", c.text, shown, c.shown)
		}
	}
}

func TestClock(t *testing.T) {
	today := time.Date(2027, 1, 15, 12, 0, 0, 0, berlin(t))
	for text, want := range map[string][]string{
		"9:30":           {"09:30", "09:30:00", "09:30:00+01:00", "08:30:00Z"},
		"09:30:15-05:00": {"09:30:15", "09:30:15-05:00", "14:30:15Z"},
		"25:00":          nil,
	} {
		if got := typed.Clock(text, today); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
