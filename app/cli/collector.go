package cli

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// garbageRoom is how much garbage may gather between two collections, however little of the heap is live.
	garbageRoom = 64 << 20
	// smallestHeap is the runtime's least goal for the heap, which it scales by GOGC too.
	smallestHeap = 4 << 20
	// pacingInterval is too short for a burst to fill garbageRoom. runtime.AddCleanup would tell of a collection only once all is swept.
	pacingInterval = 50 * time.Millisecond
	defaultGOGC    = 100
)

// paceCollector keeps the collector from running all the time, as it would for a live heap as small as the server's.
// A high GOGC that is set once would also multiply the memory that a burst of large bodies takes. An operator's own GOGC stands.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	tick := time.Tick(pacingInterval)
	inForce := defaultGOGC
	for {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
		if wanted := collectorPercent(); wanted != inForce { // setting it stops the world
			debug.SetGCPercent(wanted)
			inForce = wanted
		}
	}
}

// collectorPercent returns the GOGC that leaves garbageRoom, or the default where that leaves more.
// GOGC is a percentage of the live heap, the stacks and the globals together.
func collectorPercent() int {
	parts := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	metrics.Read(parts)
	var live float64
	for _, part := range parts {
		live += float64(part.Value.Uint64())
	}
	return max(defaultGOGC, int(100*garbageRoom/max(live, smallestHeap)))
}
