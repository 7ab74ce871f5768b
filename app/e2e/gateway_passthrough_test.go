package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func stepsIn(t *testing.T, file string) []clientStep {
	t.Helper()
	return decode[[]clientStep](t, []byte(testdata(file)))
}

// membersSeen splits a step's line into the members of its messages. Their order means nothing, and within them every byte counts.
func membersSeen(t *testing.T, line, protocol string) map[string]string {
	t.Helper()
	members := map[string]string{}
	for part, value := range decode[map[string]json.RawMessage](t, []byte(line)) {
		if value[0] != '{' {
			members[part] = string(value)
			continue
		}
		for name, member := range decode[map[string]json.RawMessage](t, value) {
			if protocol != statelessProtocol || !isAddedByStatelessProtocol(t, name, member) {
				members[part+"."+name] = string(member)
			}
		}
	}
	return members
}

func isAddedByStatelessProtocol(t *testing.T, name string, value json.RawMessage) bool {
	t.Helper()
	if name != "_meta" {
		return slices.Contains([]string{"resultType", "ttlMs", "cacheScope"}, name)
	}
	meta := decode[map[string]json.RawMessage](t, value)
	delete(meta, mcp.MetaKeyServerInfo)
	delete(meta, mcp.MetaKeySubscriptionID)
	return len(meta) == 0
}

// wantSameSeen compares what a client saw through a gate with what one that shook hands saw directly.
func wantSameSeen(t *testing.T, steps []clientStep, protocol string, gated, direct []string) {
	t.Helper()
	for i, step := range steps {
		got, want := membersSeen(t, gated[i], protocol), membersSeen(t, direct[i], handshakeProtocol)
		names := maps.Clone(got)
		maps.Copy(names, want)
		for name := range names {
			if got[name] != want[name] {
				t.Errorf("%s: %s differs\ngated  %.2000s\ndirect %.2000s", step, name, got[name], want[name])
			}
		}
	}
}

func TestAClientSeesThroughAGateWhatItSeesDirectly(t *testing.T) {
	t.Parallel()
	upstreams := map[string]func(*testing.T) []string{
		"everything": everythingServer,
		"filesystem": func(t *testing.T) []string { return append(referenceServer(t, "filesystem"), t.TempDir()) },
	}
	doors := map[string]func(*testing.T, []string) mcpTarget{
		"HTTP": func(t *testing.T, command []string) mcpTarget {
			return serveShopGate(t, commandSetting(command)+allowEveryTool).target()
		},
		"stdio": func(t *testing.T, command []string) mcpTarget {
			in := install(t, "BROWSER=false")
			return mcpTarget{Command: append([]string{in.binary, "gate", "--to", "Kim", "--allow", "*", "--"}, command...), Env: in.env}
		},
	}
	for name, newUpstream := range upstreams {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			command, steps := newUpstream(t), stepsIn(t, name+"-steps.json")
			direct := startTypeScriptClient(t, mcpTarget{Command: command}, handshakeProtocol, steps).finish()
			for door, open := range doors {
				for _, protocol := range []string{handshakeProtocol, statelessProtocol} {
					t.Run(door+"/"+protocol, func(t *testing.T) {
						gated := startTypeScriptClient(t, open(t, command), protocol, steps).finish()
						wantSameSeen(t, steps, protocol, gated, direct)
					})
				}
			}
		})
	}
}
