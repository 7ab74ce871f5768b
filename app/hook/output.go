package hook

import "sayso/app/wire"

// output is what Claude Code and Codex read. Codex takes a field that it does not know for a failure, and then runs the call.
type output struct {
	Specific specificOutput `json:"hookSpecificOutput"`
}

type specificOutput struct {
	Event string `json:"hookEventName"`
	// Of PreToolUse:
	Permission string `json:"permissionDecision,omitzero"`
	Reason     string `json:"permissionDecisionReason,omitzero"`
	ForModel   string `json:"additionalContext,omitzero"`
	// Of PermissionRequest:
	Decision *behavior `json:"decision,omitzero"`
}

type behavior struct {
	Behavior string `json:"behavior"`
	Message  string `json:"message,omitzero"`
}

type geminiOutput struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
}

func (e Event) deny(reason string) []byte {
	switch e.name {
	case beforeTool:
		return wire.Encode(geminiOutput{"deny", reason})
	case permissionRequest:
		return wire.Encode(output{specificOutput{Event: e.name, Decision: &behavior{"deny", reason}}})
	}
	return wire.Encode(output{specificOutput{Event: e.name, Permission: "deny", Reason: reason}})
}

// allow is mostly silence, which leaves the client's own permissions in force. Codex takes a plain "allow" for a failure.
// Only a call that a person has approved is spared Claude Code's prompt, since nobody may be at its terminal.
// Gemini CLI has no field for an approver's comment.
func (e Event) allow(reply wire.GateReply) []byte {
	if e.name == permissionRequest {
		return wire.Encode(output{specificOutput{Event: e.name, Decision: &behavior{Behavior: "allow"}}})
	}
	if e.client == Gemini || reply.RequestID == "" || e.client == Codex && reply.Comment == "" {
		return nil
	}
	approved := specificOutput{Event: e.name}
	if e.client == Claude {
		approved.Permission, approved.Reason = "allow", "Approved in Sayso ("+reply.RequestID+")."
	}
	if reply.Comment != "" {
		approved.ForModel = "Sayso: This call was approved. The approver's comment: " + string(wire.Encode(reply.Comment)) + "."
	}
	return wire.Encode(output{approved})
}
