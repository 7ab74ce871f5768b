package locale

import (
	"testing"
	"time"
)

func TestDates(t *testing.T) {
	zone, _ := Zone("America/New_York")
	at, set := time.Date(2027, time.March, 1, 15, 4, 0, 0, zone), NewSet()
	for tag, want := range map[string][2]string{
		"en":    {"Monday, 1 March 2027", "1 March 2027, 15:04 (America/New York)"},
		"en-US": {"Monday, March 1, 2027", "March 1, 2027, 3:04 PM (America/New York)"},
		"es":    {"lunes, 1 de marzo de 2027", "1 de marzo de 2027, 15:04 (America/New York)"},
		"pt":    {"segunda-feira, 1 de março de 2027", "1 de março de 2027, 15:04 (America/New York)"},
		"fr":    {"lundi 1er mars 2027", "1er mars 2027 à 15:04 (America/New York)"},
		"de":    {"Montag, 1. März 2027", "1. März 2027, 15:04 Uhr (America/New York)"},
		"it":    {"lunedì 1 marzo 2027", "1 marzo 2027, ore 15:04 (America/New York)"},
		"ja":    {"2027年3月1日（月）", "2027年3月1日 15:04（America/New York）"},
		"zh":    {"2027年3月1日 星期一", "2027年3月1日 15:04（America/New York）"},
	} {
		if l := set.Pick(tag); [2]string{l.Day(at), l.Moment(at)} != want {
			t.Errorf("%s: got %q and %q, want %q", tag, l.Day(at), l.Moment(at), want)
		}
	}
}

func TestZone(t *testing.T) {
	for _, offered := range Zones() {
		if _, ok := Zone(offered.Code); !ok {
			t.Errorf("%s is offered and unknown", offered.Code)
		}
	}
	for name, want := range map[string]bool{"Asia/Calcutta": true, "": false, "Local": false, "Mars/Olympus": false, "../UTC": false} {
		if _, got := Zone(name); got != want {
			t.Errorf("Zone(%q) is known: %t, want %t", name, got, want)
		}
	}
}
