package upstream

import "os/exec"

func startApart(cmd *exec.Cmd) error { return cmd.Start() }

// terminateAll does nothing, since Windows has no such signal.
func terminateAll(*exec.Cmd) {}

// killAll reaches only the command itself. Its children end when their input does.
func killAll(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // it fails if the process has ended
}
