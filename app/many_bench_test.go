package app_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync"
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

// staff lists people from a number on, each with all that a sheet can give them.
func staff(from, n int) string {
	people := make([]string, n)
	for i := range people {
		people[i] = fmt.Sprintf(`{"name":"Person %d","email":"p%[1]d@example.com","locale":"de","timeZone":"Europe/Berlin","prefill":{"note":"Desk %[1]d","age":34}}`, from+i)
	}
	return "[" + strings.Join(people, ",") + "]"
}

// gauge measures steps while someone else answers another request again and again.
type gauge struct {
	*site
	b         *testing.B
	otherLink string
}

// plain is api without the check against the OpenAPI document, which would take longer than the call.
func (g gauge) plain(method, path, body string) reply {
	return g.send(method, path, body, "Authorization", "Bearer "+g.key.Key, "Content-Type", "application/json")
}

// step logs how long work took, the slowest of the other answers meanwhile, and how far the heap grew, the caller's part included.
func (g gauge) step(name string, work func()) {
	runtime.GC()
	before := heapBytes()
	ctx, stop := context.WithCancel(g.b.Context())
	var slowest time.Duration
	peak := before
	var meanwhile sync.WaitGroup
	meanwhile.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			began := time.Now()
			g.plain("POST", g.otherLink, hello).is(http.StatusCreated)
			slowest = max(slowest, time.Since(began))
			peak = max(peak, heapBytes())
		}
	})
	began := time.Now()
	work()
	took := time.Since(began)
	stop()
	meanwhile.Wait()
	fmt.Fprintf(g.b.Output(), "%-28s %6d ms, slowest other answer %4d ms, heap +%3d MB\n", name, took.Milliseconds(), slowest.Milliseconds(), (peak-before)/1e6)
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// startGauge has a mail server that never greets, so that all mail stays queued. Its clock runs ten times too fast, which cuts a call's wait for mail to 0.3 s.
func startGauge(b *testing.B) gauge {
	silent := must(new(net.ListenConfig).Listen(b.Context(), "tcp", "127.0.0.1:0"))(b)
	_, port, _ := net.SplitHostPort(silent.Addr().String())
	s := start(b, append(mailtest.Start(b, mailtest.Options{}).Env(), "SAYSO_SMTP_PORT="+port)...)
	b.Cleanup(func() { _ = silent.Close() })
	go func() {
		for ; b.Context().Err() == nil; time.Sleep(100 * time.Millisecond) {
			s.clock.Advance(time.Second)
		}
	}()
	other := s.create(`{"title":"Other","audience":{"kind":"open","maxSubmissions":1000000}}`)
	return gauge{s.as(s.newKey("staff", wire.KeyInput{AllowRecipients: &[]string{"@example.com"}})), b, other.URL}
}

func BenchmarkTenThousandPeople(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(100)) // or the heap would be that of the tests' own setting
	const people, answer = wire.MaxRecipients, `{"data":{"city":"Porto","age":34,"note":"I would rather go by train"}}`
	g := startGauge(b)
	body := `{"title":"Offsite","sendEmail":true,"idempotencyKey":"offsite",` + benchForm + `,"audience":{"recipients":` + staff(0, people) + `}}`
	var created reply
	g.step("nothing", func() { time.Sleep(time.Second) })
	g.step("create", func() { created = g.plain("POST", "/v1/requests", body).is(201) })
	g.step("the same again", func() { g.plain("POST", "/v1/requests", body).is(201) })
	c := decode[wire.Created](created)
	path := "/v1/requests/" + c.RequestID
	g.step("status", func() { g.plain("GET", path+"/status", "").is(200) })
	g.step("search", func() { g.plain("GET", "/v1/requests?query=nobody", "").is(200) })
	admin := g.console()
	g.step("dashboard", func() { admin.get("/requests/" + c.RequestID).is(200) })
	g.step("20 answers", func() { g.answerAll(c.Links[:20], answer) })
	g.step("update: expiry", func() { g.plain("PATCH", path, `{"expiresIn":"20d"}`).is(200) })
	var reissues []wire.Reissue
	for _, link := range c.Links[people-500:] {
		reissues = append(reissues, wire.Reissue{RecipientID: link.RecipientID})
	}
	g.step("update: reissue 500", func() { g.plain("PATCH", path, `{"reissue":`+string(wire.Encode(reissues))+`}`).is(200) })
	g.step("erase one person", func() { must(g.Retention.ErasePerson(b.Context(), operator, c.Links[people-1].Address))(b) })
	if !testing.Short() {
		g.step("8,980 answers", func() { g.answerAll(c.Links[20:9000], answer) })
	}
	g.step("status, 1,000 responses", func() { g.plain("GET", path+"/status", "").is(200) })
	g.step("summary", func() { g.plain("GET", path+"/status?summary=true&limit=1", "").is(200) })
	g.step("export", func() {
		export := must(g.Results.Export(b.Context(), operator, wire.ExportInput{Target: wire.Target{RequestID: c.RequestID}}))(b)
		must(0, export.Copy(io.Discard, nil))(b)
	})
	g.step("revise", func() { created = g.plain("POST", "/v1/requests", `{"revises":"`+c.RequestID+`"}`).is(201) })
	revision := decode[wire.Created](created)
	g.step("rotate --leaked", func() { g.key = must(g.Keys.Rotate(b.Context(), operator, "staff", true))(b) })
	g.step("tighten the key", func() {
		must(g.Keys.Update(b.Context(), operator, "staff", wire.KeyInput{AllowRecipients: &[]string{c.Links[people-2].Address}}))(b)
	})
	g.step("close, and 2 s after", func() {
		g.plain("DELETE", "/v1/requests/"+revision.RequestID, "").is(200)
		time.Sleep(2 * time.Second)
	})
	g.step("delete", func() { g.plain("DELETE", path+"?erase=true", "").is(200) })
}

func (g gauge) answerAll(links []wire.Link, answer string) {
	for _, link := range links {
		g.plain("POST", link.URL, answer).is(http.StatusCreated)
	}
}
