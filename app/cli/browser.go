package cli

import (
	"fmt"
	"os/exec"
	"runtime"
	"time"
)

// openBrowser gives the browser none of this process's streams, which the agent reads. Its error does not have the link either.
func (p *program) openBrowser(link string) error {
	const failsWithin = time.Second // one that still runs by then is showing the page
	command := []string{"xdg-open", link}
	switch {
	case p.env["BROWSER"] != "":
		command = []string{p.env["BROWSER"], link}
	case runtime.GOOS == "darwin":
		command = []string{"open", link}
	case runtime.GOOS == "windows":
		command = []string{"rundll32", "url.dll,FileProtocolHandler", link}
	}
	browser := exec.Command(command[0], command[1:]...)
	browser.Env = p.Env
	ended := make(chan error, 1)
	go func() { ended <- browser.Run() }()
	select {
	case <-time.After(failsWithin):
		return nil
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("no browser opened (%s: %w). Name one in BROWSER, or set up mail (smtp.host) or another channel, and give --to an address", command[0], err)
		}
		return nil
	}
}
