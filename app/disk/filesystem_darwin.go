package disk

import "golang.org/x/sys/unix"

// FileSystemOf returns what dir lies on.
func FileSystemOf(dir string) (FileSystem, error) {
	var stat unix.Statfs_t
	if err := unix.Statfs(dir, &stat); err != nil {
		return FileSystem{}, err
	}
	return macFileSystem(unix.ByteSliceToString(stat.Fstypename[:]), stat.Flags&unix.MNT_LOCAL != 0), nil
}
