package guard

import "math"

// mostDescriptors has no limit to report on Windows.
func mostDescriptors() int { return math.MaxInt32 }
