package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

const connections = 32

// speed prints the table of speeds, a row as soon as it is known.
func (b *bench) speed(ctx context.Context) error {
	b.heading("Work", "Measured", "Server's CPU for each", "Target")
	for _, part := range []func(context.Context) error{b.throughput, b.againstEarlier, b.waking, b.footprint} {
		if err := part(ctx); err != nil {
			return err
		}
	}
	return nil
}

// contest is a load on Sayso, and how it should compare with a baseline.
type contest struct {
	name  string
	call  call
	times float64       // 0 for no target
	p99   time.Duration // 0 for no limit
}

func (b *bench) throughput(ctx context.Context) error {
	s, err := b.startSayso(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	r, err := s.create(openLink)
	if err != nil {
		return err
	}
	named, err := s.create("")
	var page bytes.Buffer
	if err := cmp.Or(err, s.once(r.visit(), &page)); err != nil {
		return err
	}
	post, err := r.post(page.Bytes())
	if err != nil {
		return err
	}
	plain, err := b.startBaselines(ctx, page.Bytes())
	if err != nil {
		return err
	}
	defer plain.stop()
	err = b.compare(ctx, plain, "(a)", "A plain handler inserts the answer, one commit each", r.answer(), s.process,
		contest{"Validated, durable 1 KB answers, from the page", post, 1.6, 40 * time.Millisecond},
		contest{"Validated, durable 1 KB answers, as JSON", r.answer(), 1.6, 40 * time.Millisecond},
		contest{"Creating a request with a five-field schema not seen before", s.creation(unique, ""), 1, 0})
	if err != nil {
		return err
	}
	return b.compare(ctx, plain, "(b)", "A plain handler returns the page's bytes", r.visit(), s.process,
		contest{"Form pages of five fields on an open link, whose visitors share a drawing", r.visit(), 0.4, 0},
		contest{"Form pages of five fields on a named link, drawn for each visit", named.visit(), 0.4, 0})
}

// compare runs a baseline and the contests that go by it. They take short turns, so that a machine's moods hit all alike.
func (b *bench) compare(ctx context.Context, plain *process, mark, name string, baseline call, server *process, contests ...contest) error {
	const turns = 5
	contests = slices.DeleteFunc(contests, func(c contest) bool { return !b.only.MatchString(c.name) })
	if len(contests) == 0 {
		return nil
	}
	contests = slices.Insert(contests, 0, contest{name: mark + " " + name, call: baseline})
	results := make([]result, len(contests))
	for turn := range 1 + turns {
		for i, c := range contests {
			target := server
			if i == 0 {
				target = plain
			}
			r, err := target.driveFor(ctx, b.each/turns, load{call: c.call, connections: connections})
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			if turn > 0 { // the first warms up
				results[i].add(r)
			}
		}
	}
	for i, r := range results {
		c, ratio := contests[i], r.rate()/results[0].rate()
		measured, target := fmt.Sprintf("%.0f a second, p99 %s", r.rate(), brief(r.quantile(0.99))), ""
		if i > 0 {
			measured += fmt.Sprintf("; %.2f× %s", ratio, mark)
		}
		if c.times > 0 {
			target = against(fmt.Sprintf("%g× %s", c.times, mark), ratio >= c.times)
		}
		if c.p99 > 0 {
			target += "; " + against("p99 "+brief(c.p99), r.quantile(0.99) < c.p99)
		}
		b.row(c.name, measured, brief(r.cpu/time.Duration(max(1, len(r.times)))), target)
	}
	return nil
}

// waking times from the sending of an answer, since its commit cannot be seen from outside. The figure so includes the commit.
func (b *bench) waking(ctx context.Context) error {
	name := fmt.Sprintf("Answer sent → a waiting agent has it, with %d others waiting", b.waiters)
	if !b.only.MatchString(name) {
		return nil
	}
	s, err := b.startSayso(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	requests, err := s.createMany(b.waiters+1+b.waiters/25, s.creation("form", "")) // with those that are answered
	if err != nil {
		return err
	}
	if err := s.restart(ctx); err != nil { // or the waiters would live in memory that creating has left
		return err
	}
	before := s.memory()
	waiters, err := s.await(requests)
	defer hangUp(waiters)
	if err != nil {
		return err
	}
	each := (s.memory() - before) / int64(len(waiters))
	wakes, err := s.wake(requests[b.waiters:], waiters[b.waiters:])
	if err != nil {
		return err
	}
	median := wakes.quantile(0.5)
	b.row(name, fmt.Sprintf("median %s, p99 %s; %d KB a waiter", brief(median), brief(wakes.quantile(0.99)), each/kilobyte), "",
		against("median 5ms", median < 5*time.Millisecond)+"; "+against("50 KB", each < 50*kilobyte))
	return nil
}

// await has an agent wait for each request. Hang up on them, after an error too.
func (s *sayso) await(requests []request) (waiters []*connection, err error) {
	for _, r := range requests {
		waiter, err := dial(s.address)
		if err != nil {
			return waiters, err
		}
		waiters = append(waiters, waiter)
		if _, err := waiter.Write(s.get(r.path("/status?wait=50")).request); err != nil {
			return waiters, err
		}
	}
	s.settle()
	return waiters, nil
}

func hangUp(waiters []*connection) {
	for _, waiter := range waiters {
		_ = waiter.Close() // nothing more is wanted of it
	}
}

// wake answers each request in turn, and times its waiter's reply.
func (s *sayso) wake(requests []request, waiters []*connection) (r result, err error) {
	person, err := dial(s.address)
	if err != nil {
		return r, err
	}
	defer person.Close()
	for i, request := range requests {
		var status bytes.Buffer
		answer, began := request.answer(), time.Now()
		_, err := person.Write(answer.request)
		err = cmp.Or(err, waiters[i].receive(s.get("").want, &status))
		r.times = append(r.times, time.Since(began))
		if err := cmp.Or(err, person.receive(answer.want, io.Discard)); err != nil {
			return r, err
		}
		if !bytes.Contains(status.Bytes(), []byte(`"responseId"`)) {
			return r, fmt.Errorf("a waiter came back without its answer: %s", &status)
		}
	}
	slices.Sort(r.times)
	return r, nil
}

// footprint takes the median of a few starts.
func (b *bench) footprint(ctx context.Context) error {
	const name = "Memory before the first request; stripped binary; start"
	if !b.only.MatchString(name) {
		return nil
	}
	s, err := b.startSayso(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	var starts []time.Duration
	for range 5 {
		if err := s.restart(ctx); err != nil {
			return err
		}
		starts = append(starts, s.startup)
	}
	slices.Sort(starts)
	s.settle()
	file, err := os.Stat(b.binary)
	if err != nil {
		return err
	}
	memory, start := s.memory(), starts[len(starts)/2]
	b.row(name, fmt.Sprintf("%s, of which %s are mapped files; %.1f MB; %s", mebibytes(memory), mebibytes(s.mapped()), float64(file.Size())/1e6, brief(start)), "",
		against("32 MiB", memory <= 32<<20)+"; "+against("35 MB", file.Size() <= 35e6)+"; "+against("100ms", start <= 100*time.Millisecond))
	return nil
}
