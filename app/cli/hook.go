package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"sayso/app"
	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/gate"
	"sayso/app/hook"
	"sayso/app/identity"
	"sayso/app/rpc"
	"sayso/app/wire"
)

const hookCommand = "hook"

// hooking is one run of sayso hook.
type hooking struct {
	*program
	client             hook.Client
	url, gate, keyFile string
	local              localGate
	timeout            time.Duration
	printConfig        bool
}

func (p *program) hook() *cobra.Command {
	cmd := &cobra.Command{
		Use:   hookCommand,
		Short: "Hold a coding agent's tool call until a gate allows it",
		Long: "Be the hook of Claude Code, Codex or Gemini CLI: read a tool call on stdin, and block it unless a gate's rule allows it or people approve it.\n" +
			"Every error blocks the call, with exit code 2. Begin with --print-config, whose settings also block it if this program is missing or killed.",
		Example: "  sayso hook --client claude --url https://ask.example.org --gate laptops --print-config\n" +
			"  sayso hook --client codex --to Kim --allow 'Read*' --print-config",
		Args: needs,
	}
	h := &hooking{program: p}
	flags := cmd.Flags()
	clientName := flags.String("client", "", "the coding `agent`: claude, codex or gemini")
	timeout := flags.String("timeout", "", "how long a call is held before it is blocked, as a `duration` below the client's own time-out (default 9m, 50s for gemini, 1h with --print-config)")
	flags.StringVar(&h.url, "url", "", "the base `URL` of the server that has the gate")
	flags.StringVar(&h.gate, "gate", "", "the `name` of the gate")
	flags.StringVar(&h.keyFile, "key-file", "", "the `file` with the API key (default the key in SAYSO_API_KEY)")
	h.local.addFlags(flags)
	flags.BoolVar(&h.printConfig, "print-config", false, "print the client's settings for this hook")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := h.readFlags(*clientName, *timeout); err != nil {
			return err
		}
		if h.printConfig {
			return h.printSettings(cmd)
		}
		return h.run(cmd)
	}
	return cmd
}

// isHook reports whether a command that has failed was meant for a hook. A flag that cobra does not know may have hidden that word from it.
func (p *program) isHook(failed *cobra.Command) bool {
	return failed.Name() == hookCommand || failed == p.root && slices.Contains(p.Args, hookCommand)
}

// block ends a hook that has failed. Its words are for the model.
func (p *program) block(err error) int {
	p.tell("sayso: Nothing ran, since the gate could not be asked: %s\nDo not try to get the same effect in another way. Tell your user.", err)
	return hook.ExitBlock
}

func (h *hooking) readFlags(clientName, timeout string) (err error) {
	h.client, err = hook.ParseClient(clientName)
	if err != nil {
		return fmt.Errorf("--client: %w", err)
	}
	if timeout != "" {
		given, err := wire.ParseDuration(timeout)
		h.timeout = time.Duration(given)
		if err != nil || h.timeout > hook.LongestTimeout {
			return fmt.Errorf("--timeout: use a duration of at most %s, such as 10m", wire.Duration(hook.LongestTimeout))
		}
	}
	if h.local.isGiven() && h.url+h.gate+h.keyFile != "" {
		return errors.New("--to, --allow and --deny are for a gate on this machine, in place of --url, --gate and --key-file")
	}
	if len(h.local.people) > 0 {
		return nil
	}
	if h.url == "" || h.gate == "" {
		return errors.New("give --url and --gate, or --to")
	}
	if _, err := config.ParseBaseURL(h.url); err != nil {
		return fmt.Errorf("--url: %w", err)
	}
	return config.CheckGateName(h.gate)
}

// run answers within the timeout, whatever hangs or panics on the way.
func (h *hooking) run(cmd *cobra.Command) error {
	timeout := cmp.Or(h.timeout, h.client.Patience())
	ctx, cancel := context.WithTimeoutCause(cmd.Context(), timeout, fmt.Errorf("there was no answer within %s", wire.Duration(timeout)))
	defer cancel()
	cmd.SetContext(ctx)
	answers, done := make(chan []byte, 1), make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("panic: %v", p)
			}
			done <- err
		}()
		err = h.answer(cmd, min(timeout/4, 2*time.Second), answers)
	}()
	var err error
	select {
	case <-ctx.Done():
		err = context.Cause(ctx)
	case err = <-done:
	}
	if len(answers) == 0 {
		return err
	}
	if answer := <-answers; answer != nil { // it may have used an approval, so it counts even if tidying up failed or was slow
		return h.print("%s", answer)
	}
	return nil
}

// answer hands over what to print. It stops waiting a margin before the deadline, so that no approval is used by a hook that has given up.
func (h *hooking) answer(cmd *cobra.Command, margin time.Duration, answers chan<- []byte) error {
	input, err := io.ReadAll(io.LimitReader(h.Stdin, rpc.MaxMessageBytes))
	if err != nil {
		return err
	}
	host, _ := os.Hostname() // the approver can do without
	event, err := h.client.Read(input, host)
	if err != nil {
		return err
	}
	// Its own, and not the client's: a model chooses that one, and could have an approval run a second call.
	event.Call.CallID = rand.Text()
	deadline, _ := cmd.Context().Deadline()
	ask := func(ctx context.Context, decide decider) error {
		reply, err := awaitGate(ctx, decide, event.Call, deadline.Add(-margin))
		if err == nil {
			answers <- event.Answer(reply)
		}
		return err
	}
	if len(h.local.people) == 0 {
		return h.askServer(cmd.Context(), ask)
	}
	return h.with(true, slog.LevelError, func(ctx context.Context, a *app.App, _ []string) error {
		return h.askLocally(ctx, a, event.Call.Tool, ask)
	})(cmd, nil)
}

// decider is a gate, on a server or in the data directory.
type decider func(context.Context, wire.GateCallInput) (wire.GateReply, error)

func (h *hooking) askServer(ctx context.Context, ask func(context.Context, decider) error) error {
	if h.keyFile != "" {
		key, err := h.readFile(h.keyFile)
		if err != nil {
			return fmt.Errorf("--key-file: %w", err)
		}
		h.env["SAYSO_API_KEY"] = string(key)
	}
	server, err := h.clientFor(h.url)
	if err != nil {
		return err
	}
	return ask(ctx, func(ctx context.Context, in wire.GateCallInput) (wire.GateReply, error) {
		in.Gate = h.gate
		return server.CallGate(ctx, in)
	})
}

func (h *hooking) askLocally(ctx context.Context, a *app.App, tool string, ask func(context.Context, decider) error) error {
	g, err := h.compileLocalGate(h.local.settings(string(h.client)))
	if err != nil {
		return err
	}
	if g.Outlook(localKey, gate.Tool{Name: tool}) == config.Ask { // no other call needs a page, or its port
		stop, err := serveLocalGate(ctx, a, g)
		if err != nil {
			return err
		}
		defer stop()
	}
	return ask(ctx, func(ctx context.Context, in wire.GateCallInput) (wire.GateReply, error) {
		return a.Gates.Decide(ctx, identity.Local(), g, in)
	})
}

// awaitGate returns a gate's verdict, or that there is none yet. Once people have been asked, it outlasts a restart of the server.
func awaitGate(ctx context.Context, decide decider, call wire.GateCallInput, until time.Time) (wire.GateReply, error) {
	const retryAfter = time.Second
	reply, err := decide(ctx, call)
	if err != nil {
		return reply, err
	}
	for reply.Decision == wire.GatePending && time.Until(until) > 0 {
		asked := time.Now()
		call.Wait = max(0, min(until.Sub(asked).Seconds(), wire.MaxWaitSeconds))
		latest, err := decide(ctx, call)
		if err != nil && !fault.Is(err, fault.Unavailable) {
			return latest, err
		}
		if err == nil {
			reply = latest
		}
		if reply.Decision == wire.GatePending { // a server that is stopping answers at once
			time.Sleep(min(retryAfter-time.Since(asked), time.Until(until)))
		}
		if ctx.Err() != nil {
			return reply, context.Cause(ctx)
		}
	}
	return reply, nil
}
