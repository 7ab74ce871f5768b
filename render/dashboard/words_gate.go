package dashboard

// Outcome is how a gate's call stands, by the name that the metrics give it too.
type Outcome string

const outcomeUnknown Outcome = "unknown"

// outcomeWords are a label, and for a held call what that means for the tool.
type outcomeWords struct{ label, meaning string }

func (o Outcome) words() outcomeWords {
	switch o {
	case "allowed":
		return outcomeWords{label: "allowed by a rule"}
	case "denied":
		return outcomeWords{label: "denied by a rule"}
	case "invalid":
		return outcomeWords{label: "refused as invalid"}
	case "limited":
		return outcomeWords{label: "refused for too many open questions"}
	case "not sent":
		return outcomeWords{label: "not sent to the upstream"}
	case "repeated":
		return outcomeWords{label: "met a used approval"}
	case "waiting":
		return outcomeWords{"waiting", "There is no verdict yet, and it has not run."}
	case "declined":
		return outcomeWords{"declined", "It was not let through."}
	case "expired":
		return outcomeWords{"expired", "It was not approved in time, and was not let through."}
	case "closed":
		return outcomeWords{"closed", "It ended without approval, and was not let through."}
	case "approved":
		return outcomeWords{"approved", "It has not run. It can, if the agent calls again within an hour of the approval."}
	case "lapsed":
		return outcomeWords{"lapsed", "It was approved, and the approval was not used within its hour."}
	case "void":
		return outcomeWords{"void", "It was not let through: the gate’s settings changed, the rules forbid the approver’s edits, or what was approved can no longer be told."}
	case "released":
		return outcomeWords{"handed to the caller", "The caller was told that it may run the tool. Sayso does not see whether it did."}
	case "running":
		return outcomeWords{"running", "The upstream has not answered yet."}
	case "succeeded":
		return outcomeWords{"ran", "The upstream returned a result."}
	case "failed":
		return outcomeWords{"failed", "The upstream got the call, and answered with an error."}
	case outcomeUnknown:
		return outcomeWords{"outcome unknown", "The call may or may not have taken effect. Sayso did not send it again."}
	}
	return outcomeWords{label: string(o)}
}

// gloss explains an action of the audit log whose name does not.
func (e AuditEntry) gloss() string {
	switch e.Action {
	case "gates ask":
		return "A gate held a call for approval"
	case "gates release":
		return "The call’s approval was used"
	}
	return ""
}
