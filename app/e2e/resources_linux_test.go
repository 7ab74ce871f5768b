package e2e

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// limit sets the soft limit of one of the process's resources.
func (p *process) limit(resource int, to uint64) {
	must(0, unix.Prlimit(p.cmd.Process.Pid, resource, &unix.Rlimit{Cur: to, Max: unix.RLIM_INFINITY}, nil))
}

// number returns the one that follows a name at the start of a line.
func number(text []byte, name string) float64 {
	match := regexp.MustCompile(`(?m)^` + name + `\s+(\S+)`).FindSubmatch(text)
	if match == nil {
		panic(fmt.Sprintf("no %s in %s", name, text))
	}
	return must(strconv.ParseFloat(string(match[1]), 64))
}

// megabytes returns one of the kernel's figures of the process's memory.
func (p *process) megabytes(name string) float64 {
	return number(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))), name+":") * 1024 / 1e6
}

// mostMemory watches processes until they have all ended, and returns the most bytes that one of them had.
func mostMemory(processes ...*process) (most int64) {
	peak := regexp.MustCompile(`VmHWM:\s+(\d+)`)
	for slices.ContainsFunc(processes, (*process).running) {
		for _, p := range processes {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid)) // it may have ended
			if match := peak.FindSubmatch(status); match != nil {
				most = max(most, 1024*must(strconv.ParseInt(string(match[1]), 10, 64)))
			}
		}
		<-time.After(10 * time.Millisecond)
	}
	return most
}
