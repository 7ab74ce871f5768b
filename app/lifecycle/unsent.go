package lifecycle

import "time"

// UploadGrace is how long an upload is safe from being deleted to make room, and how long it may stay unfinished.
const UploadGrace = 24 * time.Hour
