package app_test

import (
	"fmt"
	"net/url"
	"regexp"
	"testing"
)

func TestAReportSaysSoIfItsCopyIsNotWhatItsSenderSaw(t *testing.T) {
	const caveat = "The copy below is of a later version"
	s := start(t)
	c, admin := s.create(dubious), s.console()
	link, reports := c.Links[0].URL, "/reports?request="+c.RequestID
	seen := regexp.MustCompile(`/report\?revision=\d+`).FindString(s.visit(link).body)
	for i := range 21 {
		s.update(c, fmt.Sprintf(`{"title":"Lunch %d"}`, i)).is(200)
	}
	s.reportAbuse(c.Links[1].URL, "About the lunch")
	lacks(t, admin.get(reports).body, caveat)

	s.post(link+seen, url.Values{"reason": {"phishing"}}).is(303)
	admin.get(reports).says("Lunch 20", caveat)
	contains(t, s.shell().prints("reports", "show", c.RequestID), `"sawEarlier": true`)
}

func TestThePrivacyPageSaysThatAReportOutlivesItsRequest(t *testing.T) {
	start(t, "SAYSO_RETENTION_DEFAULT=7d").visit("/privacy").says("your words and a copy of the request can stay for 7 days")
}
