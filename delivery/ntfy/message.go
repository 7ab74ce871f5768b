package ntfy

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"

	"sayso/delivery"
	"sayso/delivery/carrier"
)

// maxBytes keeps the whole below the 4 KB that ntfy takes of a text, and that Google and Apple take of a push.
const maxBytes = 3500

const highPriority = 4

// message is plain text. Its links are in the tap and the buttons, so a locked screen does not show them.
type message struct {
	Topic      string   `json:"topic"`
	SequenceID string   `json:"sequence_id"`
	Title      string   `json:"title,omitempty"`
	Message    string   `json:"message"`
	Priority   int      `json:"priority,omitempty"`
	Click      string   `json:"click,omitempty"`
	Actions    []action `json:"actions,omitempty"`
}

type action struct {
	Action string `json:"action"`
	Label  string `json:"label"`
	URL    string `json:"url"`
}

func newMessage(topic string, n delivery.Notice) message {
	return write(topic, carrier.Fit(n, func(n delivery.Notice) bool { return len(carrier.JSON(write(topic, n))) <= maxBytes }))
}

func write(topic string, n delivery.Notice) message {
	facts := carrier.Join("\n", carrier.FactLines(n)...)
	m := message{
		Topic: topic, SequenceID: sequenceID(n.ID), Click: n.Link.URL,
		Title: cmp.Or(n.Title, n.Subject), Message: carrier.Join("\n", n.Lead, n.Code, facts, n.Fine),
	}
	if n.Urgent {
		m.Priority = highPriority
	}
	for _, link := range []delivery.Link{n.Link, n.OptOut} {
		if link.URL != "" {
			m.Actions = append(m.Actions, action{"view", cmp.Or(link.Label, link.URL), link.URL})
		}
	}
	return m
}

// sequenceID makes a repeat take the place of the first. It is a hash, since ntfy takes only some characters.
func sequenceID(noticeID string) string {
	sum := sha256.Sum256([]byte(noticeID))
	return hex.EncodeToString(sum[:12])
}
