package ask

import (
	"fmt"
	"strings"

	"sayso/app/approval"
	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/store"
)

// DelegatePointer is that of the faults in a delegate's address.
const DelegatePointer = "/delegateTo"

// Why a seat is not passed on, besides the refusals of an approval's rules.
const (
	NoAddress    approval.PassRefusal = "no address"
	NoChannel    approval.PassRefusal = "no channel"
	WithDecision approval.PassRefusal = "with a decision"
)

// PassError says why a seat cannot go to an address.
type PassError struct {
	Why approval.PassRefusal
	// Domain is that of the seat's holder.
	Domain string
}

func (e *PassError) Error() string { return e.Unwrap().Error() }

// Unwrap returns what a program is told.
func (e *PassError) Unwrap() error {
	return fault.At(fault.InvalidAnswer, DelegatePointer, "%s", e.reason())
}

func (e *PassError) reason() string {
	switch e.Why {
	case NoAddress:
		return "This is no email address. Write one address, such as max@example.com."
	case WithDecision:
		return "A seat is either passed on or decided from. Leave out the decision, or this."
	case approval.OtherDomain:
		return fmt.Sprintf("Use an address that ends in %s.", e.Domain)
	case approval.NotAllowed:
		return "The key's policy does not allow this address. Use another."
	case approval.AlreadySeated:
		return "This mailbox already has a seat in the approval, and one person counts once. Use another."
	case approval.PassedTooOften:
		return fmt.Sprintf("This seat has been passed on %d times, which is the limit.", approval.MostPasses)
	case approval.MaybeErased:
		return "Someone who decided has been erased, so it cannot be told whether this is their address."
	}
	return "This seat cannot be passed on, since that takes mail or another channel, and an address of its holder's."
}

// parseNewHolder reads an address, which may come with a name.
func parseNewHolder(text string) (lifecycle.NewHolder, bool) {
	name, address, ok := wire.ParseAddress(strings.ToValidUTF8(text, "\uFFFD"))
	return lifecycle.NewHolder{Name: fmt.Sprintf("%.*s", review.MaxName, name), Email: address}, ok
}

// readDelegate notes whom a submission passes the seat to, if it does.
func (e *entry) readDelegate(l *Link, sub Submission) error {
	given := strings.TrimSpace(sub.DelegateTo) != ""
	switch {
	case !given && sub.Decision != wire.DecisionDelegated:
		return nil
	case l.Approval == nil:
		return fault.At(fault.InvalidAnswer, DelegatePointer, "Only an approval can be passed on.")
	case sub.Decision != wire.DecisionDelegated:
		return &PassError{Why: WithDecision}
	}
	delegate, ok := parseNewHolder(sub.DelegateTo)
	if !ok {
		return &PassError{Why: NoAddress}
	}
	e.delegate = delegate
	if !l.Approval.CanDelegate && l.Request.Preview {
		return &PassError{Why: NoChannel}
	}
	return nil
}

// reachesDelegates reports whether a recipient's delegate could be told, and told by whom.
func reachesDelegates(site store.Site, p *store.Recipient) bool {
	return site.CanDeliver() && p.Email != ""
}

func (t *turn) delegates() bool { return wire.Decision(t.Decision) == wire.DecisionDelegated }

// checkDelegate holds a delegation to the rules, as things stand now.
func (t *turn) checkDelegate() error {
	site, err := t.tx.Site()
	if err != nil {
		return err
	}
	if !reachesDelegates(site, t.recipient) {
		return &PassError{Why: NoChannel}
	}
	why := t.request.WhyNotDelegate(t.recipient, t.delegate.Email)
	if why == "" {
		return nil
	}
	return &PassError{Why: why, Domain: string(wire.DomainOf(t.recipient.Email))}
}

// passOn gives the seat to the delegate, on the evidence that a decision would have.
func (t *turn) passOn(evidence approval.Evidence) error {
	if err := t.checkDelegate(); err != nil {
		return err
	}
	t.SubmittedAt = t.request.Now
	var draftHash []byte
	if t.link.Draft != nil {
		draftHash = t.link.Draft.hash
	}
	holder, err := t.request.Delegate(t.recipient, t.delegate, t.Comment, evidence, draftHash)
	t.newHolder = &holder
	return err
}
