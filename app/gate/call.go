package gate

import (
	"context"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/render/jsontree"
	"sayso/store"
)

// Call is a tool call that has come to a gate.
type Call struct {
	Tool      Tool
	Arguments wire.JSON
	// Wait is how long it may be held. Progress, which may be nil, is told every few seconds meanwhile.
	Wait     time.Duration
	Progress func()
}

// Reply is what has become of a call.
type Reply struct {
	Outcome Outcome
	// Arguments are those to run it with, where the caller is to do that.
	Arguments wire.JSON
	Edited    bool
	Comment   string
	RequestID string
	// Result is the tool's, where the gate has run it.
	Result wire.JSON
	// Next is for the model. Beside a Result it is empty unless there is more to say.
	Next string
}

// ruled is a call that the rules have seen.
type ruled struct {
	Call
	gate      *Gate
	principal identity.Principal
	key       store.Key
	arguments *jsontree.Value
	ruling    Ruling

	// context says where it would run.
	context *jsontree.Value
	// runsItself says that the caller runs the tool. Then the reason, and all that is known of the tool, are its word.
	runsItself bool
	reason     string

	// claimant is the callId or the task that an approval would go to, or empty.
	claimant string
	// forTask says that the claimant is a task, and that no agent waits for the reply.
	forTask bool
}

// rule checks a call, and holds it to the rules.
func (s *Service) rule(ctx context.Context, p identity.Principal, g *Gate, call Call) (*ruled, error) {
	key, err := s.caller(ctx, p, g)
	if err != nil {
		return nil, err
	}
	if err := checkToolName(call.Tool.Name); err != nil {
		return nil, err
	}
	arguments, err := ParseArguments(call.Arguments)
	if err != nil {
		s.count(g, call.Tool.Name, Invalid)
		return nil, err
	}
	c := &ruled{Call: call, gate: g, principal: p, key: key, arguments: arguments, ruling: g.Judge(key.Name, call.Tool, arguments)}
	if g.Folder != "" {
		c.context = jsontree.NewObject()
		c.context.Set("folder", jsontree.NewString(g.Folder))
	}
	for _, doubt := range c.ruling.Doubts {
		s.core.Log.DebugContext(ctx, "a rule's condition failed", "gate", g.Name, "rule", doubt.Rule, "cause", doubt.Why)
	}
	return c, nil
}

// checkToolName lets a name stand in a page and in the counts as it is.
func checkToolName(name string) error {
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) }
	if name == "" || name != strings.TrimSpace(name) || utf8.RuneCountInString(name) > review.MaxName || strings.ContainsFunc(name, unprintable) {
		return fault.At(fault.InvalidRequest, "/tool", "Give the tool's name, of up to %d printable characters and with no spaces around it.", review.MaxName)
	}
	return nil
}

// byRule returns the reply to a call that needs nobody.
func (c *ruled) byRule() Reply {
	if c.ruling.Effect == config.Allow {
		return Reply{Outcome: Allowed, Arguments: c.arguments.JSON(), Next: nextAllowed}
	}
	if c.ruling.IsUnclear() {
		return Reply{Outcome: Invalid, Next: nextUnclear(c.ruling)}
	}
	return Reply{Outcome: Denied, Next: nextDenied}
}

// identity is equal for calls that may share an approval. Beside key, gate, tool and arguments it has whatever else an approval
// rests on: who is asked, where the call goes, and what a caller has told the approvers of the tool.
func (c *ruled) identity() string {
	parts := struct {
		Key                 int64
		Gate, Tool          string
		Arguments, Context  string
		Approvers           []wire.Recipient
		Policies            []wire.Policy
		Upstream            config.Upstream
		Description, Schema string
	}{
		Key: c.key.Seq, Gate: c.gate.Name, Tool: c.Tool.Name, Arguments: c.arguments.Canonical(), Context: c.context.Canonical(),
		Approvers: c.ruling.Approvers, Policies: c.ruling.Policies, Upstream: c.gate.Upstream,
	}
	if c.runsItself {
		parts.Description, parts.Schema = c.Tool.Description, jsontree.Stored(string(c.Tool.Schema)).Canonical()
	}
	return string(wire.Encode(parts))
}
