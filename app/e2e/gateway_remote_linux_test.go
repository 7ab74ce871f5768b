package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"testing"
)

// remoteEverything is server-everything over Streamable HTTP. The test holds its socket, so a restart keeps the address.
type remoteEverything struct {
	t      *testing.T
	socket *os.File
	URL    string
}

func newRemoteEverything(t *testing.T) remoteEverything {
	t.Helper()
	listener := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer listener.Close()
	socket := must(listener.File())
	t.Cleanup(func() { _ = socket.Close() })
	return remoteEverything{t, socket, fmt.Sprintf("http://%s/mcp", listener.Addr())}
}

func (r remoteEverything) start() *process {
	r.t.Helper()
	command := append(everythingServer(r.t), "streamableHttp")
	cmd := exec.CommandContext(r.t.Context(), command[0], command[1:]...)
	cmd.ExtraFiles = []*os.File{r.socket}
	p := startCommand(r.t, cmd)
	p.logged("listening")
	return p
}

func (r remoteEverything) serveShopGate() shopGate {
	r.t.Helper()
	return serveShopGate(r.t, fmt.Sprintf("url: %q, %s", r.URL, allowEveryTool))
}

func TestAClientSeesThroughAGateWhatItSeesAtTheUpstreamsURL(t *testing.T) {
	t.Parallel()
	upstream, steps := newRemoteEverything(t), stepsIn(t, "everything-steps.json")
	upstream.start()
	direct := startTypeScriptClient(t, mcpTarget{URL: upstream.URL}, handshakeProtocol, steps).finish()
	for _, protocol := range []string{handshakeProtocol, statelessProtocol} {
		gated := startTypeScriptClient(t, upstream.serveShopGate().target(), protocol, steps).finish()
		wantSameSeen(t, steps, protocol, gated, direct)
	}
}

func TestAnIdleClientAndItsSubscriptionOutlastARestartOfTheUpstream(t *testing.T) {
	t.Parallel()
	upstream := newRemoteEverything(t)
	first := upstream.start()
	update := clientStep{
		Do: "callTwice", With: json.RawMessage(`{"name":"toggle-subscriber-updates","arguments":{}}`),
		Until: "notifications/resources/updated", Shows: "dynamic/text/1",
	}
	client := startTypeScriptClient(t, upstream.serveShopGate().target(), statelessProtocol, []clientStep{
		{Do: "listen", With: json.RawMessage(`{"uri":"demo://resource/dynamic/text/1"}`)},
		update,
		{Do: "hear", With: json.RawMessage(`{"method":"notifications/tools/list_changed"}`)},
		{Do: "callTool", With: json.RawMessage(`{"name":"echo","arguments":{"message":"back"}}`), Shows: "Echo: back"},
		update,
	})
	client.logged("Waiting for")
	first.stop(os.Kill)
	upstream.start()
	client.finish()
}
