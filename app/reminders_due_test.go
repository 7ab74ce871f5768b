package app_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
)

// remindersDue returns each pending person's times, as days of March and hours in UTC.
func (s *site) remindersDue(c wire.Created) string {
	s.t.Helper()
	var people []string
	for _, p := range s.status(c).Pending {
		var times []string
		for _, at := range p.RemindersDue {
			times = append(times, at.Format("2 15:04"))
		}
		people = append(people, strings.Join(times, ", "))
	}
	return strings.Join(people, " | ")
}

func TestAStatusShowsWhenRemindersAreDue(t *testing.T) {
	s, server := startWithMail(t)
	equal(t, s.remindersDue(s.create(`{"title":"a",`+toKim+`}`)), "5 00:00")
	equal(t, s.remindersDue(s.create(`{"title":"a","reminders":[],`+toKim+`}`)), "")

	server.Refuse("typo@example.com", 550)
	c := s.create(`{"title":"a","sendEmail":true,"reminders":["1d","3d","9d"],"audience":{"recipients":[
		{"email":"kim@example.com"},{"email":"lee@example.com","timeZone":"Asia/Tokyo"},{"name":"No address"},{"email":"typo@example.com"}]}}`)
	equal(t, s.remindersDue(c), "2 12:00, 4 12:00 | 2 23:00, 4 23:00 |  | ") // 12:00 UTC is after Lee's day
	contains(t, s.shell().prints("requests", "show", c.RequestID), time.Date(2027, 3, 2, 23, 0, 0, 0, time.UTC).Local().Format("2006-01-02 15:04"))
	equal(t, len(s.agent().status(c, "").Pending[0].RemindersDue), 2)

	s.update(c, `{"expiresIn":"2d"}`).is(200)
	equal(t, s.remindersDue(c), "2 12:00 | 2 23:00 |  | ")
	s.update(c, `{"expiresIn":"7d"}`).is(200)
	s.pass(day, c)
	equal(t, s.remindersDue(c), "4 12:00 | 2 23:00, 4 23:00 |  | ")
	s.close(c, "").is(200)
	equal(t, s.remindersDue(c), " |  |  | ")
}

func TestAReminderThatWillNotGoIsNotShownAsDue(t *testing.T) {
	s, _ := startWithMail(t, "SAYSO_REMINDERS_MAX_PER_PERSON=2")
	const input = `{"title":"a","reminders":["2d","5d"],` + toKim + `}`
	crowded := s.create(input)
	s.pass(47*time.Hour, crowded)
	s.remind(crowded, "")
	equal(t, s.remindersDue(crowded), "6 12:00") // the first would follow that one within the hour

	usedUp := s.create(input)
	s.pass(day, usedUp)
	s.remind(usedUp, "")
	equal(t, s.remindersDue(usedUp), "5 11:00") // the second would be their third

	barred := s.create(`{"title":"a","sendEmail":true,"reminders":["2d"],"audience":{"recipients":[{"email":"kim@example.com"},{"email":"lee@acme.com"}]}}`)
	s.shell().prints("keys", "update", "bot", "--allow-recipients", "@acme.com")
	equal(t, s.remindersDue(barred), " | 6 11:00")

	withoutMail := start(t)
	equal(t, withoutMail.remindersDue(withoutMail.create(input)), "")
}

func TestRemindersGoWhenTheStatusSaidTheyWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // the same cases each run
	s, server := startWithMail(t, "SAYSO_REMINDERS_MIN_GAP=6h")
	zones := []string{"", "Asia/Tokyo", "America/Los_Angeles", "Europe/Paris"}
	promised := map[string][]time.Time{}
	var requests []wire.Created
	for i := range 8 {
		address := fmt.Sprintf("p%d@example.com", i)
		c := s.create(fmt.Sprintf(`{"title":"a","sendEmail":true,"expiresIn":"%dh","reminders":["%dh","%dh","%dh"],"audience":{"recipients":[{"email":%q,"timeZone":%q}]}}`,
			18+random.IntN(12), 6+random.IntN(3), 12+random.IntN(6), 18+random.IntN(9), address, zones[i%len(zones)]))
		promised[address], requests = s.status(c).Pending[0].RemindersDue, append(requests, c)
	}
	for range 30 {
		s.clock.Advance(time.Hour)
		for _, c := range requests {
			s.pass(0, c)
		}
	}
	for address, want := range promised {
		var sent []time.Time
		for _, m := range server.To(address)[1:] {
			sent = append(sent, must(m.Header.Date())(t).UTC())
		}
		equal(t, len(sent) > 0, true)
		equal(t, fmt.Sprint(sent), fmt.Sprint(want))
	}
}
