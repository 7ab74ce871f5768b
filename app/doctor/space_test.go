package doctor

import (
	"strings"
	"testing"

	"sayso/app/disk"
)

func TestFreeSpaceIsATenthOfTheDatabaseAndMoreForAMigration(t *testing.T) {
	for _, c := range []struct {
		free, database, toMigrate int64
		want                      Status
		mend                      string
	}{
		{10e6, 1e6, 0, Fail, "now"},
		{400e6, 1e6, 0, Warn, "500 MB"},
		{600e6, 2e9, 0, OK, ""},
		{1.9e9, 20e9, 0, Warn, "2.0 GB"},
		{2e9, 20e9, 0, OK, ""},
		{2.3e9, 2e9, 2.4e9, Fail, "2.4 GB"},
		{2.4e9, 2e9, 2.4e9, OK, ""},
	} {
		var got Finding
		judgeSpace(check{found: func(f Finding) { got = f }}, c.free, c.database, c.toMigrate)
		if got.Status != c.want || !strings.Contains(got.Mend, c.mend) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestANetworkFileSystemFails(t *testing.T) {
	for fitness, want := range map[disk.Fitness]Status{disk.Fit: OK, disk.Doubtful: Warn, disk.Unfit: Fail} {
		var got Finding
		judgeFileSystem(check{found: func(f Finding) { got = f }}, disk.FileSystem{Name: "NFS", Fitness: fitness})
		if got.Status != want || strings.Contains(got.Detail, "NFS") == (want == OK) {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}
