package gate

import (
	"context"

	"sayso/app/config"
	"sayso/app/identity"
	"sayso/app/paging"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/store"
)

// maxReason is the limit on why an agent wants a call, in characters.
const maxReason = 10_000

// Decide tells a caller that runs its tools itself whether it may run one.
func (s *Service) Decide(ctx context.Context, p identity.Principal, g *Gate, in wire.GateCallInput) (wire.GateReply, error) {
	c, err := s.ruleInput(ctx, p, g, in)
	if err != nil {
		return wire.GateReply{}, err
	}
	reply := c.byRule()
	if c.ruling.Effect == config.Ask {
		reply, err = s.hold(ctx, c, s.release)
	}
	if err != nil {
		return wire.GateReply{}, err
	}
	s.count(g, in.Tool, reply.Outcome)
	out := wire.GateReply{Decision: wire.GateDeny, Comment: reply.Comment, RequestID: reply.RequestID, Next: reply.Next}
	switch reply.Outcome {
	case Allowed, Released:
		out.Decision, out.Arguments, out.Edited = wire.GateAllow, reply.Arguments, reply.Edited
	case Waiting:
		out.Decision = wire.GatePending
	default:
	}
	return out, nil
}

func (s *Service) ruleInput(ctx context.Context, p identity.Principal, g *Gate, in wire.GateCallInput) (*ruled, error) {
	v := review.Review{Faults: in.Faults()}
	reason := v.Text("/reason", in.Reason, maxReason)
	wait := paging.Wait(&v.Faults, in.Wait)
	if err := v.Faults.Err(); err != nil {
		return nil, err
	}
	where, err := parseObject("/context", in.Context)
	if err != nil {
		return nil, err
	}
	schema, err := parseObject("/schema", in.Schema)
	if err != nil {
		return nil, err
	}
	c, err := s.rule(ctx, p, g, Call{Tool: Tool{Name: in.Tool, Description: in.Description, Schema: schema.JSON()}, Arguments: in.Arguments, Wait: wait})
	if err != nil {
		return nil, err
	}
	c.reason, c.context, c.runsItself, c.claimant = reason, where, true, in.CallID
	return c, nil
}

// release hands an approval to the caller.
func (s *Service) release(ctx context.Context, c *ruled, h held, approved decision) (*Reply, error) {
	won, err := s.claim(ctx, c, h.RequestSeq, store.CallReleased)
	if !won {
		return nil, err
	}
	return new(released(h, approved)), nil
}
