package wire

// GateCallInput asks a gate whether a tool call may run.
type GateCallInput struct {
	Input     `json:"-"`
	Gate      string  `json:"-"`
	Tool      string  `json:"tool"`
	Arguments JSON    `json:"arguments,omitzero" holds:"object"`
	Reason    string  `json:"reason,omitzero" doc:"Why the agent wants it, for the approvers."`
	CallID    string  `json:"callId,omitzero" doc:"With the same one, a repeat of an approved call is allowed again. Give each run of a tool its own."`
	Wait      float64 `json:"wait,omitzero" doc:"Seconds to wait for a verdict, up to 50."`

	Context     JSON   `json:"context,omitzero" holds:"object" doc:"Where it would run, such as the folder and the host. It is shown, and is part of the call."`
	Description string `json:"description,omitzero" doc:"What the tool does, for the approvers."`
	Schema      JSON   `json:"schema,omitzero" holds:"object" doc:"The JSON Schema of the arguments, in which a sole approver can edit them."`
}

// SetID names the gate.
func (in *GateCallInput) SetID(name string) { in.Gate = name }

// GateDecision says whether a call may run.
type GateDecision string

// The decisions. Only the first lets it.
const (
	GateAllow   GateDecision = "allow"
	GateDeny    GateDecision = "deny"
	GatePending GateDecision = "pending"
)

// GateReply is a gate's answer to a call.
type GateReply struct {
	Decision  GateDecision `json:"decision"`
	Arguments JSON         `json:"arguments,omitzero" holds:"object" doc:"With allow: what to run the tool with."`
	Edited    bool         `json:"edited,omitzero" doc:"An approver has changed the arguments."`
	Comment   string       `json:"comment,omitzero" doc:"What those who decided have said."`
	RequestID string       `json:"requestId,omitzero" doc:"The approval, if people were asked. It is the gate's, so the caller cannot read it."`
	Next      string       `json:"next" doc:"What to tell the model."`
}
