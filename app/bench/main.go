// Command bench builds Sayso, drives it on loopback, and prints how fast it is.
//
//	go run ./app/bench             # speed, beside two baselines
//	go run ./app/bench -scale      # the same work in stores of growing size
//	go run ./app/bench -deleting   # answers during backups and deletions
//	go run ./app/bench -gates      # what a gate adds to a tool call
//	go run ./app/bench -postgres   # speed on a PostgreSQL of its own; it goes with -scale too
//
// Memory and CPU time are read from /proc, and so are 0 on other systems than Linux.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"sayso/store/postgrestest"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if dir := os.Getenv(baselineVariable); dir != "" {
		err = serveBaselines(ctx, dir)
	} else if url := os.Getenv(postgresBaselineVariable); url != "" {
		err = servePostgresBaseline(ctx, url)
	} else if transport := os.Getenv(upstreamVariable); transport != "" {
		err = serveUpstream(ctx, transport)
	} else {
		err = run(ctx, os.Args[1:], os.Stdout)
	}
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// bench is one run.
type bench struct {
	binary, dir string
	earlier     string // another build to compare with
	uploads     int64
	each        time.Duration
	only        *regexp.Regexp
	waiters     int
	sizes       []int
	out         io.Writer
	postgres    *postgrestest.Server // nil for SQLite
}

func run(ctx context.Context, args []string, out io.Writer) (err error) {
	b := &bench{out: out, only: regexp.MustCompile(""), sizes: []int{10_000, 100_000, 1_000_000}}
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	scale := flags.Bool("scale", false, "time the same work in stores of growing size")
	deleting := flags.Bool("deleting", false, "time answers while a large store is backed up, and deleted from")
	gates := flags.Bool("gates", false, "time tool calls through a gate's doors")
	postgres := flags.Bool("postgres", false, "keep the data on a PostgreSQL server, which is started in the temporary directory")
	flags.Int64Var(&b.uploads, "uploads", 2e9, "with -deleting, the `bytes` of uploads")
	flags.StringVar(&b.earlier, "earlier", "", "also compare the answers a second with those of this `file`, an earlier build")
	flags.DurationVar(&b.each, "for", 5*time.Second, "how long each row runs; with -scale, a fifth of it")
	flags.IntVar(&b.waiters, "waiters", 5000, "how many other agents wait")
	flags.StringVar(&b.binary, "binary", "", "drive this `file` rather than build one")
	parent := flags.String("dir", "", "keep the data under this `directory`, which should be on a real disk (default: the temporary one)")
	flags.Func("only", "only the rows that match this `pattern`", func(text string) (err error) {
		b.only, err = regexp.Compile("(?i)" + text)
		return err
	})
	flags.Func("sizes", "with -scale, the `numbers` of responses; -deleting takes the last (default 10000,100000,1000000)", b.setSizes)
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *postgres && (*deleting || *gates) {
		return errors.New("-postgres goes alone or with -scale")
	}
	b.dir, err = os.MkdirTemp(*parent, "sayso-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if b.binary == "" {
		if err := b.build(ctx); err != nil {
			return err
		}
	}
	if *postgres {
		b.postgres, err = postgrestest.Start("fsync=on", "synchronous_commit=on")
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, b.postgres.Remove()) }()
	}
	switch {
	case *scale:
		return b.scale(ctx)
	case *postgres:
		return b.speedOnPostgres(ctx)
	case *deleting:
		return b.deleting(ctx)
	case *gates:
		return b.gates(ctx)
	}
	return b.speed(ctx)
}

func (b *bench) setSizes(list string) error {
	b.sizes = nil
	for text := range strings.SplitSeq(list, ",") {
		size, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || size < statusPage {
			return fmt.Errorf("%q is no whole number of %d or more", text, statusPage)
		}
		b.sizes = append(b.sizes, size)
	}
	return nil
}

// build makes the binary as a release does.
func (b *bench) build(ctx context.Context) error {
	b.binary = filepath.Join(b.dir, "sayso")
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", b.binary, "sayso")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build Sayso (run this in its checkout, or give -binary): %w\n%s", err, output)
	}
	return nil
}

// row prints a line of a Markdown table.
func (b *bench) row(cells ...string) {
	_, _ = fmt.Fprintf(b.out, "| %s |\n", strings.Join(cells, " | ")) // there is nowhere left to report it
}

func (b *bench) heading(cells ...string) {
	b.row(cells...)
	_, _ = fmt.Fprintf(b.out, "%s|\n", strings.Repeat("|---", len(cells)))
}

// brief gives a duration three digits.
func brief(d time.Duration) string {
	unit := time.Nanosecond
	for d >= 1000*unit {
		unit *= 10
	}
	return d.Round(unit).String()
}

func mebibytes(bytes int64) string { return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20)) }

// against says whether a target holds.
func against(target string, holds bool) string {
	if holds {
		return target + ": met"
	}
	return target + ": MISSED"
}
