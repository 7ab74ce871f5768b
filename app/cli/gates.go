package cli

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sayso/app/config"
	"sayso/app/gate"
	"sayso/app/wire"
)

func (p *program) gates() *cobra.Command {
	return group("gates", "See the gates in the settings, and try their rules", p.gatesList(), p.gatesCheck())
}

// gateList is what sayso gates list --json prints.
type gateList struct {
	Gates []listedGate `json:"gates"`
}

type listedGate struct {
	Name       string       `json:"name"`
	Keys       []string     `json:"keys"`
	Upstream   string       `json:"upstream,omitzero"`
	MaxPending int          `json:"maxPending"`
	Rules      []listedRule `json:"rules"`
	// Otherwise is for a call that matches no rule.
	Otherwise listedAsking `json:"otherwise,omitzero"`
}

type listedRule struct {
	Tools []string      `json:"tools,omitempty"`
	When  string        `json:"when,omitzero"`
	Then  config.Effect `json:"then"`
	Asks  listedAsking  `json:"asks,omitzero"`
}

type listedAsking struct {
	Approvers []wire.Recipient `json:"approvers"`
	Policy    []wire.Policy    `json:"policy"`
	ExpiresIn wire.Duration    `json:"expiresIn"`
}

func listAsking(effect config.Effect, a config.Asking) listedAsking {
	if effect != config.Ask || len(a.Approvers) == 0 {
		return listedAsking{}
	}
	return listedAsking{a.Approvers, a.Policies, wire.Duration(a.ExpiresIn)}
}

func (p *program) loadGates(ctx context.Context) (config.Config, gate.Set, error) {
	c, _, err := p.settings(ctx, slog.LevelWarn)
	if err != nil {
		return c, nil, err
	}
	gates, err := gate.CompileAll(c.Gates)
	return c, gates, err
}

func (p *program) gatesList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the gates with their rules", Example: "  sayso gates list", Args: needs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		_, gates, err := p.loadGates(cmd.Context())
		if err != nil {
			return err
		}
		if *asJSON {
			return p.printJSON(listGates(gates))
		}
		if len(gates) == 0 {
			p.tell("There are no gates. They are set up under gates in the config file.")
		}
		for _, g := range gates {
			if err := p.printGate(g); err != nil {
				return err
			}
		}
		return nil
	}
	return cmd
}

func listGates(gates gate.Set) (list gateList) {
	for _, g := range gates {
		listed := listedGate{Name: g.Name, Keys: g.Keys, Upstream: g.Upstream.String(), MaxPending: g.MaxPending, Otherwise: listAsking(config.Ask, g.Asking)}
		for _, r := range g.Rules {
			listed.Rules = append(listed.Rules, listedRule{r.Tools, r.When, r.Then, listAsking(r.Then, r.Asking)})
		}
		list.Gates = append(list.Gates, listed)
	}
	return list
}

func (p *program) printGate(g *gate.Gate) error {
	err := p.print("%s\n  Keys: %s\n  Upstream: %s", g.Name, harmless(strings.Join(g.Keys, ", ")), harmless(cmp.Or(g.Upstream.String(), "none, so it is for hooks and REST")))
	if err != nil {
		return err
	}
	rows := [][]string{{"  RULE", "TOOLS", "WHEN", "THEN"}}
	for i, r := range g.Rules {
		rows = append(rows, []string{"  " + strconv.Itoa(i+1), cmp.Or(strings.Join(r.Tools, ", "), "*"), r.When, r.Then.Describe(r.Asking)})
	}
	if !slices.ContainsFunc(g.Rules, config.Rule.TakesAll) {
		rows = append(rows, []string{"  else", "*", "", config.Ask.Describe(g.Asking)})
	}
	return p.printTable(rows...)
}
