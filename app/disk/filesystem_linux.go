package disk

import "syscall"

// FileSystemOf returns what dir lies on.
func FileSystemOf(dir string) (FileSystem, error) {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(dir, &stat); err != nil {
		return FileSystem{}, err
	}
	return linuxFileSystem(uint32(stat.Type)), nil //nolint:gosec // it is 32 bits, in a type that differs between processors
}
