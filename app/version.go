package app

import (
	"cmp"
	"runtime/debug"
)

// version is set by a release build, with -ldflags "-X sayso/app.version=…".
var version string

// Version returns the release, or else the commit that Go recorded.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(version, info.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}
