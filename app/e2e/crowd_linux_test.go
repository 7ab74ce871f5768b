package e2e

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"sayso/app/wire"
	"sayso/render/pagetest"
)

var long = flag.Bool("long", false, "run the fault tests at full length")

// shortOrLong picks a test's measure.
func shortOrLong[T any](inCI, withFlag T) T {
	if *long {
		return withFlag
	}
	return inCI
}

// crowd is a mixed load of agents and people. Each tries again after a failure, as a real one would,
// and every answer is a text of its own, by which the ledger finds it afterwards.
type crowd struct {
	*ledger
	open    request
	address atomic.Pointer[string] // of the server, or nil while there is none
	serial  atomic.Int64
	// unavailable counts the replies with 503, and cut the calls that got no reply.
	unavailable, cut atomic.Int64
	// behindProxy says that a DELETE may be sent again without its visitor's knowing.
	behindProxy bool
}

// gather starts a server, and a load in which each visitor pauses between errands. disperse lets them finish the one in hand.
func gather(in *installation, pause time.Duration) (c *crowd, disperse func()) {
	c = newCrowd(in)
	return c, c.setOff(pause)
}

func newCrowd(in *installation) *crowd {
	c := &crowd{ledger: newLedger(in)}
	c.address.Store(&c.server.Listen)
	c.open = c.server.create(`{"title":"Survey","webhookUrl":"` + c.hookURL + `","audience":{"kind":"open","maxSubmissions":1000000}}`)
	c.noteRequest(c.open.ID, "")
	return c
}

func (c *crowd) setOff(pause time.Duration) (disperse func()) {
	leaving, leave := context.WithCancel(c.t.Context())
	var visitors sync.WaitGroup
	for _, errand := range []func(*visitor){
		(*visitor).answerByJSON, (*visitor).answerByJSON, (*visitor).answerOnThePage, (*visitor).answerOnThePage,
		(*visitor).inviteAndUpload, (*visitor).waitByMCP, (*visitor).createAndErase,
	} {
		v := c.newVisitor()
		visitors.Go(func() {
			defer v.transport.CloseIdleConnections()
			for leaving.Err() == nil && !c.t.Failed() {
				errand(v)
				select {
				case <-leaving.Done():
				case <-time.After(pause):
				}
			}
		})
	}
	c.t.Cleanup(visitors.Wait)
	return func() { leave(); visitors.Wait() }
}

// dial goes wherever the server listens now, since a port that it gave up may be another test's.
func (c *crowd) dial(ctx context.Context, network, _ string) (net.Conn, error) {
	if address := c.address.Load(); address != nil {
		return new(net.Dialer).DialContext(ctx, network, *address)
	}
	return nil, errDown
}

var errDown = errors.New("no server is running")

// restart starts the next server, once the last has ended.
func (c *crowd) restart() {
	s := c.server
	s.process = c.in.start("serve")
	listen := s.logged(`msg=serving listen=(\S+) `)[1]
	s.URL = "http://" + listen
	c.address.Store(&listen)
}

// visitor is one of a crowd, with a connection of their own.
type visitor struct {
	*crowd
	transport *http.Transport
}

func (c *crowd) newVisitor() *visitor {
	return &visitor{c, &http.Transport{DialContext: c.dial, MaxConnsPerHost: 1}}
}

// isCutByProxy reports whether a status is a proxy's word that no reply came.
func isCutByProxy(status int) bool {
	return status == http.StatusBadGateway || status == http.StatusGatewayTimeout
}

// try makes one call. Its status is 0 if no reply came, or a 503.
func (v *visitor) try(method, url, mediaType, body string) (status int, reply []byte) {
	r := must(http.NewRequestWithContext(v.t.Context(), method, url, strings.NewReader(body)))
	r.Header = http.Header{"Content-Type": {mediaType}, "Authorization": {"Bearer " + v.server.Key}}
	if strings.HasSuffix(url, "/mcp") {
		r.Header.Set("Accept", "application/json, text/event-stream")
	}
	response, err := v.transport.RoundTrip(r)
	if err == nil {
		defer response.Body.Close()
		reply, err = io.ReadAll(response.Body)
	}
	switch {
	case err == nil && isCutByProxy(response.StatusCode):
		v.cut.Add(1)
	case err == nil && response.StatusCode != http.StatusServiceUnavailable:
		return response.StatusCode, reply
	case err == nil:
		v.unavailable.Add(1)
	case !errors.Is(err, errDown):
		v.cut.Add(1)
	}
	<-time.After(10 * time.Millisecond)
	return 0, reply
}

// insist repeats a call until it gets a reply, and returns that if it has the wanted status.
// repeated is a status that only a repetition may get in its place.
func (v *visitor) insist(method, url, mediaType, body string, wanted, repeated int) (reply []byte, ok bool) {
	for tries := 0; v.t.Context().Err() == nil; tries++ {
		status, reply := v.try(method, url, mediaType, body)
		isRepetition := tries > 0 || v.behindProxy && method == http.MethodDelete
		if status == wanted || status != 0 && status == repeated && isRepetition {
			return reply, true
		}
		if status != 0 {
			v.t.Errorf("%s %s: status %d, want %d: %.500s", method, url, status, wanted, reply)
			break
		}
	}
	return nil, false
}

func (v *visitor) newText() string { return fmt.Sprint("answer-", v.serial.Add(1)) }

// answerByJSON does not try again, since that would be a second answer to an open link.
func (v *visitor) answerByJSON() {
	text := v.newText()
	status, reply := v.try(http.MethodPost, v.open.Link, jsonType, `{"data":{"answer":"`+text+`"}}`)
	switch {
	case status == http.StatusCreated:
		v.noteAnswer(text)
	case status != 0:
		v.t.Errorf("status %d: %s", status, reply)
	case bytes.Contains(reply, []byte("has changed nothing")):
		v.noteRefusal(text)
	}
}

func (v *visitor) answerOnThePage() {
	page, ok := v.insist(http.MethodGet, v.open.Link, "", "", http.StatusOK, 0)
	if !ok {
		return
	}
	text := v.newText()
	post := pagetest.Parse(v.t, string(page)).Fill("Your answer", text).Submit()
	if _, ok := v.insist(http.MethodPost, v.open.Link, formType, post.Encode(), http.StatusOK, 0); ok {
		v.noteAnswer(text)
	}
}

func (v *visitor) inviteAndUpload() {
	text := v.newText()
	address := text + "@example.com"
	reply, ok := v.insist(http.MethodPost, crowdURL+"/v1/requests", jsonType, fmt.Sprintf(`{"title":"Claim","idempotencyKey":%q,"webhookUrl":%q,"sendEmail":true,
		"audience":{"recipients":[{},{"email":%q}]},"schema":{"properties":{"answer":{"type":"string"},"scan":{"type":"string","format":"binary"}}}}`,
		text, v.hookURL, address), http.StatusCreated, 0)
	if !ok {
		return
	}
	created := decode[wire.Created](v.t, reply)
	v.noteRequest(created.RequestID, address)
	mediaType, body := fileForm(scanOf(text))
	reply, ok = v.insist(http.MethodPost, created.Links[0].URL+"/files", mediaType, body, http.StatusCreated, 0)
	if !ok {
		return
	}
	answer := fmt.Sprintf(`{"data":{"answer":%q,"scan":%q}}`, text, decode[wire.File](v.t, reply).FileID)
	if _, ok := v.insist(http.MethodPost, created.Links[0].URL, jsonType, answer, http.StatusCreated, http.StatusConflict); ok {
		v.noteAnswer(text)
	}
}

// scanOf returns the file that goes with an answer. One in ten is stored in several pieces.
func scanOf(text string) []byte {
	if strings.HasSuffix(text, "0") {
		return bytes.Repeat([]byte(text), 40_000)
	}
	return bytes.Repeat([]byte(text), 500)
}

func fileForm(content []byte) (mediaType, body string) {
	var out strings.Builder
	form := multipart.NewWriter(&out)
	must(must(form.CreateFormFile("file", "scan.txt")).Write(content))
	must(0, form.Close())
	return form.FormDataContentType(), out.String()
}

func (v *visitor) waitByMCP() {
	call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"getStatus","arguments":{"requestId":"` + v.open.ID + `","wait":1,"limit":5}}}`
	reply, ok := v.insist(http.MethodPost, crowdURL+"/mcp", jsonType, call, http.StatusOK, 0)
	lostPostgres := v.in.databaseURL != "" && bytes.Contains(reply, []byte(`"code":"unavailable"`)) // a file can always be read
	if ok && !lostPostgres && !bytes.Contains(reply, []byte(`"counts"`)) {
		v.t.Errorf("getStatus gave %s", reply)
	}
}

// createAndErase brings deletion into the mix.
func (v *visitor) createAndErase() {
	text := v.newText()
	body := fmt.Sprintf(`{"title":"Mistake","idempotencyKey":%q,"schema":{"properties":{%[1]q:{"type":"string"}}}}`, text)
	if reply, ok := v.insist(http.MethodPost, crowdURL+"/v1/requests", jsonType, body, http.StatusCreated, 0); ok {
		v.insist(http.MethodDelete, crowdURL+"/v1/requests/"+decode[wire.Created](v.t, reply).RequestID+"?erase=true", "", "", http.StatusOK, http.StatusNotFound)
	}
}
