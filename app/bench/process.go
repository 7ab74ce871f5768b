package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"
)

// process is a server that this program has started.
type process struct {
	pid
	address string
	startup time.Duration
	// stop ends it at once. Its data does not mind.
	stop func()
}

// listening starts a server, and returns once its log says where it listens.
func listening(cmd *exec.Cmd, logPath string) (*process, error) {
	log, err := os.Create(logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stderr = log
	serving, began, ended := regexp.MustCompile(`msg=serving listen=(\S+) `), time.Now(), make(chan struct{})
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(ended)
		_ = cmd.Wait() // it is killed
	}()
	for {
		select {
		case <-ended:
			text, _ := os.ReadFile(logPath)
			return nil, fmt.Errorf("%s did not start: %s", cmd.Path, text)
		case <-time.After(time.Millisecond):
		}
		text, _ := os.ReadFile(logPath) // it was just made
		if found := serving.FindSubmatch(text); found != nil {
			return &process{pid(cmd.Process.Pid), string(found[1]), time.Since(began), func() {
				_ = cmd.Process.Kill()
				<-ended
			}}, nil
		}
	}
}

// pid is a process to be looked at.
type pid int

// figure returns a number from one of its files in /proc, counting from 0, or 0 if there is none.
func (p pid) figure(file string, index int) int64 {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p, file))
	if fields := bytes.Fields(text); index < len(fields) {
		n, _ := strconv.ParseInt(string(fields[index]), 10, 64)
		return n
	}
	return 0
}

// memory returns its resident bytes.
func (p pid) memory() int64 { return p.figure("statm", 1) * int64(os.Getpagesize()) }

// mapped returns those of them that are pages of files, such as its binary. How many Linux maps depends on how the file was written.
func (p pid) mapped() int64 { return p.figure("statm", 2) * int64(os.Getpagesize()) }

// cpu returns the time that it has run, itself and in the kernel.
func (p pid) cpu() time.Duration {
	const tick = 10 * time.Millisecond
	return time.Duration(p.figure("stat", 13)+p.figure("stat", 14)) * tick
}

// settle returns once it has stopped working.
func (p pid) settle() {
	for before := time.Duration(-1); p.cpu() != before; time.Sleep(200 * time.Millisecond) {
		before = p.cpu()
	}
}
