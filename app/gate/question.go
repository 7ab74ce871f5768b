package gate

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render/jsontree"
	"sayso/render/schema"
	"sayso/store"
)

const (
	// mostEditedBytes leaves room in an answer for what an approver adds.
	mostEditedBytes = 100_000
	mostDescription = 2000 // characters
)

// details are what an approver is shown character for character, and what the receipt then holds.
type details struct {
	Tool      string    `json:"tool"`
	Arguments wire.JSON `json:"arguments"`
	Context   wire.JSON `json:"context,omitzero"`
	// Reason is here only where it cannot be the approval's own.
	Reason      string `json:"reason,omitzero"`
	Description string `json:"toolDescription,omitzero"`
}

// question is a call on its way to becoming an approval.
type question struct {
	approval wire.CreateInput
	details  details
	gate     *Gate
}

// approvalBy returns an approval that has its people and a title, and nothing more.
func approvalBy(asking config.Asking, title string) wire.CreateInput {
	in := wire.CreateInput{
		Title: title, Audience: &wire.Audience{Recipients: asking.Approvers}, Approval: &wire.Approval{StagePolicies: asking.Policies},
		ExpiresIn: wire.Expiry{After: wire.Duration(asking.ExpiresIn)}, SendEmail: true,
	}
	if len(asking.Policies) == 1 {
		in.Approval = &wire.Approval{Policy: asking.Policies[0]}
	}
	return in
}

func (s *Service) newQuestion(ctx context.Context, owner identity.Principal, c *ruled, lastUse store.GateCall) (*question, error) {
	q := &question{gate: c.gate, approval: approvalBy(c.ruling.Asking, titleOf(c.gate, c.Tool.Name))}
	q.details = details{Tool: c.Tool.Name, Arguments: c.arguments.JSON(), Context: c.context.JSON(), Description: shorten(c.Tool.Description)}
	q.approval.Requester, q.approval.Description, q.approval.Approval.Reason = c.key.Name, warnOfRepeat(lastUse), c.reason
	if c.key.Seq == store.LocalKeySeq { // whose name says nothing
		q.approval.Requester = c.gate.Name
	}
	if len(q.details.Arguments) > wire.MaxBodyBytes {
		return nil, fault.At(fault.TooLarge, argumentsPointer, "The arguments are larger than the limit of 1 MB for a call that needs approval. Split the work into smaller calls.")
	}
	form := s.editableSchema(c)
	if form == nil {
		return q, nil
	}
	needed, err := s.ask.ApprovalsNeeded(ctx, owner, approvalBy(c.ruling.Asking, c.gate.Name))
	if err != nil {
		return nil, c.cannotAsk(err)
	}
	if needed == 1 {
		q.approval.Schema, q.approval.Prefill = form, q.details.Arguments
	}
	return q, nil
}

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_./-]+$`) })

// titleOf goes into mails. So it has no argument, and no name that is really a sentence of the agent's.
func titleOf(g *Gate, toolName string) string {
	if !plainName().MatchString(toolName) {
		toolName = "a tool"
	}
	return fmt.Sprintf("%s: run %s?", g.Name, toolName)
}

func (q *question) input() wire.CreateInput {
	q.approval.Approval.Details = wire.Encode(q.details)
	return q.approval
}

// editableSchema returns the tool's schema as a form, or nil unless approving that untouched would leave the arguments exactly as they are.
func (s *Service) editableSchema(c *ruled) wire.JSON {
	parsed := jsontree.Stored(string(c.Tool.Schema))
	if len(parsed.Get("properties").Members()) == 0 || len(c.arguments.JSON()) > mostEditedBytes {
		return nil
	}
	schema.DropDefaults(parsed) // the tool applies its own
	source := parsed.JSON()
	f, err := s.core.Forms.Compile(string(source))
	env := lifecycle.PlainEnv(s.core)
	env.Prefill, env.Verbatim = c.arguments, true
	if err != nil || f.TakesFiles() || !f.KeepsPrefill(env) {
		return nil
	}
	return source
}

// dropRefusedParts does without what Sayso would refuse of an agent's own request, such as a form with a password. A tool
// that takes one must still be open to approval. It reports whether there is reason to try again.
func (q *question) dropRefusedParts(err error) (dropped bool) {
	plainTitle := titleOf(q.gate, "")
	for _, field := range fault.From(err).Fields {
		switch at := field.Pointer; {
		case q.approval.Schema != nil && (jsontree.Within(at, "/schema") || jsontree.Within(at, "/prefill")):
			q.approval.Schema, q.approval.Prefill = nil, nil
		case at == "/approval/reason" && q.approval.Approval.Reason != "":
			q.details.Reason, q.approval.Approval.Reason = q.approval.Approval.Reason, ""
		case at == "/title" && q.approval.Title != plainTitle:
			q.approval.Title = plainTitle
		case at == "/requester" && q.approval.Requester != "":
			q.approval.Requester = ""
		default:
			continue
		}
		dropped = true
	}
	return dropped
}

// shorten puts a tool's description on one line, since it is prose.
func shorten(description string) string {
	text := []rune(strings.Join(strings.Fields(description), " "))
	if len(text) > mostDescription {
		return string(text[:mostDescription]) + "…"
	}
	return string(text)
}

// warnOfRepeat keeps an approver from taking an agent's retry for the call that they have just approved.
func warnOfRepeat(last store.GateCall) string {
	const again = " Approving this runs it again."
	switch {
	case last.RequestSeq == 0:
		return ""
	case last.UsedAt.IsZero():
		return "**The same call was asked about before, and may have run.**" + again
	case last.State == store.CallSucceeded || last.State == store.CallFailed:
		return fmt.Sprintf("**The same call was approved before, and ran on %s.**", utc(last.UsedAt)) + again
	}
	return fmt.Sprintf("**The same call was approved before, and may have run on %s.**", utc(last.UsedAt)) + again
}
