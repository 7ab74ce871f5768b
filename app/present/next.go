package present

import (
	"fmt"
	"slices"

	"sayso/app/wire"
)

// The sentences for a result's next. No person's words ever enter them, since
// an agent takes them as instructions.

func nextAfterCreate(c *wire.Created) string {
	if c.Status != wire.StatusPending {
		return "This request already exists: call getStatus to see how it stands."
	}
	next := howToShare(c)
	if slices.ContainsFunc(c.Links, func(l wire.Link) bool { return l.Best() == wire.EmailLater }) {
		next += " Those who are marked later are asked by Sayso when their turn comes."
	}
	if c.Verify == wire.VerifyEmail {
		next += " Approvers with an address confirm with a code that is sent to them."
	}
	if c.Verify == wire.VerifySSO {
		next += " Approvers confirm by signing in at their organisation's provider."
	}
	if c.Loopback && !c.InChat {
		next += " Tell your user that the links open only on this machine: see the warning."
	}
	return next
}

// howLongLinksWork goes with new links. It is empty where a server keeps them working.
func (pr Presenter) howLongLinksWork() string {
	if !pr.OnlyStandbys() {
		return ""
	}
	return " Links work only while sayso mcp runs: for answers after this session, tell your user to run sayso serve."
}

func howToShare(c *wire.Created) string {
	then := ", then call getStatus with wait to get the answer."
	if c.Mode == wire.ModeApproval {
		then = `, then call getStatus with wait, and go ahead only if the verdict is "approved".`
	}
	switch {
	case c.URL != "":
		return "Share the url with everyone who should answer, then call getStatus to read the responses."
	case slices.ContainsFunc(c.Links, isStranded):
		return nextForStranded(c.Links) + then
	case !slices.ContainsFunc(c.Links, isToPassOn):
		return "Sayso sends each person their link, so give them time" + then
	case c.InChat:
		return "This could not be asked in the chat itself: show your user the link, which is for them" + then
	case slices.ContainsFunc(c.Links, wire.Link.Delivers):
		return "Pass on the links " + whichAreNotSent(c.Links) + then
	case len(c.Links) == 1:
		return "Send the link to the person, or give it to your user to pass on" + then
	}
	return "Send each person their own link, or give the links to your user to pass on" + then
}

// isToPassOn is true of a link that reaches its person only through the agent.
func isToPassOn(l wire.Link) bool { return !l.Delivers() && l.URL != "" }

// isStranded is true of a link that does not reach its person at all.
func isStranded(l wire.Link) bool { return !l.Delivers() && l.URL == "" }

func whichAreNotSent(links []wire.Link) string {
	which := "whose email is off, failed or no address"
	if slices.ContainsFunc(links, func(l wire.Link) bool { return l.Channels != wire.Channels{} }) {
		which = "that are not sent, queued, limit or later, by email or on any of their channels"
	}
	if slices.ContainsFunc(links, func(l wire.Link) bool { return l.TooLate }) {
		which += ", and those marked tooLate"
	}
	return which
}

func nextForStranded(links []wire.Link) string {
	if slices.ContainsFunc(links, func(l wire.Link) bool { return isStranded(l) && l.TooLate }) {
		return nextForTooLate
	}
	return nextForUndeliverable
}

const (
	nextForUndeliverable = "Some links could not be sent, and only Sayso may send them: tell your user, and if an address is wrong, correct it with reissue in updateRequest"
	nextForTooLate       = "The request expires before some links can be sent (tooLate): tell your user, and give it a later expiresIn than their sendAt with updateRequest"
	nextForMoreLinks     = " Not all links fit here: getStatus with this pendingCursor lists the others under pending."
)

func nextAfterChat(dismissed bool) string {
	const otherwise = " Show them the link if they want to answer there, and then call getStatus with wait; otherwise call closeRequest."
	if dismissed {
		return "Your user dismissed the question without answering, so do not go ahead." + otherwise
	}
	return "No valid answer came from the chat, and nothing was recorded, so do not go ahead." + otherwise
}

func nextAfterPart(p *wire.Part) string {
	if p.NextOffset > 0 {
		return fmt.Sprintf("More of this value follows: call getStatus again with offset %d.", p.NextOffset)
	}
	return "This is the end of the value."
}

func nextAfterList(l *wire.List, in wire.ListInput) string {
	next := howToGoOn(l, in)
	if slices.ContainsFunc(l.Requests, func(r wire.Overview) bool { return r.Places != nil }) {
		next += " A request with places has an open link: its counts.asked and counts.pending are places, not people who owe an answer."
	}
	return next
}

func howToGoOn(l *wire.List, in wire.ListInput) string {
	switch {
	case l.Stopped:
		return "The search stopped before it had looked at the older requests: call listRequests again with this cursor and the same query."
	case l.More:
		return "Call getStatus with a requestId for its answers. Older requests follow: call listRequests with this cursor, or narrow it with query."
	case len(l.Requests) > 0:
		return "Call getStatus with a requestId for its answers."
	case in.Query != "" || in.Status != "":
		return "Nothing matches: try a shorter query, such as one name, or leave out query and status."
	}
	return "There are no requests here: none were made with this key, or they have been deleted."
}

func nextAfterRemind(r *wire.Reminded) string {
	if len(r.Sent) == 0 {
		return "Nobody was reminded: see each reason, and do not try again before it has changed; getStatus has any links that you may pass on yourself."
	}
	return "The reminders are on their way: tell your user, and come back later with the requestId, or call getStatus with wait."
}

const nextAfterPreview = "Nothing was sent: check the outline and the warnings, or show your user the url, then call createRequest with the same input."

const nextAfterFeedback = "The operator can read it. No reply will come, so go on with your task."
