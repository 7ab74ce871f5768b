package search

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
)

func TestACallerWaitsForOneStretchOfAnotherHoweverManySearchesThatHas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns := newTurns()
		first, _ := turns.take(t.Context(), 1)
		var order []int64 // only whoever has the turn touches it
		for _, caller := range []int64{1, 1, 1, 2, 3} {
			go func() {
				done, _ := turns.take(t.Context(), caller)
				order = append(order, caller)
				done()
			}()
			synctest.Wait()
		}
		first()
		synctest.Wait()
		if !slices.Equal(order, []int64{2, 3, 1, 1, 1}) {
			t.Errorf("got %v", order)
		}
	})
}

func TestACallerWhoLeavesGivesUpTheirPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns := newTurns()
		first, _ := turns.take(t.Context(), 1)
		ctx, leave := context.WithCancel(t.Context())
		go func() {
			if _, err := turns.take(ctx, 2); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		}()
		synctest.Wait()
		leave()
		synctest.Wait()
		first()
		if _, err := turns.take(t.Context(), 2); err != nil {
			t.Error(err)
		}
	})
}
