package render

import "sayso/render/jsontree"

// Changes is how an approval differs from an earlier version of it, after an update or in a revision.
type Changes struct {
	Parts       []ChangedPart
	Attachments []AttachmentChange
	Questions   bool
}

// ChangedPart is a text or a value that is not as it was. Either side may be nil.
type ChangedPart struct {
	Label         string
	Before, After *jsontree.Value
}

// AttachmentChange says What became of the attachment with a Name.
type AttachmentChange struct{ Name, What string }

// AddValue adds a part, if it has changed.
func (c *Changes) AddValue(label string, before, after *jsontree.Value) {
	if !before.Equal(after) {
		c.Parts = append(c.Parts, ChangedPart{label, before, after})
	}
}

// AddText is AddValue for a text.
func (c *Changes) AddText(label, before, after string) {
	c.AddValue(label, jsontree.NewString(before), jsontree.NewString(after))
}

func (c *Changes) isEmpty() bool { return len(c.Parts)+len(c.Attachments) == 0 && !c.Questions }
