package dashboard

// Done names an action whose outcome the page begins with.
type Done string

// The actions. They travel in a redirect's query, so they are names and not words.
const (
	DoneExtend    Done = "extend"
	DoneReassign  Done = "reassign"
	DoneClose     Done = "close"
	DoneTooLate   Done = "too-late"
	DoneDelete    Done = "delete"
	DoneRetry     Done = "retry"
	DoneRetryAll  Done = "retry-all" // its page words it, with the counts
	DoneSave      Done = "save"
	DoneRevoke    Done = "revoke"
	DoneRead      Done = "read"
	DoneEnd       Done = "end"
	DoneSignOut   Done = "sign-out"
	DoneEndOthers Done = "end-others"
	DoneEndPerson Done = "end-person"

	// These follow a double click, or someone else's doing the same.
	DoneExtendAlready Done = "extend-already"
	DoneRetryAlready  Done = "retry-already"
)

func (d Done) words() string {
	return map[Done]string{
		DoneExtend: "The request is extended.", DoneClose: "The request is closed.", DoneDelete: "The request is deleted.",
		DoneTooLate: "The request had already ended.", DoneReassign: "The seat is reassigned.",
		DoneRetry: "The delivery is queued again.", DoneSave: "The key is saved.", DoneRevoke: "The key is revoked, and its open requests are closed.",
		DoneRead: "The reports are marked as read.", DoneEnd: "That browser is signed out.", DoneSignOut: "You are signed out.",
		DoneEndOthers:     "Everyone else is signed out.",
		DoneEndPerson:     "They are signed out, and have no deputy. What was passed on stays with that deputy, until you reassign it.",
		DoneExtendAlready: "The request is extended. That had already been done, so no more time was added.",
		DoneRetryAlready:  "The delivery had been queued or sent since you opened the page, so it was not queued once more.",
	}[d]
}
