package app_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"testing"
	"time"

	"sayso/app/wire"
)

const briefScan = `{"title":"a","expiresIn":60,"schema":{"properties":{"city":{"type":"string"},"scan":{"type":"string","format":"binary"}}}}`

func TestAPostWithAFileCountsByWhenAllOfItArrived(t *testing.T) {
	s := start(t)
	c := s.create(briefScan)
	link := c.Links[0].URL
	page := s.visit(link).page()
	post := url.Values{page.Name("City"): {"York"}}
	s.whileHeldUp(c, 2*time.Minute, func() reply { return s.postWithFile(link, post, page.Name("Scan"), "a", []byte("a")) })[0].is(303)
	status := s.status(c)
	equal(t, status.Status, wire.StatusComplete)
	equal(t, len(status.Responses[0].Files), 1)
}

func TestAPostThatIsNoAnswerDoesNotHoldUpTheExpiry(t *testing.T) {
	s := start(t)
	c := s.create(briefScan)
	link := c.Links[0].URL
	s.answer(link, `{`).is(400)
	s.answer(link, `{"data":{"city":1}}`).is(422)
	s.post(link, url.Values{"do": {"redraw"}}).is(200)
	s.clock.Advance(time.Minute)
	equal(t, s.status(c).Status, wire.StatusExpired)
}

// passing is a stretch of a body with nothing in it, during which something happens.
type passing func()

func (meanwhile passing) Read([]byte) (int, error) {
	meanwhile()
	return 0, io.EOF
}

func TestAPostWhoseFileCameTooLateShowsTheEndWithWhatWasTyped(t *testing.T) {
	for _, action := range []string{"", "redraw"} {
		s := start(t)
		link := s.create(briefScan).Links[0].URL
		page := s.visit(link).page()
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		must(0, form.WriteField(page.Name("City"), "qq-York"))(t)
		must(0, form.WriteField("do", action))(t)
		must(must(form.CreateFormFile(page.Name("Scan"), "a"))(t).Write([]byte("a")))(t)
		must(0, form.Close())(t)

		// The body is asked for only once the link has been found open.
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, link, io.MultiReader(passing(func() { s.clock.Advance(time.Minute) }), &body)))(t)
		request.Header = http.Header{"Content-Type": {form.FormDataContentType()}, "Expect": {"100-continue"}}
		request.ContentLength = int64(body.Len())
		response, err := (&http.Transport{ExpectContinueTimeout: time.Minute, DisableKeepAlives: true}).RoundTrip(request)
		must(0, err)(t)
		shown := reply{t, response.StatusCode, response.Header, string(must(io.ReadAll(response.Body))(t))}
		must(0, response.Body.Close())(t)
		shown.is(410).says("expired", "qq-York")
	}
}
