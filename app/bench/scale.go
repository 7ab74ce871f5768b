package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"
)

// figure is what one kind of work came to in one store.
type figure struct {
	name string
	time time.Duration
	// Of bulk work, which may grow with the data: the most memory in use, and how answers fared meanwhile.
	bulk      bool
	memory    int64
	growth    int64 // of the data directory, at its most
	meanwhile result
}

func (f figure) String() string {
	if !f.bulk {
		return brief(f.time)
	}
	return fmt.Sprintf("%s, %s; %d of %d answers failed, slowest %s", brief(f.time), mebibytes(f.memory),
		f.meanwhile.failed, f.meanwhile.failed+len(f.meanwhile.times), brief(f.meanwhile.quantile(1)))
}

// scale prints a table for responses that are spread over many requests, and one for those on a single one.
func (b *bench) scale(ctx context.Context) error {
	for _, spread := range []bool{true, false} {
		heading := []string{"Responses, all on one request"}
		if spread {
			heading[0] = fmt.Sprintf("Responses, %d on each request", perRequest)
		}
		var stores [][]figure
		for _, size := range b.sizes {
			fmt.Fprintf(os.Stderr, "%s: %d\n", heading[0], size)
			figures, err := b.measureStore(ctx, size, spread)
			if err != nil {
				return err
			}
			heading, stores = append(heading, fmt.Sprint(size)), append(stores, figures)
		}
		b.heading(append(heading, "Largest against smallest")...)
		for i, f := range stores[0] {
			var figures []figure
			cells := []string{f.name}
			for _, store := range stores {
				figures, cells = append(figures, store[i]), append(cells, store[i].String())
			}
			b.row(append(cells, judge(figures, float64(b.sizes[len(b.sizes)-1])/float64(b.sizes[0])))...)
		}
		_, _ = fmt.Fprintln(b.out) // there is nowhere left to report it
	}
	return nil
}

// judge holds one kind of work to its targets, given how much the data grew.
func judge(figures []figure, growth float64) string {
	first, last := figures[0], figures[len(figures)-1]
	ratio := float64(last.time) / float64(first.time)
	if !first.bulk {
		return fmt.Sprintf("%.1f×; %s", ratio, against("2×", ratio <= 2))
	}
	failed := slices.ContainsFunc(figures, func(f figure) bool { return f.meanwhile.failed > 0 })
	before := figures[max(0, len(figures)-2)] // not the first, which may be too small to fill SQLite's caches
	return fmt.Sprintf("%.1f× for %g× the data; memory %.1f× the size before; %s", ratio, growth, float64(last.memory)/float64(before.memory), against("no failure", !failed))
}

// trial is a server on a filled store.
type trial struct {
	*sayso
	hooks *receiver
	// full has responses, and hooked a webhook. bystander is answered during bulk work.
	full, hooked, bystander request
}

func (b *bench) measureStore(ctx context.Context, size int, spread bool) ([]figure, error) {
	s, err := b.startSayso(ctx)
	if err != nil {
		return nil, err
	}
	defer s.close()
	t := &trial{sayso: s}
	t.hooks, err = startReceiver()
	if err != nil {
		return nil, err
	}
	defer t.hooks.close()
	var errs [3]error
	t.full, errs[0] = s.create(openLink)
	t.hooked, errs[1] = s.create(openLink + `,"webhookUrl":"` + t.hooks.url + `"`)
	t.bystander, errs[2] = s.create(openLink)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	s.stop()
	if err := cmp.Or(s.fill(ctx, t.full, size, spread), s.analyse(), s.restart(ctx)); err != nil {
		return nil, err
	}
	answered := t.full
	if spread { // where that one is to stay as small as the others
		answered = t.bystander
	}
	figures, err := b.measureCalls(ctx, t, answered)
	if err != nil {
		return nil, err
	}
	bulk, err := b.measureReading(ctx, t)
	return append(figures, bulk...), err
}
