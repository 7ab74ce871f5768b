package e2e

import (
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

var builtBinary = flag.String("built-binary", "", "set only by a test that starts itself again: the `path` of the Sayso that it has built")

// inOwnNetwork runs a test in a process that has only a loopback of its own, an empty home and no environment but PATH.
// It starts the test binary again for that, since a namespace can only be given to all threads at their start.
func inOwnNetwork(t *testing.T, test func(t *testing.T)) {
	if *builtBinary != "" {
		binary = func() (string, error) { return *builtBinary, nil }
		raiseLoopback(t)
		test(t)
		return
	}
	clients := must(filepath.Abs(*clientsDir))
	run := "^" + t.Name() + "$"
	if _, subtests, narrowed := strings.Cut(flag.Lookup("test.run").Value.String(), "/"); narrowed {
		run += "/" + subtests
	}
	args := []string{"-clients", clients, "-built-binary", must(binary()), "-test.run", run}
	for _, name := range []string{"test.skip", "test.v", "test.parallel", "test.timeout"} {
		args = append(args, "-"+name+"="+flag.Lookup(name).Value.String())
	}
	again := exec.CommandContext(t.Context(), must(os.Executable()), args...)
	again.Env = []string{"HOME=" + t.TempDir(), "PATH=" + clients + ":" + os.Getenv("PATH")}
	again.Stdout, again.Stderr = os.Stdout, os.Stderr
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if err := again.Run(); err != nil {
		t.Fatal("in a network namespace of its own:", err)
	}
}

func raiseLoopback(t *testing.T) {
	for _, device := range must(net.Interfaces()) {
		if device.Flags&net.FlagUp != 0 && device.Flags&net.FlagLoopback == 0 {
			t.Fatalf("%s is up, so this is no network of the test's own", device.Name)
		}
	}
	socket := must(unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0))
	defer unix.Close(socket)
	loopback := must(unix.NewIfreq("lo"))
	loopback.SetUint16(unix.IFF_UP)
	must(0, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback))
}
