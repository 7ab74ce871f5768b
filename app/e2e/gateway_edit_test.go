package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The client checks a result against the tool's output schema, and that of write_file forbids further members.
func TestTheTypeScriptSDKAcceptsTheResultOfAnEditedCall(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{handshakeProtocol, statelessProtocol} {
		t.Run(protocol, func(t *testing.T) {
			dir := t.TempDir()
			s := serveShopGate(t, commandSetting(append(referenceServer(t, "filesystem"), dir))+"rules: [{then: ask}]")
			client := startTypeScriptClient(t, s.target(), protocol, []clientStep{
				{Do: "listTools", Shows: `"additionalProperties":false`},
				{
					Do: "callTool", With: json.RawMessage(`{"name":"write_file","arguments":{"path":"note.txt","content":"Dear Sir"}}`),
					Shows: `"sayso":"The approver changed the arguments`,
				},
			})
			s.decide(1, `{"decision":"approved","data":{"path":"note.txt","content":"Dear Lee"}}`)
			if call := client.finish()[1]; strings.Contains(call, `"thrown"`) {
				t.Errorf("the client refused the result: %s", call)
			}
			if written := string(must(os.ReadFile(filepath.Join(dir, "note.txt")))); written != "Dear Lee" {
				t.Errorf("the file has %q", written)
			}
		})
	}
}
