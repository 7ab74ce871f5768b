package app_test

import (
	"fmt"
	"testing"
)

// BenchmarkInbox is of someone with 100 approvals that wait, and 5,000 that they have decided and that are still kept.
func BenchmarkInbox(b *testing.B) {
	s, server := startWithMail(b)
	for i := range 5100 {
		c := s.askToApprove(fmt.Sprint("Refund ", i), "none", "", "kim")
		if i < 5000 {
			s.answer(c.Links[0].URL, approve).is(201)
		}
	}
	kim := s.byMail(server, "kim")
	for b.Loop() {
		kim.get("/inbox").is(200)
	}
}
