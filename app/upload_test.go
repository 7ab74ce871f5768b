package app_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

const withFile = `{"title":"a","schema":{"properties":{"scan":{"type":"string","format":"binary"}}},"audience":{"recipients":[{},{}]}}`

func (s *site) sendFile(link string, file wire.File) reply {
	s.t.Helper()
	return s.answer(link, `{"data":{"scan":"`+file.FileID+`"}}`)
}

func TestAFileComesBackAsADownload(t *testing.T) {
	s := start(t)
	c := s.create(withFile)
	content := "<script>" + strings.Repeat("x", 600_000)
	staged := decode[wire.File](s.upload(c.Links[0].URL, "C:\\scans\\a\u202e.html", []byte(content)).is(201))
	s.api("GET", "/v1/files/"+staged.FileID, "").fails(fault.NotFound)
	s.sendFile(c.Links[1].URL, staged).fails(fault.InvalidAnswer, "/scan")
	s.sendFile(c.Links[0].URL, staged).is(201)

	file := s.status(c).Responses[0].Files[0]
	equal(t, fmt.Sprint(file.Pointer, file.Name, file.Size, file.SHA256), fmt.Sprintf("/scana.html%d%x", len(content), sha256.Sum256([]byte(content))))
	for _, r := range []reply{s.api("GET", "/v1/files/"+file.FileID, ""), s.visit(file.URL)} {
		equal(t, r.is(200).body, content)
		equal(t, r.header.Get("Content-Type")+r.header.Get("Content-Disposition"), "application/octet-streamattachment; filename=a.html")
		contains(t, r.header.Get("Content-Security-Policy"), "sandbox")
	}
	s.as(s.newKey("other", wire.KeyInput{})).api("GET", "/v1/files/"+file.FileID, "").fails(fault.NotFound)
	s.clock.Advance(15 * time.Minute)
	s.visit(file.URL).fails(fault.NotFound)
}

func TestUploadsKeepToTheirLimitAndQuotas(t *testing.T) {
	s := start(t, "SAYSO_UPLOADS_MAX_PER_REQUEST=15MB", "SAYSO_UPLOADS_MAX_PER_KEY=16MB")
	link, other := s.create(withFile).Links[0].URL, s.create(withFile).Links[0].URL
	contains(t, s.upload(link, "a", make([]byte, 10_000_001)).fails(fault.TooLarge, "").Detail, "10 MB")
	unsent := decode[wire.File](s.upload(link, "a", make([]byte, 10_000_000)).is(201))
	contains(t, s.upload(link, "b", make([]byte, 5_000_001)).fails(fault.TooLarge, "").Detail, "uploads.max_per_request")
	s.upload(other, "c", make([]byte, 6_000_001)).fails(fault.TooLarge, "")

	s.clock.Advance(day)
	s.upload(other, "c", make([]byte, 6_000_001)).is(201) // the day-old file makes room
	s.sendFile(link, unsent).fails(fault.InvalidAnswer, "/scan")
}

func TestADataURLKeepsToItsLimitInJSONToo(t *testing.T) {
	s := start(t)
	link := s.create(`{"title":"a","schema":{"properties":{"scan":{"type":"string","format":"data-url"}}}}`).Links[0].URL
	send := func(size int) reply {
		return s.answer(link, `{"data":{"scan":"data:text/plain;base64,`+base64.StdEncoding.EncodeToString(make([]byte, size))+`"}}`)
	}
	contains(t, send(500_001).fails(fault.InvalidAnswer, "/scan").Detail, "500 KB")
	send(500_000).is(201)
}
