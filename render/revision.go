package render

import "sayso/render/jsontree"

// History is what a revised approval shows of the requests before it.
type History struct {
	// Since is when the version that it is compared with was made. Decided says that the person decided on that one.
	Since   Moment
	Decided bool

	Parts            []RevisedPart
	Attachments      []AttachmentChange
	QuestionsChanged bool

	Comments []EarlierDecision
}

// RevisedPart is a text or a value that is not as it was. Either side may be nil.
type RevisedPart struct {
	Label         string
	Before, After *jsontree.Value
}

// AttachmentChange says What became of the attachment with a Name.
type AttachmentChange struct{ Name, What string }

func (h *History) isUnchanged() bool {
	return len(h.Parts)+len(h.Attachments) == 0 && !h.QuestionsChanged
}

// comparedWith returns the id of the words for the version that it is compared with.
func (h *History) comparedWith() string {
	if h.Decided {
		return "revision.since.decided"
	}
	return "revision.since"
}
