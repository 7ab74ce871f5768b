package render

// History is what a revised approval shows of the requests before it.
type History struct {
	// Since is when the version that it is compared with was made. Decided says that the person decided on that one.
	Since   Moment
	Decided bool

	Changes  Changes
	Comments []EarlierDecision
}

// comparedWith returns the id of the words for the version that it is compared with.
func (h *History) comparedWith() string {
	if h.Decided {
		return "revision.since.decided"
	}
	return "revision.since"
}
