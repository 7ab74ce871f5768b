package main

import (
	"context"
	"database/sql" //nolint:depguard // the baseline is what one would write without Sayso
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	_ "modernc.org/sqlite" //nolint:depguard // as above
)

// baselineVariable makes this program the baselines' server, on the directory that it names.
// Like Sayso, that then has a process of its own beside the load.
const baselineVariable = "SAYSO_BENCH_BASELINE"

func (b *bench) startBaselines(ctx context.Context, page []byte) (*process, error) {
	if err := os.WriteFile(filepath.Join(b.dir, "page.html"), page, 0o600); err != nil {
		return nil, err
	}
	return b.startSelf(ctx, baselineVariable+"="+b.dir)
}

// startSelf runs this program as the baseline that a variable chooses.
func (b *bench) startSelf(ctx context.Context, variable string) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, self)
	cmd.Env = []string{variable}
	return listening(cmd, filepath.Join(b.dir, "baseline.log"))
}

// serveBaselines stores what is posted, with one commit each, and gives a page's bytes to a GET.
func serveBaselines(ctx context.Context, dir string) error {
	page, err := os.ReadFile(filepath.Join(dir, "page.html")) //nolint:gosec // the parent process names it
	if err != nil {
		return err
	}
	db, err := sql.Open("sqlite", filepath.Join(dir, "baseline.db")+"?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)")
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // the quickest way: connections would only wait for each other's lock
	if _, err := db.ExecContext(ctx, `CREATE TABLE answers (id INTEGER PRIMARY KEY, data BLOB NOT NULL)`); err != nil {
		return err
	}
	insert, err := db.PrepareContext(ctx, `INSERT INTO answers (data) VALUES (?)`)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("POST /", storing(func(answer []byte) error {
		_, err := insert.ExecContext(context.Background(), answer)
		return err
	}))
	mux.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Length", strconv.Itoa(len(page)))
		_, _ = w.Write(page) // the load has ended
	})
	return servePlainly(ctx, mux)
}

func storing(insert func(answer []byte) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer, err := io.ReadAll(r.Body)
		if err == nil {
			err = insert(answer)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.WriteHeader(http.StatusCreated)
	}
}

func servePlainly(ctx context.Context, handler http.Handler) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "msg=serving listen=%s \n", listener.Addr())
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	return (&http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}).Serve(listener)
}
