package render

import "time"

// InboxItem is a request in one of a person's lists.
type InboxItem struct {
	Title, Requester string
	IsApproval       bool
	URL              string // "" once they have passed it on
	// At is its deadline while it waits, and afterwards when they responded.
	At Moment
	// Notes are worded: on whose behalf it waits, or what they said and what came of it.
	Notes []string
}

func (i InboxItem) shownTitle() string {
	if i.IsApproval {
		return reveal(i.Title)
	}
	return i.Title
}

// InboxPage is a person's own list. Path is that of the inbox, which its other pages are below.
type InboxPage struct {
	Frame
	Path, Notice string
	Waiting      []InboxItem
	MoreWaiting  bool
	Dealt        []InboxItem
	// NewerURL and OlderURL page through Dealt. Each is empty where there is no such page.
	NewerURL, OlderURL string
	Absence            *Absence // nil unless they have named a deputy
}

// Absence is the days on which a person's approvals go to their deputy.
type Absence struct {
	Deputy            string
	FirstDay, LastDay time.Time
	// KeepsSSO says that approvals which need single sign-on stay with the person.
	UnderWay, KeepsSSO bool
}

func (f Frame) absence(a *Absence) string {
	message := "deputy.planned"
	if a.UnderWay {
		message = "deputy.underWay"
	}
	words := f.T(message, "Email", Isolate(a.Deputy), "First", f.Date(a.FirstDay), "Last", f.Date(a.LastDay))
	if a.KeepsSSO {
		words += " " + f.T("deputy.keepsSSO")
	}
	return words
}

// The inputs of an absence, besides InputZone.
const (
	InputDeputy   = "deputy"
	InputFirstDay = "first-day"
	InputLastDay  = "last-day"
)

// DeputyPage lets a person name a deputy for their absence.
type DeputyPage struct {
	Frame
	Path    string // of the inbox
	Absence *Absence
	// Deputy, FirstDay and LastDay are as typed, and Errors by input.
	Deputy, FirstDay, LastDay string
	Errors                    map[string]string
	// Zone is that of the days. Unless it is ZoneKnown, the script puts the device's in its place.
	Zone      string
	ZoneKnown bool
	// SignInURL is set where the Notice says that they must sign in at the provider first.
	Notice, SignInURL string
	// Closed says that the form could not be sent, and holds nothing that they typed.
	Closed bool
}

// SignInsPage lists the browsers that are signed in to a person's inbox.
type SignInsPage struct {
	Frame
	Path, Notice string
	SignIns      []SignInEntry
}

// SignInEntry is one browser's.
type SignInEntry struct {
	Since, Until    Moment
	ByProvider, Own bool
}
