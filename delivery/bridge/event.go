package bridge

import (
	"time"
	"unicode/utf8"

	"sayso/delivery"
	"sayso/delivery/carrier"
)

// maxText is what ten parts of an SMS hold in any script, which is as many as carriers commonly join.
const maxText = 670

// Event is the body that a bridge gets.
type Event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      Data      `json:"data"`
}

// Data has a notice's words as they were written, and in Text as a message that is ready to send.
type Data struct {
	Email  string `json:"email,omitempty"`
	Name   string `json:"name,omitempty"`
	Lang   string `json:"lang,omitempty"`
	Urgent bool   `json:"urgent"`

	Text      string `json:"text,omitempty"`
	Lead      string `json:"lead"`
	Title     string `json:"title,omitempty"`
	Facts     []Fact `json:"facts,omitempty"`
	Code      string `json:"code,omitempty"`
	URL       string `json:"url,omitempty"`
	Note      string `json:"note,omitempty"`
	OptOutURL string `json:"optOutUrl,omitempty"`

	RequestID   string    `json:"requestId,omitempty"`
	RecipientID string    `json:"recipientId,omitempty"`
	Mode        string    `json:"mode,omitempty"`
	Requester   string    `json:"requester,omitempty"`
	ExpiresAt   time.Time `json:"expiresAt,omitzero"`

	// Replaces is the webhook-id of the notice that has ended, and Reason says why.
	Replaces string `json:"replaces,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

// Fact is a labelled value, in the person's language.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

func newEvent(n delivery.Notice) Event {
	data := Data{
		Email: n.Address, Name: n.Name, Lang: n.Lang,
		Lead: n.Lead, Title: n.Title, Code: n.Code, URL: n.Link.URL, Note: n.Fine, OptOutURL: n.OptOut.URL,
		RequestID: n.About.RequestID, RecipientID: n.About.RecipientID, Mode: n.About.Mode, Requester: n.About.Requester,
		ExpiresAt: n.About.ExpiresAt.UTC(), Replaces: n.Replaces, Reason: n.About.Ending,
	}
	for _, fact := range n.Facts {
		data.Facts = append(data.Facts, Fact(fact))
	}
	// An ending has neither, so that a bridge which passes on every text wakes nobody for it.
	if n.Type != delivery.NoticeEnded {
		data.Urgent = n.Urgent
		data.Text = text(carrier.Fit(n, func(n delivery.Notice) bool { return utf8.RuneCountInString(text(n)) <= maxText }))
	}
	return Event{Type: "notice." + string(n.Type), Timestamp: n.Time.UTC(), Data: data}
}

// text leaves out the small print and the opt-out, which would double its length, but keeps the warning that goes with a code.
func text(n delivery.Notice) string {
	lines := append([]string{n.Lead, n.Title}, carrier.FactLines(n)...)
	if n.Code != "" {
		lines = append(lines, n.Code, n.Fine)
	}
	return carrier.Join("\n", append(lines, n.Link.URL)...)
}
