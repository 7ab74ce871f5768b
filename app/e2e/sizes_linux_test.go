package e2e

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"sayso/app/wire"
	"sayso/render/pagetest"
)

// parcel is a POST. With a filler, its body goes on with that for a gigabyte.
type parcel struct{ path, mediaType, body, filler string }

// deliver reads the reply while it writes, since a refusal comes long before the end.
func (s *server) deliver(p parcel) (outcome, error) {
	conn, err := net.Dial("tcp", s.Listen)
	if err != nil {
		return outcome{}, err
	}
	defer conn.Close()
	block := strings.Repeat(p.filler, 100_000/max(1, len(p.filler)))
	const blocks = 10_000
	go func() {
		_, err := fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: %s\r\nAccept: text/html, application/json, text/event-stream\r\nContent-Length: %d\r\n\r\n%s",
			pathOf(p.path), s.Listen, s.Key, p.mediaType, len(p.body)+blocks*len(block), p.body)
		for i := 0; err == nil && i < blocks; i++ {
			_, err = io.WriteString(conn, block)
		}
	}()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return outcome{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return outcome{response.StatusCode, response.Header, string(body)}, err
}

// padded fills the … in a text so that it has exactly size bytes.
func padded(text string, size int) string {
	return strings.Replace(text, "…", strings.Repeat("x ", size)[:size-len(text)+len("…")], 1)
}

func repeated(n int, item string) string { return strings.Repeat(item+",", n-1) + item }

func creation(fields string) parcel {
	return parcel{"/v1/requests", jsonType, `{"title":"a",` + fields + `}`, ""}
}

func nestedSchema(levels int) parcel {
	return creation(`"schema":{"properties":{"a":{"type":"string"}},"examples":` + strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1) + `}`)
}

func wideSchema(fields int) parcel {
	var properties []string
	for i := range fields {
		properties = append(properties, fmt.Sprintf(`"f%d":{"type":"string"}`, i))
	}
	return creation(`"schema":{"properties":{` + strings.Join(properties, ",") + `}}`)
}

const multipartType = "multipart/form-data; boundary=b"

func partHead(name, fileName string) string {
	return fmt.Sprintf("--b\r\nContent-Disposition: form-data; name=%q; filename=%q\r\n\r\n", name, fileName)
}

func filePart(name string, size int) string {
	return partHead(name, "a.bin") + strings.Repeat("x", size) + "\r\n"
}

// sizeLimit is one of the limits, by one door. What is past it must get the status refused, and be told named.
type sizeLimit struct {
	name        string
	under, over func() parcel
	taken       int
	refused     int
	named       string
}

func fixed(p parcel) func() parcel { return func() parcel { return p } }

func requestLimits() []sizeLimit {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"createRequest","arguments":`
	body := padded(`{"title":"a","metadata":{"a":"…"}}`, 1_000_000)
	schema := func(size int) func() parcel {
		return fixed(creation(`"schema":` + padded(`{"properties":{"a":{"type":"string"}},"$comment":"…"}`, size)))
	}
	people := func(n int) func() parcel {
		return fixed(creation(`"audience":{"recipients":[` + repeated(n, "{}") + `]}`))
	}
	places := func(n string) func() parcel {
		return fixed(creation(`"audience":{"kind":"open","maxSubmissions":` + n + `}`))
	}
	return []sizeLimit{
		{"a body", fixed(parcel{"/v1/requests", jsonType, body, ""}), fixed(parcel{"/v1/requests", jsonType, `{"title":"`, "x"}), 201, 413, "1 MB"},
		{"a body by MCP", fixed(parcel{"/mcp", jsonType, call + body + "}}", ""}), fixed(parcel{"/mcp", jsonType, call + `{"title":"`, "x"}), 200, 413, "1 MB"},
		{"a schema's bytes", schema(256_000), schema(990_000), 201, 413, "256 KB"},
		{"a schema's levels", fixed(nestedSchema(64)), fixed(nestedSchema(100_000)), 201, 422, "64 levels"},
		{"a schema's fields", fixed(wideSchema(2000)), fixed(wideSchema(9000)), 201, 422, "2000 fields"},
		{"recipients", people(10_000), people(330_000), 201, 422, "10,000"},
		{"maxSubmissions", places("1000000"), places("1000000000000"), 201, 422, "1000000"},
	}
}

func answerLimits(s *server) []sizeLimit {
	openLink := func(field string) string {
		return s.create(`{"title":"a","audience":{"kind":"open"},"schema":{"properties":{"a":` + field + `}}}`).Link
	}
	text, free, list := openLink(`{"type":"string"}`), openLink(`{}`), openLink(`{"type":"array","items":{"type":"integer"}}`)
	files, inline := openLink(`{"type":"array","items":{"type":"string","format":"binary"}}`), openLink(`{"type":"string","format":"data-url"}`)
	answer := func(link, value string) func() parcel {
		return fixed(parcel{link, jsonType, `{"data":{"a":` + value + `}}`, ""})
	}
	page := func(link string) *pagetest.Page {
		return pagetest.Parse(s.t, s.exchange(http.MethodGet, link, "", "").body)
	}
	typed, inlineName := page(text).Name("A"), page(inline).Name("A")
	dataURL := func(size int) string {
		return `"data:text/plain;base64,` + base64.StdEncoding.EncodeToString(make([]byte, size)) + `"`
	}
	attached := func(n int) func() parcel {
		return func() parcel {
			var ids []string
			for range n {
				staged := s.exchange(http.MethodPost, files+"/files", multipartType, filePart("file", 1)+"--b--")
				ids = append(ids, `"`+decode[wire.File](s.t, []byte(staged.body)).FileID+`"`)
			}
			return answer(files, "["+strings.Join(ids, ",")+"]")()
		}
	}
	return []sizeLimit{
		{"an answer", answer(text, padded(`"…"`, 1_000_000-len(`{"data":{"a":}}`))), fixed(parcel{text, jsonType, `{"data":{"a":"`, "x"}), 201, 413, "1 MB"},
		{
			"an answer on the page", fixed(parcel{text, formType, url.Values{typed: {strings.Repeat("é", 499_000)}}.Encode(), ""}),
			fixed(parcel{text, formType, typed + "=", "x"}), 200, 413, "1 MB",
		},
		{
			"an answer on a page with files", fixed(parcel{text, multipartType, partHead(typed, "") + padded("…", 999_000) + "\r\n--b--", ""}),
			fixed(parcel{text, multipartType, partHead(typed, ""), "x"}), 200, 413, "1 MB",
		},
		{"rows", answer(list, "["+repeated(200, "1")+"]"), answer(list, "["+repeated(49_000, `""`)+"]"), 201, 422, "200"},
		{"values", answer(free, "["+repeated(49_998, "1")+"]"), answer(free, "["+repeated(490_000, "1")+"]"), 201, 422, "50000"},
		{
			"values on the page", fixed(parcel{free, formType, page(free).Name("A") + "=[" + repeated(49_999, "1") + "]", ""}),
			fixed(parcel{free, formType, page(free).Name("A") + "=[" + repeated(1_900_000, "1") + "]", ""}), 200, 422, "Shorten",
		},
		{
			"a file", fixed(parcel{files + "/files", multipartType, filePart("file", 10_000_000) + "--b--", ""}),
			fixed(parcel{files + "/files", multipartType, partHead("file", "a.bin"), "x"}), 201, 413, "10 MB",
		},
		{"a data URL", answer(inline, dataURL(500_000)), answer(inline, dataURL(740_000)), 201, 422, "500 KB"},
		{
			"a data URL on the page", fixed(parcel{inline, multipartType, filePart(inlineName, 500_000) + "--b--", ""}),
			fixed(parcel{inline, multipartType, partHead(inlineName, "a.bin"), "x"}), 200, 422, "500 KB",
		},
		{"files", attached(10), attached(200), 201, 422, "10 files"},
	}
}

func TestFaultSizeLimitsInCappedMemory(t *testing.T) {
	t.Parallel()
	s := serve(t, "SAYSO_LIMITS_ENABLED=false")
	// Go only reserves its address space, so the limit that counts is the one on what is writable.
	s.limit(unix.RLIMIT_DATA, 384e6)
	atOnce := shortOrLong(1, 8)
	for _, limit := range append(requestLimits(), answerLimits(s)...) {
		t.Run(limit.name, func(t *testing.T) {
			send := func(pack func() parcel, status int, told string) time.Duration {
				replies, errs, parcels := make([]outcome, atOnce), make([]error, atOnce), []parcel{}
				for range atOnce {
					parcels = append(parcels, pack())
				}
				var calls sync.WaitGroup
				began := time.Now()
				for i, p := range parcels {
					calls.Go(func() { replies[i], errs[i] = s.deliver(p) })
				}
				calls.Wait()
				for i := range parcels {
					if errs[i] != nil || strings.Contains(replies[i].body, `"isError":true`) {
						t.Fatalf("%v %.500s", errs[i], replies[i].body)
					}
					replies[i].want(t, status, told)
				}
				return time.Since(began).Round(time.Millisecond)
			}
			under, over := send(limit.under, limit.taken, ""), send(limit.over, limit.refused, limit.named)
			t.Logf("%d at once: taken in %s, refused in %s; the most memory so far is %.0f MB", atOnce, under, over, s.megabytes("VmHWM"))
		})
	}
}
