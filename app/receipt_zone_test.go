package app_test

import "testing"

const twoSlots = `"title":"When?","schema":{"required":["at"],"properties":{"at":{"enum":["2027-07-01T07:00:00Z","2027-07-01T08:00:00Z"]}}}`

func TestAReceiptOpenedAgainIsInTheZoneInWhichItWasAnswered(t *testing.T) {
	s := start(t)
	for _, c := range []struct{ recipient, posted, slot, named string }{
		{`{}`, "America/New_York", "1 July 2027, 03:00", "America/New York"},
		{`{"timeZone":"Europe/Berlin"}`, "Europe/Berlin", "1 July 2027, 09:00", "Europe/Berlin"},
		{`{"timeZone":"Europe/Berlin"}`, "Asia/Tokyo", "1 July 2027, 16:00", "Asia/Tokyo"},
		{`{}`, "", "1 July 2027, 07:00", "UTC"},
	} {
		link := s.create(`{` + twoSlots + `,"prefill":{"at":"2027-07-01T07:00:00Z"},"audience":{"recipients":[` + c.recipient + `]}}`).Links[0].URL
		post := s.visit(link).page().Submit()
		post.Set("zone", c.posted)
		s.post(link, post).is(303)
		s.visit(link).is(200).says(c.slot, "Times are in the time zone", c.named)
	}
}

func TestTheReceiptOfAJSONAnswerIsInTheRecipientsZone(t *testing.T) {
	s := start(t)
	link := s.create(`{` + twoSlots + `,"audience":{"recipients":[{"timeZone":"Europe/Berlin"}]}}`).Links[0].URL
	s.answer(link, `{"data":{"at":"2027-07-01T08:00:00Z"}}`).is(201)
	s.visit(link).is(200).says("1 July 2027, 10:00", "Times are in the time zone", "Europe/Berlin")
}
