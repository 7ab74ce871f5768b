package app

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/gate"
	"sayso/app/gateway"
	"sayso/app/upstream"
	"sayso/app/wire"
)

// servedGates are the gates of one term as leader, with a gateway for each that has an upstream.
type servedGates struct {
	all      gate.Set
	gateways []*gateway.Gateway
}

// checkGates returns the gates of the settings, unless one of them could not work.
func checkGates(c config.Config) (gate.Set, error) {
	gates, err := gate.CompileAll(c.Gates)
	errs := []error{err}
	if len(gates) > 0 && !c.CanDeliver() {
		errs = append(errs, errors.New("there are gates, and no way to bring approvers their links, which must never reach the agent: set smtp.host and smtp.from, or one of channels"))
	}
	for _, g := range gates {
		if err := upstream.Check(g.Upstream); err != nil {
			errs = append(errs, fmt.Errorf("the gate %s: %w", g.Name, err))
		}
	}
	return gates, errors.Join(errs...)
}

// gatesToServe returns none for a process that only stands in for sayso serve. An agent's own command must not start their upstreams.
func (a *App) gatesToServe() (gate.Set, error) {
	if a.OnlyStandbys() {
		return nil, nil
	}
	return checkGates(a.config)
}

// withGatesAway has such a process tell a gate's callers to come back, so that they outlast a restart of sayso serve.
func (a *App) withGatesAway(routes http.Handler) http.Handler {
	if !a.OnlyStandbys() {
		return routes
	}
	away := &fault.Error{Code: fault.Unavailable, RetryAfter: 5 * time.Second, Detail: "Only sayso serve serves gates, and it is not running."}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/gates/") || strings.HasPrefix(r.URL.Path, "/v1/gates/") {
			wire.RespondProblem(w, away)
			return
		}
		routes.ServeHTTP(w, r)
	})
}

// openGates must follow the recording of the site and the groups, against which it checks the approvers.
func (a *App) openGates(ctx context.Context, gates gate.Set) (served servedGates, err error) {
	if a.OnlyStandbys() {
		return served, nil
	}
	if err := a.Gates.Serve(ctx, gates); err != nil {
		return served, err
	}
	served.all = gates
	for _, g := range gates {
		if !g.Upstream.Exists() {
			continue
		}
		door, err := a.Gateway(g)
		if err != nil {
			served.close(0)
			return servedGates{}, err
		}
		served.gateways = append(served.gateways, door)
	}
	return served, nil
}

func (s servedGates) close(grace time.Duration) {
	var closing sync.WaitGroup
	for _, door := range s.gateways {
		closing.Go(func() { door.Close(grace) })
	}
	closing.Wait()
}

// Gateway starts a gate's upstream, and returns the door to it. Close that before the App.
func (a *App) Gateway(g *gate.Gate) (*gateway.Gateway, error) {
	options, err := upstreamOf(a.config, a.clock, g.Gate)
	if err != nil {
		return nil, err
	}
	return gateway.Open(gateway.Parts{Gates: a.Gates, Gate: g, Upstream: options, Drain: a.core.Drain, Log: a.log}), nil
}

func upstreamOf(c config.Config, clock clockwork.Clock, g config.Gate) (upstream.Options, error) {
	roots, err := readRoots(c.TLS.CAFile)
	return upstream.Options{Upstream: g.Upstream, Path: os.Getenv("PATH"), Roots: roots, Version: Version(), Clock: clock}, err
}

// AnnotationsOf asks a gate's upstream for those of one of its tools.
func AnnotationsOf(ctx context.Context, c config.Config, clock clockwork.Clock, g config.Gate, tool string) (wire.JSON, error) {
	options, err := upstreamOf(c, clock, g)
	if err != nil {
		return nil, err
	}
	tools, err := upstream.ListTools(ctx, options)
	if err == nil && tools[tool] == nil {
		err = fmt.Errorf("it has no tool named %q", tool)
	}
	return tools[tool]["annotations"], err
}
