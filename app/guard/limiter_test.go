package guard_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/config"
	"sayso/app/guard"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc) //nolint:gosec // it is far below the limit
}

func TestALimiterKeepsANameWithoutTheTextThatItCameIn(t *testing.T) {
	links := guard.NewLimits(config.Limits{Enabled: true, PerLink: config.Rate{Count: 1, Per: time.Hour}}, clockwork.NewFakeClock()).Link
	before := liveHeap()
	for i := range 1000 {
		token, _, _ := strings.Cut(fmt.Sprint(i, "?", strings.Repeat("q", 60_000)), "?")
		if err := links.Take(token); err != nil {
			t.Fatal(err)
		}
	}
	if grown := liveHeap() - before; grown > 5_000_000 {
		t.Errorf("1000 names take %d bytes", grown)
	}
	if links.Take("0") == nil {
		t.Error("the first name was forgotten")
	}
}
