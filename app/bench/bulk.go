package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"
)

// bulkWork returns the most memory that a command of its own took.
type bulkWork func(context.Context) (memory int64, err error)

// bulkRow is work on all the data. prepare, if there is one, runs before it with the server stopped.
type bulkRow struct {
	name    string
	work    bulkWork
	prepare func(context.Context) error
}

// measureReading times the work that reads all the data.
func (b *bench) measureReading(ctx context.Context, t *trial) (figures []figure, err error) {
	for _, w := range []bulkRow{
		{name: "Summary of one request", work: t.download("/status?limit=1&summary=true")},
		{name: "Export of one request, as CSV", work: t.download("/export?format=csv")},
		{name: "Export of one request, as JSON Lines", work: t.download("/export?format=jsonl")},
	} {
		if !b.only.MatchString(w.name) {
			continue
		}
		f, err := t.measure(ctx, w)
		if err != nil {
			return nil, err
		}
		figures = append(figures, f)
	}
	return figures, nil
}

// measure starts the server anew, so that each row begins with the same memory.
func (t *trial) measure(ctx context.Context, w bulkRow) (figure, error) {
	t.stop()
	if w.prepare != nil {
		if err := w.prepare(ctx); err != nil {
			return figure{}, err
		}
	}
	if err := t.restart(ctx); err != nil {
		return figure{}, err
	}
	f, err := t.whileAnswering(ctx, w.work)
	if err != nil {
		return f, fmt.Errorf("%s: %w", w.name, err)
	}
	f.name = w.name
	return f, nil
}

// whileAnswering counts the memory of the server or of the command, whichever took more.
func (t *trial) whileAnswering(ctx context.Context, work bulkWork) (figure, error) {
	answering, stop := context.WithCancel(ctx)
	answers := make(chan result)
	go func() {
		answers <- t.drive(answering, load{call: t.bystander.answer(), connections: 2, pause: 20 * time.Millisecond})
	}()
	before := t.dataBytes()
	peakMemory, peakBytes, began := watchPeak(t.memory), watchPeak(t.dataBytes), time.Now()
	memory, err := work(ctx)
	f := figure{time: time.Since(began), bulk: true, memory: max(memory, peakMemory()), growth: peakBytes() - before}
	stop()
	f.meanwhile = <-answers
	return f, err
}

func (t *trial) download(path string) bulkWork {
	return func(context.Context) (int64, error) { return 0, t.once(t.get(t.full.path(path)), io.Discard) }
}

func (t *trial) run(args ...string) bulkWork {
	return func(ctx context.Context) (int64, error) {
		var complaint bytes.Buffer
		cmd := t.command(ctx, args...)
		cmd.Stderr = &complaint
		if err := cmd.Start(); err != nil {
			return 0, err
		}
		peak := watchPeak(pid(cmd.Process.Pid).memory)
		err := cmd.Wait()
		if err != nil {
			err = fmt.Errorf("%w: %s", err, &complaint)
		}
		return peak(), err
	}
}

// watchPeak returns a function that ends the watch, and gives the most that was seen.
func watchPeak(amount func() int64) (peak func() int64) {
	result := make(chan int64)
	go func() {
		for most := amount(); ; {
			select {
			case result <- most:
				return
			case <-time.After(10 * time.Millisecond):
				most = max(most, amount())
			}
		}
	}()
	return func() int64 { return <-result }
}
