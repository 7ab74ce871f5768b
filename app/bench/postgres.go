package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"sayso/app/keyring"
	"sayso/store/postgrestest"
)

// addedDelay stands for the way to a server in another building.
const addedDelay = time.Millisecond

func (b *bench) newDatabase() (url string, err error) {
	name, err := b.postgres.CreateDatabase("template1")
	return b.postgres.URL(name), err
}

func (b *bench) startOnPostgres(ctx context.Context, url string) (*sayso, error) {
	secret := filepath.Join(b.dir, keyring.FileName)
	if err := keyring.Create(secret); err != nil {
		return nil, err
	}
	s, err := b.startBinary(ctx, b.binary, "SAYSO_DATABASE_URL="+url, "SAYSO_SECRET_KEY_FILE="+secret, "SAYSO_BASE_URL=http://127.0.0.1")
	if err != nil {
		return nil, err
	}
	s.databaseURL = url
	return s, nil
}

// startBeside starts a second node on the database of the first.
func (b *bench) startBeside(ctx context.Context, first *sayso) (*sayso, error) {
	home, err := os.MkdirTemp(b.dir, "home-")
	if err != nil {
		return nil, err
	}
	second := *first
	second.home, second.process = home, nil
	return &second, second.restart(ctx)
}

// analyse does at once what PostgreSQL does by itself while a store grows, and would otherwise do during the timing.
func (s *sayso) analyse() error {
	if s.databaseURL == "" {
		return nil
	}
	return postgrestest.Exec(s.databaseURL, "VACUUM ANALYZE")
}

// route is a way to a new database.
type route struct {
	// name begins each of its rows, and mark stands for its baseline.
	name, mark, url string
}

// speedOnPostgres prints a table of speeds, and one of round trips.
func (b *bench) speedOnPostgres(ctx context.Context) error {
	b.heading("Work", "Measured", "Server's CPU for each, without PostgreSQL's", "Target")
	near, nearErr := b.newDatabase()
	far, farErr := b.newDatabase()
	if err := cmp.Or(nearErr, farErr); err != nil {
		return err
	}
	if err := b.speedOn(ctx, route{"On loopback", "(d)", near}); err != nil {
		return err
	}
	network, err := postgrestest.NewNetwork(far, addedDelay)
	if err != nil {
		return err
	}
	defer network.Close()
	slow := route{"With " + brief(addedDelay) + " added", "(e)", network.URL}
	if err := b.checkDelay(ctx, slow, far); err != nil {
		return err
	}
	if err := b.speedOn(ctx, slow); err != nil {
		return err
	}
	return b.roundTrips(ctx)
}

func (b *bench) speedOn(ctx context.Context, by route) error {
	s, err := b.startOnPostgres(ctx, by.url)
	if err != nil {
		return err
	}
	defer s.close()
	if err := b.throughputOn(ctx, by, s); err != nil {
		return err
	}
	return b.wakingAcrossNodes(ctx, by, s)
}

func (b *bench) throughputOn(ctx context.Context, by route, s *sayso) error {
	r, post, err := s.openWithPost()
	if err != nil {
		return err
	}
	plain, err := b.startSelf(ctx, postgresBaselineVariable+"="+by.url)
	if err != nil {
		return err
	}
	defer plain.stop()
	return b.compare(ctx, plain, by.mark, by.name+": a plain handler inserts the answer, one commit each", r.answer(), s.process,
		contest{name: by.name + ": validated, durable 1 KB answers, from the page", call: post},
		contest{name: by.name + ": validated, durable 1 KB answers, as JSON", call: r.answer()},
		contest{name: by.name + ": creating a request with a five-field schema not seen before", call: s.creation(unique, "")})
}

// openWithPost makes an open link, and returns the call that answers it from its page.
func (s *sayso) openWithPost() (request, call, error) {
	r, err := s.create(openLink)
	if err != nil {
		return r, call{}, err
	}
	var page bytes.Buffer
	if err := s.once(r.visit(), &page); err != nil {
		return r, call{}, err
	}
	post, err := r.post(page.Bytes())
	return r, post, err
}

// samples is how many calls a row times one by one: 500 at the usual length.
func (b *bench) samples() int { return max(2, int(b.each/(10*time.Millisecond))) }

// wakingAcrossNodes includes the commit, as waking does.
func (b *bench) wakingAcrossNodes(ctx context.Context, by route, answered *sayso) error {
	name := by.name + ": answer sent to one node → an agent that waits on another has it"
	if !b.only.MatchString(name) {
		return nil
	}
	awaited, err := b.startBeside(ctx, answered)
	if err != nil {
		return err
	}
	defer awaited.close()
	requests, err := answered.createMany(b.samples(), answered.creation("form", ""))
	if err != nil {
		return err
	}
	waiters, err := awaited.await(requests)
	defer hangUp(waiters)
	if err != nil {
		return err
	}
	wakes, err := answered.wake(requests, waiters)
	if err != nil {
		return err
	}
	median := wakes.quantile(0.5)
	b.row(name, fmt.Sprintf("median %s, p99 %s", brief(median), brief(wakes.quantile(0.99))), "", against("median 20ms", median < 20*time.Millisecond))
	return nil
}

// checkDelay shows what is really added, since a sleep runs over and the relay takes time too.
func (b *bench) checkDelay(ctx context.Context, slow route, directURL string) error {
	name := slow.name + ": one round trip"
	if !b.only.MatchString(name) {
		return nil
	}
	delayed, delayedErr := b.timeRoundTrip(ctx, slow.url)
	direct, directErr := b.timeRoundTrip(ctx, directURL)
	if err := cmp.Or(delayedErr, directErr); err != nil {
		return err
	}
	b.row(name, fmt.Sprintf("median %s, against %s on loopback", brief(delayed), brief(direct)), "", "")
	return nil
}

func (b *bench) timeRoundTrip(ctx context.Context, url string) (median time.Duration, err error) {
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return 0, err
	}
	var times []time.Duration
	for err == nil && len(times) < b.samples() {
		began := time.Now()
		err = conn.ExecParams(ctx, "SELECT", nil, nil, nil, nil).Read().Err
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	return times[len(times)/2], cmp.Or(err, conn.Close(ctx))
}
