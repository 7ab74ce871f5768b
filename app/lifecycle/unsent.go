package lifecycle

import (
	"time"

	"sayso/store"
)

// UploadGrace is how long an upload is safe from being deleted to make room, and how long it may stay unfinished.
const UploadGrace = 24 * time.Hour

// FileRelease returns when the files that can no longer be sent from now on are deleted. A data-url field's
// file is copied into its answer, and stays a while, since a page that is sent twice is known by that answer.
func FileRelease(now time.Time) store.Release {
	return store.Release{At: now, InlineAt: now.Add(UploadGrace)}
}
