package disk

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

func TestANetworkFileSystemIsNamed(t *testing.T) {
	for _, c := range []struct {
		got   FileSystem
		want  Fitness
		named string
	}{
		{linuxFileSystem(0x6969), Unfit, "NFS"},
		{linuxFileSystem(0xff534d42), Unfit, "CIFS"},
		{linuxFileSystem(0xfe534d42), Unfit, "SMB"},
		{linuxFileSystem(0x01021997), Unfit, "9p"},
		{linuxFileSystem(0x65735546), Doubtful, "FUSE"},
		{linuxFileSystem(0xef53), Fit, ""},     // ext4
		{linuxFileSystem(0x794c7630), Fit, ""}, // overlayfs
		{macFileSystem("smbfs", false), Unfit, "smbfs"},
		{macFileSystem("macfuse", false), Doubtful, "macfuse"},
		{macFileSystem("apfs", true), Fit, ""},
		{windowsFileSystem(4), Unfit, "network drive"},
		{windowsFileSystem(3), Fit, ""},
	} {
		trouble := c.got.Trouble()
		if c.got.Fitness != c.want || !strings.Contains(trouble, c.named) || (trouble == "") != (c.want == Fit) {
			t.Errorf("%+v: %q", c, trouble)
		}
	}
}

func TestTheSystemIsAskedAboutTheDirectory(t *testing.T) {
	dir := t.TempDir()
	if found, err := FileSystemOf(dir); err != nil || found.Fitness == Unfit {
		t.Errorf("got %+v, %v", found, err)
	}
	if _, err := FileSystemOf(filepath.Join(dir, "none")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v for a directory that is not there", err)
	}
}
