package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"sayso/app"
	"sayso/app/config"
	"sayso/app/gate"
)

const localKey = "local"

// localGate is a gate that flags describe, for a person's own agent.
type localGate struct {
	people      []string
	allow, deny []string
}

func (l *localGate) addFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&l.people, "to", nil, "the `person` who approves, on local data: an address to write to, or a name to open the page in your own browser")
	flags.StringSliceVar(&l.allow, "allow", nil, "with --to: a `glob` of tools that need no approval; repeat it for more")
	flags.StringSliceVar(&l.deny, "deny", nil, "with --to: a `glob` of tools that never run, whatever --allow says")
}

func (l *localGate) isGiven() bool { return len(l.people)+len(l.allow)+len(l.deny) > 0 }

func (l *localGate) settings(name string) config.Gate {
	g := config.NewGate(name)
	g.Keys = []string{localKey}
	for _, person := range l.people {
		g.Approvers = append(g.Approvers, recipientOf(person))
	}
	if len(l.deny) > 0 {
		g.Rules = append(g.Rules, config.Rule{Tools: trimAll(l.deny), Then: config.Deny})
	}
	if len(l.allow) > 0 {
		g.Rules = append(g.Rules, config.Rule{Tools: trimAll(l.allow), Then: config.Allow})
	}
	return g
}

// serveLocalGate sees to it that the gate's links are served, until stop.
func serveLocalGate(ctx context.Context, a *app.App, g *gate.Gate) (stop func(), err error) {
	stop, err = a.StandBy(ctx)
	if err != nil {
		return nil, err
	}
	if err := a.Gates.Prepare(ctx, g); err != nil {
		stop()
		return nil, fmt.Errorf("--to: %w", err)
	}
	return stop, nil
}

func (p *program) compileLocalGate(settings config.Gate) (*gate.Gate, error) {
	for _, rule := range settings.Rules {
		if err := config.CheckGlobs(rule.Tools); err != nil {
			return nil, fmt.Errorf("--%s: %w", rule.Then, err)
		}
	}
	g, err := gate.Compile(settings)
	if err != nil {
		return nil, err
	}
	g.Show = p.openBrowser
	if settings.Upstream.Exists() {
		g.Folder, err = os.Getwd()
	}
	return g, err
}

func trimAll(texts []string) (trimmed []string) {
	for _, text := range texts {
		trimmed = append(trimmed, strings.TrimSpace(text))
	}
	return trimmed
}
