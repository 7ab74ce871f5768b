package teams

import (
	"cmp"
	"strings"

	"sayso/delivery"
	"sayso/delivery/carrier"
)

// maxCard is half of Teams' 28 KB, since it may count two bytes for a character.
const maxCard = 14_000

// request has the two fields that the trigger asks for, and two of Sayso's own. The card is not
// among the attachments, since Microsoft's ready-made flows post those where a whole team reads them.
type request struct {
	Type        string     `json:"type"`
	Attachments []struct{} `json:"attachments"`
	Recipient   string     `json:"recipient"`
	Card        card       `json:"card"`
}

// card is an Adaptive Card. Its words are in text runs, which unlike text blocks and facts take no Markdown.
type card struct {
	Type    string   `json:"type"`
	Version string   `json:"version"`
	Lang    string   `json:"lang,omitempty"`
	Body    []block  `json:"body"`
	Actions []action `json:"actions,omitempty"`
}

type block struct {
	Type    string `json:"type"`
	Inlines []run  `json:"inlines"`
}

type run struct {
	Type   string `json:"type"`
	Text   string `json:"text"`
	Size   string `json:"size,omitempty"`
	Weight string `json:"weight,omitempty"`
	Subtle bool   `json:"isSubtle,omitempty"`
}

type action struct {
	Type  string `json:"type"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

func newRequest(n delivery.Notice) request {
	n = carrier.Fit(n, func(n delivery.Notice) bool { return len(carrier.JSON(newCard(n))) <= maxCard })
	return request{Type: "message", Attachments: []struct{}{}, Recipient: n.Address, Card: newCard(n)}
}

// breaker keeps Teams from reading {{DATE()}}, an entity or a Markdown link.
var breaker = strings.NewReplacer("{", "{"+carrier.Joiner, "&", "&"+carrier.Joiner, "]", "]"+carrier.Joiner)

func newCard(n delivery.Notice) card {
	n = carrier.Reworded(n, breaker.Replace)
	runs := []run{{Text: n.Lead}, {Text: n.Title, Size: "Medium", Weight: "Bolder"}}
	for _, line := range carrier.FactLines(n) {
		runs = append(runs, run{Text: line})
	}
	runs = append(runs, run{Text: n.Code, Size: "ExtraLarge", Weight: "Bolder"}, run{Text: n.Fine, Size: "Small", Subtle: true})

	c := card{Type: "AdaptiveCard", Version: "1.2", Lang: n.Lang}
	for _, r := range runs {
		if r.Text != "" {
			r.Type = "TextRun"
			c.Body = append(c.Body, block{"RichTextBlock", []run{r}})
		}
	}
	for _, link := range []delivery.Link{n.Link, n.OptOut} {
		if link.URL != "" {
			c.Actions = append(c.Actions, action{"Action.OpenUrl", cmp.Or(link.Label, link.URL), link.URL})
		}
	}
	return c
}
