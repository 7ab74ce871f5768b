package hook

import (
	"bytes"
	"testing"

	"sayso/app/wire"
)

// FuzzRead holds that whatever a client sends, only an allowance of those very arguments is no denial.
func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"hook_event_name":"PreToolUse","cwd":"/a","tool_name":"Bash","tool_input":{"command":"ls","description":"List"}}`))
	f.Add([]byte(`{"hook_event_name":"PermissionRequest","tool_name":"apply_patch","tool_input":"*** Begin Patch"}`))
	f.Fuzz(func(t *testing.T, input []byte) {
		event, err := Codex.Read(input, "laptop")
		if err != nil {
			return
		}
		denies := func(decision wire.GateDecision, arguments wire.JSON) bool {
			return bytes.Contains(event.Answer(wire.GateReply{Decision: decision, Arguments: arguments}), []byte(`"deny"`))
		}
		own := event.Call.Arguments
		if denies(wire.GateAllow, own) || !denies(wire.GateAllow, nil) || !denies(wire.GatePending, own) || !denies("yes", own) {
			t.Fatalf("%q is answered wrongly", input)
		}
	})
}
