package ask

import (
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/config"
	"sayso/app/core"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/render/locale"
	"sayso/store"
)

// BenchmarkAnswer records answers from 32 writers, with and without the group commit.
func BenchmarkAnswer(b *testing.B) {
	b.Run("grouped", func(b *testing.B) { benchmarkAnswer(b, store.Options{}) })
	b.Run("one commit each", func(b *testing.B) { benchmarkAnswer(b, store.Options{MaxGroup: 1}) })
}

func benchmarkAnswer(b *testing.B, options store.Options) {
	check := func(err error) {
		if b.Helper(); err != nil {
			b.Fatal(err)
		}
	}
	ctx, dir := b.Context(), b.TempDir()
	check(keyring.Create(filepath.Join(dir, keyring.FileName)))
	keys, err := keyring.Load(filepath.Join(dir, keyring.FileName))
	check(err)
	db, err := store.Open(b.Context(), store.Source{Dir: dir}, store.Secret{Key: keys.StorageSecret()}, options)
	check(err)
	defer db.Close()
	s := New(core.New(core.Parts{DB: db, Keyring: keys, Locales: locale.NewSet(), Clock: clockwork.NewRealClock(), Log: slog.New(slog.DiscardHandler), Config: config.Default()}))
	created, err := s.Create(ctx, identity.Local(), wire.CreateInput{Title: "a", Audience: &wire.Audience{Kind: wire.AudienceOpen, MaxSubmissions: new(maxSubmissions)}})
	check(err)
	link, err := s.Link(ctx, keys.LinkToken(created.RequestID, 0))
	check(err)
	sub := Submission{Decision: wire.DecisionAnswered, Data: wire.JSON(`{"answer":"1 Mill Lane, Leeds"}`), Locale: locale.NewSet().Pick(), Zone: time.UTC}

	b.ResetTimer()
	var taken atomic.Int64
	var writers sync.WaitGroup
	for range 32 {
		writers.Go(func() {
			for taken.Add(1) <= int64(b.N) {
				if _, err := s.Submit(ctx, link, sub); err != nil {
					b.Error(err)
				}
			}
		})
	}
	writers.Wait()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "answers/s")
}
