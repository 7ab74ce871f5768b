package fault

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAnOutageFillsNoLogAndHidesNoOtherFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var text strings.Builder
		log := SparingOutages(slog.New(slog.NewTextHandler(&text, nil)))
		for range 3 {
			for range 100 {
				Log(t.Context(), log, &Error{Code: Unavailable, Cause: errors.New("away")})
				Log(t.Context(), log, errors.New("broken"))
			}
			time.Sleep(time.Second)
		}
		if away, broken := strings.Count(text.String(), "away"), strings.Count(text.String(), "broken"); away != 12 || broken != 300 {
			t.Errorf("got %d and %d lines", away, broken)
		}
	})
}
