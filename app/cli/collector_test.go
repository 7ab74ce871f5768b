package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

func TestGarbageRoomFollowsTheLiveHeapOnlyWhereThatIsLarger(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for live, want := range map[uint64]uint64{0: garbageRoom, garbageRoom / 2: garbageRoom, 3 * garbageRoom: 3 * garbageRoom} {
		held := make([]byte, live)
		runtime.GC()
		debug.SetGCPercent(collectorPercent())
		heap := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}, {Name: "/gc/heap/live:bytes"}}
		metrics.Read(heap)
		runtime.KeepAlive(held)

		room := heap[0].Value.Uint64() - heap[1].Value.Uint64()
		if room < want*9/10 || room > want*11/10 {
			t.Errorf("with %d MiB held there is room for %d MiB of garbage, want %d", live>>20, room>>20, want>>20)
		}
	}
}
