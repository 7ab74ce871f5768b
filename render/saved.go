package render

const (
	// ActionSave stores the page on the server, to be finished later.
	ActionSave = "save"
	// InputSaved holds the id of the saved version that the page began from, or nothing.
	InputSaved = "saved"
	// InputNewest holds the id of the newest saved version that the page has told of.
	InputNewest = "newest"
)

// SavedBox tells a person of their saved draft.
type SavedBox struct {
	URL      string // the draft's own link
	At       Moment
	Delivery string // what became of the notice with that link, or "" if there is none
	// Others are its versions besides the one on the page.
	Others []SavedVersion
}

// SavedVersion is a version of a draft that can be opened.
type SavedVersion struct {
	URL string
	At  Moment
}
