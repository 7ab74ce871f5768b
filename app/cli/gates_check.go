package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/config"
	"sayso/app/gate"
)

// checked is what sayso gates check --json prints.
type checked struct {
	Then config.Effect `json:"then"`
	// Rule is left out where none matches.
	Rule   int          `json:"rule,omitzero"`
	Asks   listedAsking `json:"asks,omitzero"`
	Failed []failedRule `json:"failed,omitempty"`
}

type failedRule struct {
	Rule  int    `json:"rule"`
	Cause string `json:"cause"`
}

func (p *program) gatesCheck() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check NAME TOOL [ARGS.json]",
		Short: "Say which rule a call would meet",
		Long: "Say which rule a call would meet, with the arguments in a file, or - for stdin. Nothing runs, and nobody is asked.\n" +
			"If a rule reads a tool's annotations, the gate's upstream is started or reached to list them.",
		Example: "  echo '{\"amount\":120}' | sayso gates check prod-db refund -",
		Args:    cobra.RangeArgs(2, 3),
	}
	key := cmd.Flags().String("key", "", "the `name` of the API key that calls (default the gate's first)")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ruling, err := p.judge(cmd.Context(), *key, args[0], args[1], strings.Join(args[2:], ""))
		if err != nil {
			return err
		}
		if !*asJSON {
			return p.printRuling(ruling)
		}
		out := checked{Then: ruling.Effect, Rule: ruling.Rule, Asks: listAsking(ruling.Effect, ruling.Asking)}
		for _, doubt := range ruling.Doubts {
			out.Failed = append(out.Failed, failedRule{doubt.Rule, doubt.Why.Error()})
		}
		return p.printJSON(out)
	}
	return cmd
}

func (p *program) judge(ctx context.Context, key, gateName, toolName, argumentsFile string) (ruling gate.Ruling, err error) {
	c, gates, err := p.loadGates(ctx)
	if err != nil {
		return ruling, err
	}
	g, err := gates.Find(gateName)
	if err != nil {
		return ruling, err
	}
	key = cmp.Or(key, g.Keys[0])
	if !g.Lists(key) {
		return ruling, fmt.Errorf("--key: %q may not call this gate, whose keys are %s", key, strings.Join(g.Keys, ", "))
	}
	raw, err := p.readJSON("the arguments in", argumentsFile)
	if err != nil {
		return ruling, err
	}
	arguments, err := gate.ParseArguments(raw)
	if err != nil {
		return ruling, fmt.Errorf("such a call is refused: %s", err.Error())
	}
	tool := gate.Tool{Name: toolName}
	if g.Upstream.Exists() && slices.ContainsFunc(g.Rules, func(r config.Rule) bool { return strings.Contains(r.When, "annotations") }) {
		tool.Annotations, err = app.AnnotationsOf(ctx, c, p.Clock, g.Gate, toolName)
		if err != nil {
			return ruling, fmt.Errorf("cannot read the tool's annotations from the upstream: %w", err)
		}
	}
	return g.Judge(key, tool, arguments), nil
}

func (p *program) printRuling(ruling gate.Ruling) error {
	lines := []string{"No rule settles it: " + ruling.Effect.Describe(ruling.Asking)}
	if ruling.Rule > 0 {
		lines[0] = fmt.Sprintf("Rule %d: %s", ruling.Rule, ruling.Effect.Describe(ruling.Asking))
	}
	if ruling.IsUnclear() {
		lines[0] += ", since it cannot be told who must approve"
	}
	for _, doubt := range ruling.Doubts {
		lines = append(lines, fmt.Sprintf("The condition of rule %d fails, so no rule allows the call: %v", doubt.Rule, doubt.Why))
	}
	return p.print("%s", strings.Join(lines, "\n"))
}
