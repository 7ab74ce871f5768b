package e2e

import (
	"flag"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/wire"
	"sayso/render/pagetest"
)

var dist = flag.String("dist", "", "check the release that GoReleaser wrote to this `folder`, as seen from the project's root")

// folders returns the project's and the release's, for a test that leaves them.
func folders(t *testing.T) (project, release string) {
	if *dist == "" {
		t.Skip("it checks a release: run it with -dist dist")
	}
	project, release = must(filepath.Abs(projectRoot)), *dist
	if !filepath.IsAbs(release) {
		release = filepath.Join(project, release)
	}
	return project, release
}

// shell returns all that a script prints. It must succeed.
func shell(t *testing.T, script string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "sh", append([]string{"-ec", script, "sh"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// wantMainJob has an agent ask, and a person answer on the page. It returns the request's id.
func wantMainJob(t *testing.T, a agent) string {
	t.Helper()
	reply, err := a.create(`{"title":"Where to?","audience":{"recipients":[{"timeZone":"Asia/Tokyo"}]}}`)
	if err != nil {
		t.Fatal(err)
	}
	created := decode[wire.Created](t, reply)
	link := created.Links[0].URL
	site := &server{process: &process{t: t}, URL: strings.TrimSuffix(link, pathOf(link))}
	page := site.exchange(http.MethodGet, link, "", "").want(t, http.StatusOK, "Asia/Tokyo")
	site.exchange(http.MethodPost, link, formType, pagetest.Parse(t, page.body).Fill("Your answer", "Lisbon").Submit().Encode()).want(t, http.StatusSeeOther)
	wantJSON(t, onlyResponse(t, decode[wire.Status](t, must(a.await(created.RequestID)))).Data, `{"answer":"Lisbon"}`)
	return created.RequestID
}

// installedAt is a binary with a home of its own, and no setting but its port.
func installedAt(t *testing.T, path string) *installation {
	return &installation{t: t, binary: path, env: []string{"HOME=" + t.TempDir(), "SAYSO_LISTEN=127.0.0.1:0"}}
}

func TestReleaseFromAnArchive(t *testing.T) {
	_, release := folders(t)
	t.Chdir(t.TempDir())
	wantIn(t, shell(t, `cd "$1" && sha256sum --check checksums.txt`, release),
		"linux_amd64.tar.gz", "linux_arm64.tar.gz", "darwin_amd64.tar.gz", "darwin_arm64.tar.gz", "windows_amd64.zip", "amd64.deb", "arm64.deb")
	shell(t, `tar -xzf "$1"/sayso_*_linux_"$2".tar.gz`, release, runtime.GOARCH)
	folder := must(filepath.Glob("sayso_*"))[0]
	in := installedAt(t, must(filepath.Abs(filepath.Join(folder, "sayso"))))
	wantIn(t, shell(t, `go version -m "$1"`, in.binary), "CGO_ENABLED=0")
	wantIn(t, string(in.run("version")), "sayso v"+strings.Split(folder, "_")[1])
	wantMainJob(t, httpAgent(t, in.serve("team")))
}

func TestReleaseFromAClone(t *testing.T) {
	project, _ := folders(t)
	t.Chdir(t.TempDir())
	shell(t, `git clone --quiet "file://$1" clone && GOBIN=$PWD/bin go -C clone install .`, project)
	must(0, os.RemoveAll("clone"))
	wantMainJob(t, mcpAgent(t, &mcp.CommandTransport{Command: installedAt(t, must(filepath.Abs("bin/sayso"))).command("mcp")}))
}
