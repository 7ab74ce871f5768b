package retention

import (
	"slices"
	"testing"
	"time"

	"sayso/store"
)

func TestWhichJumpsAreHeld(t *testing.T) {
	const day = 24 * time.Hour
	type jumps = []store.ClockJump
	then := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	jump := func(seen, ahead, heldFor time.Duration) store.ClockJump {
		return store.ClockJump{SeenAt: then.Add(seen), Ahead: ahead, HeldFor: heldFor}
	}
	held := jumps{jump(0, 40*day, 5*time.Hour)}
	for name, c := range map[string]struct {
		before      jumps
		passed, ran time.Duration
		want        jumps
	}{
		"a month of running":           {nil, 30 * day, 30 * day, nil},
		"a night's stop":               {nil, 23 * time.Hour, 0, nil},
		"a weekend's stop":             {nil, 3 * day, 0, jumps{jump(3*day, 3*day, day)}},
		"a jump while running":         {nil, 40*day + time.Minute, time.Minute, jumps{jump(40*day+time.Minute, 40*day, day)}},
		"running counts off a hold":    {held, time.Hour, time.Hour, jumps{jump(0, 40*day, 4*time.Hour)}},
		"a stop does not":              {held, 10 * time.Hour, 0, held},
		"a hold ends":                  {held, 5 * time.Hour, 5 * time.Hour, nil},
		"each jump has its own day":    {held, 2 * day, 0, jumps{held[0], jump(2*day, 2*day, day)}},
		"a week ends a hold too":       {held, 7 * day, 0, jumps{jump(7*day, 7*day, day)}},
		"put right, after a stop":      {held, -40*day + time.Hour, 0, nil},
		"put right in part":            {held, -30 * day, 0, jumps{jump(0, 10*day, 5*time.Hour)}},
		"put back with nothing held":   {nil, -2 * day, 0, nil},
		"put back further than it was": {held, -50 * day, 0, nil},
	} {
		got, _ := jumpsAfter(store.ClockRecord{RanAt: then, Jumps: c.before}, then.Add(c.passed), c.ran)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	if got, _ := jumpsAfter(store.ClockRecord{}, then, 0); got != nil {
		t.Errorf("a new database has %v", got)
	}
}
