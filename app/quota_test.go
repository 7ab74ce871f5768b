package app_test

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

// fill uploads files of a size until the link takes no more, and returns those that it took.
func (s *site) fill(link string, size int) (files []wire.File) {
	s.t.Helper()
	for {
		r := s.upload(link, "a", make([]byte, size))
		if r.status != 201 {
			contains(s.t, r.fails(fault.TooLarge, "").Detail, "no room")
			return files
		}
		files = append(files, decode[wire.File](r))
	}
}

func TestOnlyAFormWithAFileFieldTakesUploads(t *testing.T) {
	s := start(t, "SAYSO_UPLOADS_MAX_PER_KEY=1KB")
	c := s.create(`{"title":"a"}`)
	link := c.Links[0].URL
	for _, without := range []string{link, s.create(openLink).URL, s.create(`{"title":"a","approval":{}}`).Links[0].URL} {
		contains(t, s.upload(without, "a", make([]byte, 900)).fails(fault.Conflict, "").Detail, "no file field")
	}
	s.postWithFile(link, url.Values{"do": {"redraw"}}, "scan--file", "a", make([]byte, 900)).is(200)

	s.update(c, `{"schema":{"properties":{"scan":{"type":"string","format":"binary"}}}}`).is(200)
	s.upload(link, "a", make([]byte, 1000)).is(201) // so nothing of the others was kept
}

func TestALinksUnsentFilesLeaveRoomForItsNeighbours(t *testing.T) {
	s := start(t, "SAYSO_UPLOADS_MAX_PER_REQUEST=100KB", "SAYSO_UPLOADS_MAX_PER_KEY=150KB")
	named, open := s.create(withFile), s.create(`{`+trip+`,`+toAnyone+`}`)
	equal(t, len(s.fill(named.Links[0].URL, 10_000)), 5)
	equal(t, len(s.fill(open.URL, 10_000)), 5)

	for _, link := range []string{named.Links[1].URL, s.create(withFile).Links[0].URL} {
		s.sendFile(link, decode[wire.File](s.upload(link, "a", make([]byte, 20_000)).is(201))).is(201)
	}
}

func TestDraftsCountAgainstTheirLinkToo(t *testing.T) {
	s := start(t, "SAYSO_UPLOADS_MAX_PER_KEY=100KB")
	for _, audience := range []string{toKim, toAnyone} {
		s := s.as(s.newKey(fmt.Sprint("k", len(audience)), wire.KeyInput{}))
		c := s.create(`{` + trip + `,` + audience + `}`)
		link := c.URL
		if link == "" {
			link = c.Links[0].URL
		}
		for range 2 {
			s.saveWithScan(link, s.visit(link).page(), "a", make([]byte, 15_000))
		}
		s.saveCity(link, strings.Repeat("x", 20_000))

		s.clock.Advance(2 * day)
		s.post(link, s.visit(link).page().Press(saveLater)).is(422).says("no room")
		equal(t, len(s.fill(link, 1000)), 0)
		s.upload(s.create(withFile).Links[0].URL, "a", make([]byte, 40_000)).is(201)
	}
}

func TestALinkHasOnlySoManyUnsentFilesHoweverSmall(t *testing.T) {
	s := start(t)
	c := s.create(withFile)
	files := s.fill(c.Links[0].URL, 0)
	equal(t, len(files), 200)
	contains(t, s.upload(c.Links[0].URL, "a", nil).fails(fault.TooLarge, "").Detail, "has 200 files uploaded and not sent")
	s.upload(c.Links[1].URL, "a", nil).is(201)

	s.clock.Advance(day)
	s.upload(c.Links[0].URL, "a", nil).is(201)
	s.sendFile(c.Links[0].URL, files[0]).fails(fault.InvalidAnswer, "/scan")
	s.sendFile(c.Links[0].URL, files[1]).is(201)
}

func TestOldUnsentFilesOfOthersGiveWayToAPersonsSecondFile(t *testing.T) {
	s := start(t, "SAYSO_UPLOADS_MAX_PER_KEY=100KB")
	for range 9 {
		s.upload(s.create(withFile).Links[0].URL, "a", make([]byte, 10_000)).is(201)
	}
	link := s.create(withFile).Links[0].URL
	equal(t, len(s.fill(link, 5000)), 1)
	s.clock.Advance(day)
	equal(t, len(s.fill(s.create(withFile).Links[0].URL, 10_000)), 5)
}

func TestAQuotaThatIsNearlyFullShows(t *testing.T) {
	s := start(t, "SAYSO_UPLOADS_MAX_PER_REQUEST=100KB", "SAYSO_UPLOADS_MAX_PER_KEY=120KB")
	c := s.create(withFile)
	admin := s.console()
	warnings := func() string { return fmt.Sprint(s.status(c).Warnings, s.create(withFile).Warnings) }
	s.upload(c.Links[0].URL, "a", make([]byte, 79_000)).is(201)
	lacks(t, warnings(), "uploads.")
	s.examine().has("ok uploads")
	lacks(t, admin.get("").is(200).body, "uploads.")

	s.upload(c.Links[1].URL, "a", make([]byte, 1000)).is(201)
	contains(t, warnings(), "80 KB of the 100 KB that uploads.max_per_request")
	lacks(t, warnings(), "uploads.max_per_key")
	s.examine().has("warn uploads", c.RequestID, "80 KB of its 100 KB")
	contains(t, admin.get("").says("has 80 KB of its 100 KB").body, "/admin/requests/"+c.RequestID)

	s.upload(s.create(withFile).Links[0].URL, "a", make([]byte, 16_000)).is(201)
	equal(t, strings.Count(warnings(), "96 KB of the 120 KB that uploads.max_per_key"), 2)
	s.examine().has("warn uploads", "the key bot", "uploads.max_per_key")
	admin.get("").says("The key bot has 96 KB of its 120 KB")
	lacks(t, fmt.Sprint(s.as(s.newKey("other", wire.KeyInput{})).create(withFile).Warnings), "uploads.")

	s.close(c, "?erase=true").is(200)
	s.eventually("the room", func() bool { return !strings.Contains(fmt.Sprint(s.examine().lines), "warn uploads") })
}

func TestAPersonHasAtMostTwoAnswersWorthUnsent(t *testing.T) {
	if !*long {
		t.Skip("it writes 200 MB: run it with -long")
	}
	s := start(t)
	c := s.create(withFile)
	equal(t, len(s.fill(c.Links[0].URL, 10_000_000)), 20)
	s.upload(c.Links[1].URL, "a", make([]byte, 10_000_000)).is(201)
}

// plant gives an open link unsent files of one byte, more quickly than uploads would.
func (s *site) plant(c wire.Created, files int) {
	s.t.Helper()
	r := s.row(c)
	const perWrite = 200 // PostgreSQL slows down with each change of the quota's row within one transaction
	for left := files; left > 0; left -= perWrite {
		must(0, s.Core().Write(s.t.Context(), func(tx *store.Tx) (err error) {
			for i := 0; err == nil && i < min(left, perWrite); i++ {
				f := store.File{ID: keyring.NewID("fil"), KeySeq: r.KeySeq, RequestSeq: r.Seq, Name: "a", CreatedAt: s.clock.Now()}
				err = errors.Join(tx.InsertFile(&f, f.CreatedAt.Add(day)), tx.AppendChunk(f.Seq, 0, []byte{1}, []byte{1}))
			}
			return err
		}))(s.t)
	}
}

func TestAnOpenLinkHasOnlySoManyUnsentFilesAndThatShows(t *testing.T) {
	s := start(t)
	c := s.create(`{` + trip + `,` + toAnyone + `}`)
	s.plant(c, 7999)
	equal(t, len(s.status(c).Warnings), 0)
	s.examine().has("ok uploads")

	s.upload(c.URL, "a", nil).is(201)
	contains(t, fmt.Sprint(s.status(c).Warnings), "8000 of the 10000 unsent files")
	s.examine().has("warn uploads", c.RequestID, "8000 of its 10000 unsent files")
	s.console().get("").says("has 8000 of its 10000 unsent files")

	s.plant(c, 1999)
	s.upload(c.URL, "a", nil).is(201)
	detail := s.upload(c.URL, "a", nil).fails(fault.TooLarge, "").Detail
	contains(t, detail, "has 10000 files uploaded and not sent")
	lacks(t, detail, "uploads.")
}

func TestManyTinyOldFilesGiveWayAndLetNobodyPastTheQuota(t *testing.T) {
	s := start(t, "SAYSO_UPLOADS_MAX_PER_REQUEST=2KB")
	c := s.create(`{` + trip + `,` + toAnyone + `}`)
	s.plant(c, 1200)
	s.clock.Advance(day)
	s.upload(c.URL, "a", make([]byte, 1900)).is(201)
	equal(t, s.row(c).UploadBytes, 2000)

	c = s.create(`{` + trip + `,` + toAnyone + `}`)
	s.plant(c, 600)
	s.clock.Advance(day)
	s.upload(c.URL, "a", make([]byte, 2001)).fails(fault.TooLarge, "")
}

func TestOnlyAFileThatAnAnswerCopiedOutlastsItsLink(t *testing.T) {
	s := start(t)
	for _, audience := range []string{toKim, toAnyone} {
		c := s.create(`{"title":"a",` + audience + `,"schema":{"properties":{"scan":{"type":"string","format":"data-url"}}}}`)
		link := c.URL
		if link == "" {
			link = c.Links[0].URL
		}
		page := s.visit(link).page()
		upload := func(size int) string {
			return decode[wire.File](s.postWithFile(link+"/files", nil, page.Name("Scan"), "a", make([]byte, size)).is(201)).FileID
		}
		post := url.Values{strings.TrimSuffix(page.Name("Scan"), "--inline"): {upload(1000)}, "other": {upload(1000), upload(300)}}
		upload(20)
		equal(t, s.post(link, post).status < 400, true)
		s.close(c, "")
		s.sweep()
		equal(t, s.row(c).UploadBytes, 1000)
		s.run(day)
		equal(t, s.row(c).UploadBytes, 0)
	}
}
