package render

import (
	"cmp"
	"strings"
)

// InputDelegate is the address that an approver passes their seat to.
const InputDelegate = "delegate"

// What an approver can choose, as a page posts it and as the messages name it.
const (
	ChoiceApprove  = "approved"
	ChoiceChanges  = "changes"
	ChoiceDecline  = "declined"
	ChoiceDelegate = "delegated"
)

// ChoiceOf returns the choice that a stored decision came from.
func ChoiceOf(decision string, changesRequested bool) string {
	if changesRequested {
		return ChoiceChanges
	}
	return decision
}

// EarlierDecision is what another approver did. Name and Email are both empty for someone unnamed or erased.
type EarlierDecision struct {
	Name, Email string
	Choice      string
	Comment     string
	At          Moment
	StandIn     bool
	OnBehalfOf  string
	// Unverified says that the sender of the request held the link too.
	Unverified bool
}

// who gives the address too, since a name is only the word of whoever entered it.
func (d EarlierDecision) who(f Frame) string {
	if d.Name != "" && d.Email != "" {
		return Isolate(reveal(d.Name)) + " (" + d.Email + ")"
	}
	return cmp.Or(reveal(d.Name), d.Email, f.T("decided.unnamed"))
}

// role says in whose place they decided. It is empty if in their own.
func (d EarlierDecision) role(f Frame) string {
	var roles []string
	if d.StandIn {
		roles = append(roles, f.T("decided.standIn"))
	}
	if d.OnBehalfOf != "" {
		roles = append(roles, f.T("decided.onBehalfOf", "Email", Isolate(d.OnBehalfOf)))
	}
	return strings.Join(roles, " · ")
}

// Standing is how far an approval has come, for someone who is not the first to be asked.
type Standing struct {
	// Stages is empty unless it has stages or stand-ins. Current counts from 1.
	Stages  []Stage
	Current int
	StandIn bool
	// Delegation is how the seat came to the person, or nil.
	Delegation *EarlierDecision
}

// Stage is one round of approvers.
type Stage struct {
	People, Needed, Approvals int
	Decisions                 []EarlierDecision
}

// hasNews reports whether there is a stage or a decision to show.
func (s Standing) hasNews() bool {
	return len(s.Stages) > 1 || len(s.Stages) == 1 && len(s.Stages[0].Decisions) > 0
}

// state returns passed, current or later.
func (s Standing) state(number int) string {
	switch {
	case number < s.Current:
		return "passed"
	case number == s.Current:
		return "current"
	}
	return "later"
}

// Delegate is the form for passing a seat on.
type Delegate struct{ Address, Error string }
