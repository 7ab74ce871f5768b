//go:build unix

package upstream

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// becomingRoot keeps one start from giving root's rights up while another needs them.
var becomingRoot sync.Mutex

// startApart gives a command a process group of its own, so that it can be ended with its children: npx has the server for one.
func startApart(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	becomingRoot.Lock()
	defer becomingRoot.Unlock()
	user, group := os.Geteuid(), os.Getegid()
	if os.Getuid() != 0 || user == 0 {
		return cmd.Start()
	}
	// Under sudo only the effective user is the data's owner, and a shell would turn back into root. It takes root to give that up.
	cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(user), Gid: uint32(group), NoSetGroups: true} //nolint:gosec // these are 32 bits wide
	if err := syscall.Seteuid(0); err != nil {
		return err
	}
	return errors.Join(cmd.Start(), syscall.Seteuid(user))
}

func terminateAll(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) // it fails if they have all ended
}

func killAll(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it fails if they have all ended
}
