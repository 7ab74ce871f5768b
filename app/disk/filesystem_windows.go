package disk

import "golang.org/x/sys/windows"

// FileSystemOf returns what dir lies on.
func FileSystemOf(dir string) (FileSystem, error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return FileSystem{}, err
	}
	var root [windows.MAX_LONG_PATH]uint16
	if err := windows.GetVolumePathName(name, &root[0], uint32(len(root))); err != nil {
		return FileSystem{}, err
	}
	return windowsFileSystem(windows.GetDriveType(&root[0])), nil
}
