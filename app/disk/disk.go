// Package disk is what differs between systems about files: their owners, free space, and the kind of file system.
package disk

import (
	"os"

	"github.com/dustin/go-humanize"
)

// Size writes a count of bytes for people.
func Size(bytes int64) string { return humanize.Bytes(uint64(max(0, bytes))) }

// SizeOf returns a file's size, or 0 if there is no such file.
func SizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
