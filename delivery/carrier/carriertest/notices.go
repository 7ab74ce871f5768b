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
