package carriertest

import (
	"time"

	"sayso/delivery"
)

// Kim is the address that Invitation is for.
const Kim = "kim@acme.example"

// Invitation returns a notice with every part but a code.
func Invitation() delivery.Notice {
	now := time.Date(2030, 3, 4, 3, 0, 0, 0, time.UTC)
	return delivery.Notice{
		ID: "dlv_1", Time: now, Type: delivery.NoticeInvitation, Urgent: true, Name: "Kim Lee", Address: Kim, Lang: "en",
		Subject: "Approve: Restart the database", Greeting: "Hello Kim,", Lead: "Night shift asks for your approval.", Title: "Restart the database",
		Facts:  []delivery.Fact{{Label: "Answer by", Value: "4 March, 03:30 UTC"}},
		Link:   delivery.Link{Label: "Review and decide", URL: "https://ask.acme.example/r/a_b-c"},
		Fine:   "This link is only for you.",
		OptOut: delivery.Link{Label: "Stop reminders", URL: "https://ask.acme.example/stop/x?l=en&r=1"},
		About:  delivery.About{RequestID: "req_1", RecipientID: "rcp_1", Mode: "approval", Requester: "Night shift", ExpiresAt: now.Add(30 * time.Minute)},
	}
}

// Ending returns the notice that takes a message's place once its person has been erased.
func Ending(handle string) delivery.Notice {
	return delivery.Notice{
		ID: "dlv_2", Time: Invitation().Time, Type: delivery.NoticeEnded, Lead: "This request is closed.", Replaces: handle,
		About: delivery.About{Ending: "closed"},
	}
}

// Saying returns an invitation with a text in every part that an agent has a say in.
func Saying(text string) delivery.Notice {
	n := Invitation()
	n.Subject, n.Lead, n.Title, n.Fine, n.Facts = text, text, text, text, []delivery.Fact{{Label: text, Value: text}}
	return n
}

// Tricks returns texts that some service reads as more than text.
func Tricks() []string {
	return []string{
		"@channel @here @kim ~town-square #tag", "<!here> <@U0> <#C0> <at>Kim</at> <https://evil.example|Review>",
		"[Review](https://evil.example) ![](//evil.example/a.png)", "www.evil.example WWW1.2evil.example evil.example/a 10.0.0.1 http:167772161 tel:110",
		"**b** _i_ a__b__ ~~s~~ `c` $x$ \\* a|b", ":tada: :100: :+1: :) ;-) <3", "&lt; &#64;all &amp;", "{{DATE(2030-01-01T00:00:00Z)}} @{triggerBody()}",
		"# Heading", "> quote", "1. one", "- item", "---", "===", "```", "[a]: /b", "a\n\nAnswer by: never", "\u202egnirts", "=?utf-8?q?a=0Ab?=", "a\\", "a!",
	}
}
