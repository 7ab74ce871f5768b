package app_test

import (
	"strings"
	"testing"
	"time"

	"sayso/app"
	"sayso/app/keyring"
	"sayso/app/retention"
	"sayso/store"
	"sayso/store/storetest"
)

func secretIn(t testing.TB, path string) store.Secret {
	return app.StoreSecret(must(keyring.Load(path))(t))
}

// openStore opens the site's database as another process would. The caller closes it.
func (s *site) openStore() *store.DB {
	s.t.Helper()
	return must(store.Open(s.t.Context(), must(s.config.Source())(s.t), secretIn(s.t, s.config.SecretKeyPath()), store.Options{}))(s.t)
}

func (s *site) seize() *storetest.Seizure {
	s.t.Helper()
	secret := secretIn(s.t, s.config.SecretKeyPath()).Key
	if s.config.SharesDatabase() {
		return storetest.SeizePostgres(s.t, s.config.DatabaseURL.Text, secret)
	}
	return storetest.Seize(s.t, s.config.DataDir, secret)
}

// files returns every byte in the data directory or in PostgreSQL's rows, and what all its rows decrypt to.
func (s *site) files() string {
	s.t.Helper()
	return readable(s.seize())
}

func readable(seized *storetest.Seizure) string {
	return string(seized.Bytes) + seized.Decrypt(seized.Rows)
}

// lacksMarker reports whether no row holds a text, and no key is left that could open a deleted one.
func (s *site) lacksMarker(marker string) bool {
	seized := s.seize()
	return seized.DeadKeys() == 0 && !strings.Contains(strings.ToLower(readable(seized)), marker)
}

func (s *site) purge() {
	s.t.Helper()
	must(s.Purge(s.t.Context(), operator, retention.PurgeOptions{}))(s.t)
}

// forgets checks that after a purge nothing in the data directory gives a text away.
func (s *site) forgets(marker string) {
	s.t.Helper()
	s.purge()
	equal(s.t, s.lacksMarker(marker), true)
}

// withinAMinute moves the clock on by no more than that, in steps that each have the server empty its WAL.
func (s *site) withinAMinute(what string, holds func() bool) {
	s.t.Helper()
	const step = 10 * time.Second
	for range time.Minute / step {
		s.waiters(0)
		s.clock.Advance(step)
		// A read of this test's own may be in the way of one try.
		for range 20 {
			if holds() {
				return
			}
			<-time.After(25 * time.Millisecond)
		}
	}
	s.t.Fatalf("gave up waiting for %s\n%s", what, s.log)
}
