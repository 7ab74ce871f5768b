package present

import (
	"fmt"
	"slices"
	"time"

	"sayso/app/wire"
)

// NextForMorePeople is the part of a status's next that goes with its pendingCursor.
const NextForMorePeople = " More people are pending: getStatus with this pendingCursor lists them."

// nextAfterStatus says how the request stands, and then how to get what did not fit.
func nextAfterStatus(s *wire.Status, trouble string) string {
	next := standing(s, trouble)
	if s.Unverified && !s.Erased {
		next += " The verdict is unverified: it came through a link that you held too, with no code, so it does not prove who decided."
	}
	switch {
	case s.More && s.Summary != nil:
		next += " The summary covers all responses; to read them one by one, call getStatus with this cursor."
	case s.More && s.Mode == wire.ModeForm && len(s.Responses) > 0:
		next = "More responses follow: call getStatus again with this cursor, or with summary for tallies over all of them."
	case s.More:
		next += " More responses follow: call getStatus with this cursor."
	}
	if s.PendingCursor != "" {
		next += NextForMorePeople
	}
	if len(s.Responses) == 1 && s.Responses[0].Cut != nil {
		next = fmt.Sprintf("This response is cut: to read on, call getStatus with the responseId %s, a pointer from its cut, and the offset in the mark. ",
			s.Responses[0].ResponseID) + next
	} else if s.Cut != nil {
		next += " To read what is listed in cut, call getStatus with that as pointer."
	}
	return next
}

// troubleOf says what keeps some of those who are pending from responding, and what to do about it. It is empty if nothing does.
func troubleOf(pending []wire.Pending) string {
	has := func(holds func(wire.Pending) bool) bool { return slices.ContainsFunc(pending, holds) }
	switch {
	case has(func(p wire.Pending) bool { return p.CodeStatus == wire.EmailFailed }):
		return "An approver's code could not be sent (codeStatus), so they cannot confirm. Tell your user; if the address is wrong, close this and create a new one."
	case has(func(p wire.Pending) bool { return !p.LockedUntil.IsZero() }):
		return "An approver has entered too many wrong codes, and cannot decide before lockedUntil. Tell your user; if that is too late, close this and create a new one."
	case has(func(p wire.Pending) bool { return p.Best().Undeliverable() && p.URL == "" && !p.Barred }):
		return nextForUndeliverable + " or, if someone has already sent a decision or a delegation, call createRequest with revises and the right addresses."
	case has(func(p wire.Pending) bool { return p.Best().Undeliverable() && !p.Barred }):
		return "Some links could not be sent, so not everyone has theirs: pass it on yourself, or if the address is wrong, correct it with reissue in updateRequest."
	case has(func(p wire.Pending) bool { return p.TooLate && !p.Barred }):
		return nextForTooLate + ", or pass on any such link that you have."
	case has(func(p wire.Pending) bool { return p.EmailStatus == wire.EmailFailed && !p.SendAt.IsZero() && !p.Barred }):
		return "The mail to some addresses failed, and no other channel has taken their links yet. Sayso tries those again at sendAt: tell your user, and if an address is wrong, correct it with reissue in updateRequest."
	case has(func(p wire.Pending) bool { return p.Best() == wire.EmailQueued && !p.SendAt.IsZero() }):
		return "Some links have not gone out yet, through no fault of their addresses. Sayso tries again at sendAt, and the operator sees why: tell your user, and come back later with the requestId."
	}
	return ""
}

// lateStandIn is troubleOf for a stand-in whose stage began so late that the request runs out first.
func lateStandIn(s *wire.Status) string {
	if !slices.ContainsFunc(s.Upcoming, func(p wire.Pending) bool { return p.Stage == s.Stage && p.AskAt.IsZero() && !p.Barred }) {
		return ""
	}
	return "The request expires before a stand-in is due, so they will not be asked: give it a later expiresIn with updateRequest if you need them."
}

func standing(s *wire.Status, trouble string) string {
	switch {
	case s.Erased:
		return "The request and its responses are deleted; there is nothing more to do."
	case s.RevisedBy != "":
		return afterRevision(s)
	case s.Ended() && s.Mode == wire.ModeApproval:
		return afterVerdict(s)
	case s.Ended():
		return afterEnd(s)
	case slices.ContainsFunc(s.Links, isStranded):
		return nextForStranded(s.Links) + "."
	case slices.ContainsFunc(s.Links, isToPassOn):
		return "Pass on the new links " + whichAreNotSent(s.Links) + ", then call getStatus with wait."
	case len(s.Links) > 0:
		return "Sayso sends the new links, so give them time: " + howToWait(s)
	case s.Mode == wire.ModeApproval && trouble != "":
		return "There is no verdict yet, so do not go ahead. " + trouble
	case len(s.Upcoming) > 0:
		return "There is no verdict yet, so do not go ahead. Sayso asks those in upcoming by itself when their turn comes: " + howToWait(s)
	case s.Mode == wire.ModeApproval:
		return "There is no verdict yet, so do not go ahead: " + howToWait(s)
	case trouble != "":
		return trouble
	case s.URL != "" && s.Status == wire.StatusPartial:
		return "The link is still open, and counts.pending is its places left, not people: use the responses so far, or come back later with the requestId."
	case s.URL != "":
		return "Nobody has responded yet, and counts.pending is the link's places, not people: " + howToWait(s)
	case s.Status == wire.StatusPartial:
		return "Some have yet to respond: " + howToWait(s)
	}
	return "Nobody has responded yet: " + howToWait(s)
}

// patience is how long it is worth an agent's while to wait. Whoever has not answered by then may take days.
const patience = 5 * time.Minute

func howToWait(s *wire.Status) string {
	if s.Now.Sub(s.CreatedAt) >= patience {
		return "people can take days, so stop waiting unless you expect an answer now, tell your user, and come back later with the requestId."
	}
	return "call getStatus with this cursor and wait, or come back later with the requestId."
}

func afterVerdict(s *wire.Status) string {
	edited := slices.ContainsFunc(s.Responses, func(r wire.Response) bool { return r.Changes != nil || slices.Contains(r.Cut, partChanges) })
	switch {
	case s.ClosedAsRestored:
		return "A restore from a backup closed it, and any earlier outcome is unknown: do not go ahead on it now, stop waiting, and tell your user."
	case s.ChangesRequested:
		return "It is not approved as it stands, so do not go ahead: an approver asks for changes in their comment. " +
			"If your task allows them, call createRequest with revises set to this requestId and only what changes; otherwise tell your user."
	case s.Verdict != wire.VerdictApproved:
		return "It is not approved: do not go ahead, stop waiting, and tell your user."
	case edited:
		return "It is approved with edits: go ahead with the values in the response's data, not those that you proposed."
	}
	return "It is approved: go ahead with exactly the action that was approved, and any changes in its responses."
}

func afterRevision(s *wire.Status) string {
	if s.Mode == wire.ModeApproval {
		return fmt.Sprintf("A revision has taken its place: do not go ahead on this one, and call getStatus with the requestId %s for the verdict.", s.RevisedBy)
	}
	return fmt.Sprintf("A revision follows it: call getStatus with the requestId %s. A person's answer there replaces their answer here.", s.RevisedBy)
}

func afterEnd(s *wire.Status) string {
	switch {
	case s.Status == wire.StatusComplete && s.Counts.Answered == 0:
		return "Everyone declined, so no answer will come: read any comments and tell your user."
	case s.Status == wire.StatusComplete:
		return "The request is complete: use the responses, and stop waiting."
	case s.Status == wire.StatusClosed && s.Counts.Answered == 0:
		return "The request was closed with no answer, and its links no longer work: stop waiting."
	case s.Counts.Answered == 0:
		return "The request has ended with no answer: stop waiting, and create a new one if you still need it."
	}
	return "The request has ended and no more responses will come: use those that there are, and stop waiting."
}
