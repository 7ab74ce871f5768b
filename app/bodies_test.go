package app_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"sayso/app/identity"
	"sayso/app/wire"
)

// stalling is the rest of a body, which never comes.
type stalling struct{ ctx context.Context }

func (s stalling) Read([]byte) (int, error) {
	<-s.ctx.Done()
	return 0, s.ctx.Err()
}

// crowdOut half sends posts until they are past a budget of 10 MB, and returns the first refusal. It calls meanwhile before it hangs up.
func (s *site) crowdOut(transport http.RoundTripper, target, mediaType, begun string, meanwhile func()) reply {
	s.t.Helper()
	ctx, hangUp := context.WithCancel(s.t.Context())
	posts := 15e6 / (16_000 + 2*min(len(begun), 130_000))
	if len(begun) > 500_000 {
		posts = 8
	}
	refusals := make(chan reply, posts)
	var calls sync.WaitGroup
	defer calls.Wait()
	defer hangUp()
	for range posts {
		request := must(http.NewRequestWithContext(ctx, http.MethodPost, target, io.MultiReader(strings.NewReader(begun), stalling{ctx})))(s.t)
		request.Header = http.Header{"Content-Type": {mediaType}, "Authorization": {"Bearer " + s.key.Key}, "X-Forwarded-For": {"198.51.100.1"}}
		calls.Go(func() {
			response, err := transport.RoundTrip(request)
			if err != nil {
				return
			}
			body, err := io.ReadAll(response.Body)
			if err == nil {
				refusals <- reply{s.t, response.StatusCode, response.Header, string(body)}
			}
			<-ctx.Done() // closing it waits for the request's body
			_ = response.Body.Close()
		})
	}
	refusal := <-refusals
	meanwhile()
	return refusal
}

func TestEveryDoorRefusesBodiesPastTheBudgetAndSaysWhy(t *testing.T) {
	const (
		form, json, multipart = "application/x-www-form-urlencoded", "application/json", "multipart/form-data; boundary=b"
		textPart              = "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n"
		filePart              = "--b\r\nContent-Disposition: form-data; name=\"a\"; filename=\"a\"\r\n\r\n"
		inJSON, onPage        = "limits.body_memory", "Nothing was sent. Wait a minute, then reload this page"
	)
	files := newPEMFiles(t, "127.0.0.1", day)
	for protocol, env := range map[string][]string{"HTTP/1.1": nil, "HTTP/2": files.env()} {
		s := start(t, append(env, "SAYSO_LIMITS_BODY_MEMORY=10MB")...)
		transport := trusting(t, readFile(t, files.cert))
		transport.DisableKeepAlives = false
		t.Cleanup(transport.CloseIdleConnections)
		var in wire.CreateInput
		must(0, wire.Decode([]byte(`{`+trip+`,`+toAnyone+`}`), &in))(t)
		link := must(s.Ask.Create(t.Context(), identity.Local(), in))(t).URL
		base, _, _ := strings.Cut(link, "/r/")
		large := strings.Repeat("x", 900_000)
		for door, c := range map[string]struct{ target, mediaType, begun, says string }{
			"a page":            {link, form, large, onPage},
			"a multipart page":  {link, multipart, textPart + large, onPage},
			"a page with files": {link, multipart, filePart + large[:250_000], onPage},
			"an upload":         {link + "/files", multipart, filePart + large[:250_000], inJSON},
			"a link's JSON":     {link, json, large, inJSON},
			"a report":          {link + "/report", form, large, onPage},
			"REST":              {base + "/v1/requests", json, large, inJSON},
			"MCP":               {base + "/mcp", json, large, inJSON},
			"OAuth":             {base + "/token", form, large[:15_000], "temporarily_unavailable"},
			"the dashboard":     {base + "/admin/sign-in", form, large, "Wait a minute"},
		} {
			t.Run(door+" over "+protocol, func(t *testing.T) {
				s := s.as(s.key)
				s.t = t
				refusal := s.crowdOut(transport, c.target, c.mediaType, c.begun, func() {
					fresh := &http.Client{Transport: trusting(t, readFile(t, files.cert))}
					response, err := fresh.Post(link, json, strings.NewReader(`{"data":{"city":"York"}}`))
					must(0, err)(t)
					defer response.Body.Close()
					equal(t, response.StatusCode, 201)
				})
				contains(t, refusal.is(429).body, c.says)
				equal(t, refusal.header.Get("Retry-After"), "5")
				if c.says == onPage && door != "a report" {
					contains(t, refusal.body, `data-draft=""`) // so the page's script keeps the form and its draft
				}
			})
		}
		lacks(t, s.log.String(), "level=ERROR")
		contains(t, s.log.String(), "limits.body_memory")
	}
}

func TestStreamsOverHTTP2CountAsConnectionsDo(t *testing.T) {
	files := newPEMFiles(t, "127.0.0.1", day)
	s := start(t, append(files.env(), limitsOn, "SAYSO_TRUSTED_PROXIES=[]", "SAYSO_LIMITS_CONNECTIONS_PER_ADDRESS=3")...)
	link := must(s.Ask.Create(t.Context(), identity.Local(), wire.CreateInput{Title: "a"}))(t).Links[0].URL
	transport := trusting(t, readFile(t, files.cert))
	transport.DisableKeepAlives = false
	t.Cleanup(transport.CloseIdleConnections)
	visit := func() int {
		response, err := (&http.Client{Transport: transport}).Get(link)
		must(0, err)(t)
		defer response.Body.Close()
		return response.StatusCode
	}
	equal(t, visit(), 200)
	s.crowdOut(transport, link, "application/json", strings.Repeat("x", 600_000), func() { equal(t, visit(), 429) }).is(429)
	s.eventually("the streams' end", func() bool { return visit() == 200 })
}
