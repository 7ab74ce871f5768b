package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"
	"time"
)

// BenchmarkStart times sayso serve on a new data directory until it listens, and reads its memory then (on Linux).
func BenchmarkStart(b *testing.B) {
	path := must(binary())
	var total time.Duration
	var kib float64
	for b.Loop() {
		cmd := exec.Command(path, "serve", "--listen", "127.0.0.1:0", "--data-dir", b.TempDir())
		cmd.Env = []string{"HOME=" + b.TempDir()}
		log := bufio.NewReader(must(cmd.StderrPipe()))
		began := time.Now()
		must(0, cmd.Start())
		must(log.ReadString('\n'))
		total += time.Since(began)
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		if rss := regexp.MustCompile(`VmRSS:\s+(\d+)`).FindSubmatch(status); rss != nil {
			kib = max(kib, must(strconv.ParseFloat(string(rss[1]), 64)))
		}
		must(0, cmd.Process.Kill())
		_ = cmd.Wait() // it was killed
	}
	b.ReportMetric(total.Seconds()*1000/float64(b.N), "ready-ms")
	b.ReportMetric(kib/1024, "max-MiB")
}
