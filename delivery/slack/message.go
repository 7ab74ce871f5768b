package slack

import (
	"cmp"
	"strings"

	"sayso/delivery"
	"sayso/delivery/carrier"
)

// Slack's limits are in characters. A byte is at most one, however it counts them.
// It documents none for all of a message's rich text, but users report refusals from about 13,000, so the JSON stays below that.
const (
	maxText   = 4000
	maxBlocks = 12_000
)

// message is made of rich text, whose words Slack does not parse. Text is only for notifications.
type message struct {
	Channel string  `json:"channel"`
	Text    string  `json:"text"`
	Blocks  []block `json:"blocks"`
	Parse   string  `json:"parse"`
}

type post struct {
	message
	Markup      bool `json:"mrkdwn"`
	UnfurlLinks bool `json:"unfurl_links"`
	UnfurlMedia bool `json:"unfurl_media"`
}

type update struct {
	message
	TS string `json:"ts"`
}

type block struct {
	Type     string  `json:"type"`
	Elements []block `json:"elements,omitempty"`
	Text     string  `json:"text,omitempty"`
	URL      string  `json:"url,omitempty"`
	Style    style   `json:"style,omitzero"`
}

type style struct {
	Bold   bool `json:"bold,omitempty"`
	Italic bool `json:"italic,omitempty"`
	Code   bool `json:"code,omitempty"`
}

func newPost(user string, n delivery.Notice) post { return post{message: newMessage(user, n)} }

func newUpdate(channel, ts string, n delivery.Notice) update {
	return update{newMessage(channel, n), ts}
}

func newMessage(channel string, n delivery.Notice) message {
	n = carrier.Fit(n, func(n delivery.Notice) bool {
		return len(fallback(n)) <= maxText && len(carrier.JSON(blocks(n))) <= maxBlocks
	})
	return message{Channel: channel, Text: fallback(n), Blocks: blocks(n), Parse: "none"}
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// fallback is what a push notification shows, and a screen reader reads first. It has no link, which a locked screen would show.
func fallback(n delivery.Notice) string {
	facts := carrier.Join("\n", carrier.FactLines(n)...)
	return escaper.Replace(carrier.Join("\n", n.Lead, n.Title, n.Code, facts, n.Fine))
}

// blocks has a link and no button, since Slack reports a button's click to an address that Sayso does not have.
func blocks(n delivery.Notice) (all []block) {
	var facts []block
	for _, line := range carrier.FactLines(n) {
		facts = append(facts, text(line, style{}))
	}
	for _, lines := range [][]block{
		{text(n.Lead, style{}), text(n.Title, style{Bold: true})},
		facts,
		{text(n.Code, style{Bold: true, Code: true}), link(n.Link, style{Bold: true})},
		{text(n.Fine, style{Italic: true}), link(n.OptOut, style{Italic: true})},
	} {
		all = append(all, paragraph(lines)...)
	}
	return all
}

func text(words string, s style) block { return block{Type: "text", Text: words, Style: s} }

func link(l delivery.Link, s style) block {
	if l.URL == "" {
		return block{}
	}
	return block{Type: "link", URL: l.URL, Text: cmp.Or(l.Label, l.URL), Style: s}
}

// paragraph returns one block, or none if all its lines are empty, since Slack refuses an empty one.
func paragraph(lines []block) []block {
	var elements []block
	for _, line := range lines {
		if line.Text != "" {
			elements = append(elements, text("\n", style{}), line)
		}
	}
	if elements == nil {
		return nil
	}
	return []block{{Type: "rich_text", Elements: []block{{Type: "rich_text_section", Elements: elements[1:]}}}}
}
