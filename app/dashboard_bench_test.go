package app_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sayso/app/wire"
	"sayso/store"
)

// million begins a statement that has a row n for each number from 2 to 1,000,000.
const benchForm = `"schema":{"properties":{"city":{"enum":["Lisbon","Porto"]},"age":{"type":"integer"},"note":{"type":"string"}}}`

// multiply answers a request, and then has the store copy the response a million times, since so many answers would take minutes.
// place puts each copy on a request. Each gets a webhook, of which one in 100,000 has failed.
func (s *site) multiply(link string, place func(tx *store.Tx, n int, r *store.Request, response *store.Response) error) {
	s.answer(link, `{"data":{"city":"Porto","age":34,"note":"I would rather go by train"}}`).is(201)
	s.stop()
	db := s.openStore()
	must(0, db.Write(s.t.Context(), func(tx *store.Tx) error {
		r, response := must(tx.Request(1))(s.t), must(tx.Response(1, 1))(s.t)
		response.Ticket = nil
		for n := 2; n <= 1_000_000; n++ {
			err := place(tx, n, &r, &response)
			job := store.Job{
				ID: fmt.Sprintf("evt_%07d", n), Lane: store.Lane{Kind: store.JobWebhook, Destination: "2 example.com"}, Purpose: "response.submitted",
				RequestSeq: r.Seq, CreatedAt: r.CreatedAt, DueAt: r.CreatedAt, Attempts: 1,
			}
			err = errors.Join(err, tx.InsertResponse(&response), tx.InsertJob(&job))
			job.State = store.JobDone
			if n%100_000 == 2 {
				job.State = store.JobFailed
			}
			if err := errors.Join(err, tx.UpdateJob(&job)); err != nil {
				return err
			}
		}
		return tx.UpdateRequest(&r)
	}))(s.t)
	must(0, db.Close())(s.t)
	s.serve()
}

func benchmarkPages(b *testing.B, s *site, c wire.Created, paths ...string) {
	admin := s.console()
	for _, path := range slices.Concat([]string{"/", "/requests/ID", "/deliveries", "/deliveries?state=failed", "/deliveries?kind=mail", "/deliveries?request=ID"}, paths) {
		b.Run(strings.ReplaceAll(path, "/", ":"), func(b *testing.B) {
			for b.Loop() {
				admin.get(strings.ReplaceAll(path, "ID", c.RequestID)).is(200)
			}
		})
	}
}

func BenchmarkDashboardWithAMillionResponsesToOneRequest(b *testing.B) {
	s := start(b)
	c := s.create(`{"title":"Survey","audience":{"kind":"open","maxSubmissions":1000000},` + benchForm + `}`)
	s.multiply(c.URL, func(_ *store.Tx, n int, r *store.Request, response *store.Response) error {
		r.Answered, response.Number = n, n
		return nil
	})
	benchmarkPages(b, s, c, "/requests/ID?page=50000", "/requests/ID/responses/999999", "/requests/ID/charts")
}

func BenchmarkDashboardWithAMillionRequests(b *testing.B) {
	o := openOffice(b)
	s := o.site
	c := s.create(`{"title":"Where to?","metadata":{"ticket":"HR-212"},"audience":{"recipients":[{"name":"Kim","email":"kim@example.com"}]},` + benchForm + `}`)
	o.ours() // the member's few rows are the oldest, so that a walk from the newest would pass all the others
	s.multiply(c.Links[0].URL, func(tx *store.Tx, n int, r *store.Request, response *store.Response) error {
		content, contentErr := tx.Content(1)
		r.ID, r.Asked, r.Ended = fmt.Sprintf("req_%07d", n), 2, string(wire.StatusComplete)
		if n%10 == 0 {
			r.Ended = ""
		}
		requestErr := tx.InsertRequest(r, store.RequestHashes{})
		lee := store.Recipient{ID: r.ID, RequestSeq: r.Seq, Name: "Lee", Email: "lee@example.com"}
		leeErr := tx.InsertRecipient(&lee, store.RecipientHashes{Link: []byte(r.ID)})
		response.RequestSeq, response.RecipientSeq = r.Seq, lee.Seq
		return errors.Join(contentErr, requestErr, leeErr, tx.UpdateRequest(r), tx.InsertContent(r.Seq, content))
	})
	benchmarkPages(b, s, c, "/requests", "/requests?status=open", "/requests?status=closed", "/requests?key=key_local",
		"/requests?q=ID", "/requests?q=kim@example.com", "/requests?q=nothing", "/requests?q=where+lee+nothing", "/requests?mode=approval")
	member := o.as(aMember)
	for _, path := range []string{"/", "/requests", "/requests?status=open", "/requests?q=nothing", "/deliveries", "/deliveries?state=failed", "/reports"} {
		b.Run("member"+strings.ReplaceAll(path, "/", ":"), func(b *testing.B) {
			for b.Loop() {
				member.get(path).is(200)
			}
		})
	}
}
