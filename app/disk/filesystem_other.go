//go:build !linux && !darwin && !windows

package disk

import "errors"

// FileSystemOf cannot tell on this system.
func FileSystemOf(string) (FileSystem, error) { return FileSystem{}, errors.ErrUnsupported }
