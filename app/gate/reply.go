package gate

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/store"
)

// What a model is told. Where a call has not run, that comes first.
const (
	nextAllowed = "A rule allows this call. Run it."
	noWayRound  = "Do not try to get the same effect in another way."
	nextDenied  = "Nothing ran: the operator's rules forbid this call. " + noWayRound + " Tell your user."
	nextExpired = "Nothing ran: nobody decided on this call in time. Tell your user. If it is still needed, call again to ask anew."
	nextClosed  = "Nothing ran: the approval for this call was closed without a verdict. Tell your user. It can be asked about again in five minutes."
	nextLapsed  = "Nothing ran: this call was approved over an hour ago, and the approval has lapsed. Call again to ask anew."
	nextRunning = "This call was approved and is running now. It was not started a second time. Call again with exactly the same arguments for its result."
	nextUnknown = "The outcome of this call is unknown: it may or may not have taken effect, and no result came. " +
		"It has not been sent again. Check what happened before you repeat it; a repeat needs a new approval."
	nextNotSent = "Nothing ran: this call is approved, but the tool's server could not take it. " +
		"Call again with exactly the same arguments. For an hour after the approval, that needs no new one."
)

func nextLimited(g *Gate) string {
	return fmt.Sprintf("Nothing ran, and nobody was asked: %d of your calls at this gate already wait for approval, which is the limit. "+
		"Wait for those, and tell your user.", g.MaxPending)
}

func nextUnclear(r Ruling) string {
	return fmt.Sprintf("Nothing ran, and nobody was asked: the rules cannot tell who must approve this call. "+
		"They go by %s, where a value is missing, is of the wrong type or has too many digits. Correct that, and call again.", cmp.Or(strings.Join(r.Unclear, " and "), "its tool and arguments"))
}

func nextWaiting(h held) string {
	return fmt.Sprintf("Nothing ran: this call needs a person's approval, and is waiting for it until %s. Call again with exactly the same arguments: "+
		"that goes on waiting for the same approval, asks nobody again, and runs once it is approved. %s", utc(h.request.ExpiresAt), noWayRound)
}

func nextDeclined(d decision) string {
	if d.changesRequested {
		return sentences("Nothing ran: an approver asks for changes to this call.", d.quote(), "Call again with changed arguments, to ask anew.")
	}
	return sentences("Nothing ran: an approver declined this call.", d.quote(), "Do not repeat it.", noWayRound, "Tell your user.")
}

func nextVoid(c *ruled, h held, d decision) string {
	if !d.edited || !c.gate.hasTermsOf(h.GateCall) {
		return "Nothing ran: the approval for this call no longer holds. Call again to ask anew."
	}
	return sentences("Nothing ran: the approver changed the arguments, to ones that the operator's rules do not let that person approve.",
		d.quote(), fmt.Sprintf("If your user wants those, make a new call with them: %s", d.arguments.JSON()))
}

func nextRepeated(h held) string {
	return fmt.Sprintf("This call did not run a second time: the same call was approved once, and used that approval on %s. "+
		"Only if you need it done again, call again to ask anew.", utc(h.UsedAt))
}

// quote marks the approvers' words as theirs.
func (d decision) quote() string {
	if d.comment == "" {
		return ""
	}
	return fmt.Sprintf("The approver's comment: %s.", wire.Encode(d.comment))
}

// remarks returns what a model must know beside the result of an approved call, or "".
func (d decision) remarks() string {
	if !d.edited {
		return d.quote()
	}
	return sentences(fmt.Sprintf("The approver changed the arguments, and these were used in place of yours: %s.", d.arguments.JSON()), d.quote())
}

func sentences(parts ...string) string {
	var text string
	for _, part := range parts {
		text = strings.TrimSpace(text + " " + part)
	}
	return text
}

func utc(t time.Time) string { return t.UTC().Format("2 January 2006 at 15:04 UTC") }

func released(h held, d decision) Reply {
	return Reply{
		Outcome: Released, RequestID: h.request.ID, Arguments: d.arguments.JSON(), Edited: d.edited, Comment: d.comment,
		Next: sentences("This call is approved. Run it once, with the returned arguments.", d.remarks()),
	}
}

// reply tells a call of an outcome that it has not brought about just now.
func (s *Service) reply(ctx context.Context, c *ruled, h held) (Reply, error) {
	reply := Reply{Outcome: h.outcome(), RequestID: h.request.ID}
	if reply.Outcome == Waiting {
		reply.Next = nextWaiting(h)
		return reply, nil
	}
	d, err := s.decisionOn(ctx, h)
	if err != nil {
		return Reply{}, err
	}
	switch reply.Outcome {
	case Declined:
		reply.Comment, reply.Next = d.comment, nextDeclined(d)
	case Void:
		reply.Comment, reply.Next = d.comment, nextVoid(c, h, d)
	case Released:
		if s.isClaimant(c, h) && d.arguments != nil {
			return released(h, d), nil
		}
		reply.Outcome, reply.Next = Repeated, nextRepeated(h)
	case Succeeded, Failed:
		reply = s.keptResult(c, h, d)
	default:
		reply.Next = map[Outcome]string{Expired: nextExpired, Closed: nextClosed, Lapsed: nextLapsed, Running: nextRunning, Unknown: nextUnknown}[reply.Outcome]
	}
	if h.isNews() && !c.forTask {
		s.markTold(ctx, h)
	}
	return reply, nil
}

func (s *Service) keptResult(c *ruled, h held, d decision) Reply {
	reply := Reply{Outcome: h.outcome(), RequestID: h.request.ID, Result: wire.JSON(h.Result), Next: d.remarks()}
	if h.Result == "" {
		reply.Next = sentences(fmt.Sprintf("The call ran and %s, but its result is too large or too old to have been kept.", reply.Outcome), reply.Next)
	}
	if !s.isClaimant(c, h) {
		reply.Outcome, reply.Next = Repeated, sentences(nextRepeated(h), reply.Next)
	}
	return reply
}

// markTold lets the next such call be asked about anew. If it fails, that call is only told the same again.
func (s *Service) markTold(ctx context.Context, h held) {
	if err := s.core.Write(ctx, func(tx *store.Tx) error { return tx.MarkGateCallTold(h.RequestSeq) }); err != nil {
		fault.Log(ctx, s.core.Log, err)
	}
}
