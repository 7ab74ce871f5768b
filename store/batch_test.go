package store

import (
	"context"
	"strconv"
	"sync"
	"testing"
	"time"
)

func TestBatchesLeaveAnotherProcessItsTurn(t *testing.T) {
	onBoth(t, func(t *testing.T, source Source) {
		deleting, answering := openAt(t, source), openAt(t, source)
		ctx, stop := context.WithCancel(t.Context())
		var batches sync.WaitGroup
		defer batches.Wait()
		defer stop()
		holding := make(chan struct{})
		batches.Go(func() {
			for ctx.Err() == nil {
				_ = deleting.WriteBatch(ctx, func(*Tx) error { // it fails only at the end
					select {
					case holding <- struct{}{}:
					default:
					}
					time.Sleep(40 * time.Millisecond) // SQLite's lock goes by the real clock
					return nil
				})
			}
		})
		for i := range 3 {
			<-holding
			if err := answering.Write(ctx, addKey(strconv.Itoa(i))); err != nil {
				t.Fatal(err)
			}
		}
	})
}
