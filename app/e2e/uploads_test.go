package e2e

import (
	"bytes"
	"net/http"
	"path"
	"testing"
)

const claim = `{"type":"object","required":["reason"],"properties":{
	"reason":{"type":"string"},
	"receipt":{"type":"string","format":"binary"},
	"signature":{"type":"string","format":"data-url"},
	"extras":{"type":"array","items":{"title":"Extra","type":"object","properties":{"scan":{"type":"string","x-sayso":{"widget":"file"}}}}}}}`

// wantFiles checks the content of the response's files, by their pointers.
func (r request) wantFiles(want map[string]string) {
	t := r.server.t
	t.Helper()
	files := r.response().Files
	if len(files) != len(want) {
		t.Fatalf("got %+v, want %d files", files, len(want))
	}
	for _, file := range files {
		if got := string(r.server.call(http.MethodGet, "/v1/files/"+file.FileID, "")); got != want[file.Pointer] {
			t.Errorf("%s holds %q, want %q", file.Pointer, got, want[file.Pointer])
		}
	}
}

func TestFilesSurviveRowsAndAValidationError(t *testing.T) {
	withAndWithoutScript(t, claim, func(p *tab, r request, _ func()) {
		p.attach("Receipt", "wrong.txt", []byte("wrong"))
		p.tap("Extras > Add")
		p.attach("Extra 1 > Scan", "one.txt", []byte("one"))
		p.tap("Add another")
		p.attach("Extra 2 > Scan", "two.txt", []byte("two"))
		p.tap("Extra 2 > Move up")
		p.tap("Receipt > Remove")
		p.attach("Receipt", "taxi & tip.txt", []byte("taxi"))
		p.tap("Send")
		p.wantError("Reason", "Fill in this field")
		p.see("taxi & tip.txt", "one.txt", "two.txt")
		p.fill("Reason", "Travel")
		p.send()

		r.wantFiles(map[string]string{"/receipt": "taxi", "/extras/0/scan": "two", "/extras/1/scan": "one"})
	})
}

func TestAFilePastItsLimitIsRefusedAndTheRestKept(t *testing.T) {
	withAndWithoutScript(t, claim, func(p *tab, r request, _ func()) {
		p.attach("Receipt", "film.mov", make([]byte, 10_000_001))
		p.attach("Signature", "poster.png", make([]byte, 500_001))
		p.tap("Send")
		p.wantError("Reason", "Fill in this field")
		p.wantError("Receipt", "Choose a smaller file: the limit is 10 MB")
		p.wantError("Signature", "Choose a smaller file: the limit is 500 KB")

		p.fill("Reason", "Travel")
		p.attach("Signature", "me.txt", []byte("JL"))
		p.send()
		r.wantAnswer(`{"reason":"Travel","signature":"data:text/plain;name=me.txt;base64,Skw="}`)
	})
}

func TestAFilePastTheQuotaSaysWhomToAsk(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t, "SAYSO_UPLOADS_MAX_PER_REQUEST=1KB").ask(claim).Link)

	p.attach("Receipt", "taxi.txt", bytes.Repeat([]byte("x"), 2000))

	p.wantError("Receipt", "There is no room left for files. Contact the person who sent you this link")
}

func TestSendingWaitsForASlowFile(t *testing.T) {
	t.Parallel()
	s, l := serveOverLine(t)
	r := s.create(`{"title":"Claim","prefill":{"reason":"Travel"},"schema":` + claim + `}`)
	p := open(t, r.Link)
	release := l.stall(t, "/files")

	p.attach("Receipt", "taxi.txt", []byte("taxi"))
	want(p, true, `document.querySelector(".upload progress").checkVisibility()`)
	p.tapNow("Extras > Add") // the rest of the form goes on working
	p.wantFocus("Extra 1 > Scan")
	p.tapNow("Send")
	release()

	p.see("Thank you")
	r.wantFiles(map[string]string{"/receipt": "taxi"})
}

func TestAnAnswerDoesNotLeaveWithoutAFileThatFailed(t *testing.T) {
	t.Parallel()
	s, l := serveOverLine(t)
	r := s.create(`{"title":"Claim","prefill":{"reason":"Travel"},"schema":` + claim + `}`)
	p := open(t, r.Link)
	release := l.stall(t, "/files")
	p.attach("Receipt", "taxi.txt", []byte("taxi"))
	p.tapNow("Send")

	l.badGateway.Store(true)
	release()
	p.wantError("Receipt", "Choose the file again: it did not arrive")
	p.wantFocus("Receipt")
	p.miss(dropped) // as it would say, had the answer been tried

	l.badGateway.Store(false)
	p.attach("Receipt", "taxi.txt", []byte("taxi"))
	p.send()
	r.wantFiles(map[string]string{"/receipt": "taxi"})
}

func TestAFileIsSentThoughItsScriptNeverCame(t *testing.T) {
	t.Parallel()
	s := serveBehind(t, "", func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if path.Base(r.URL.Path) == "upload.js" {
			panic(http.ErrAbortHandler)
		}
		pass.ServeHTTP(w, r)
	})
	r := s.ask(claim)
	p := open(t, r.Link)

	p.attach("Receipt", "taxi.txt", []byte("taxi"))
	p.fill("Reason", "Travel")
	p.send()

	r.wantFiles(map[string]string{"/receipt": "taxi"})
	if len(p.takeProblems()) == 0 {
		t.Error("the script came after all")
	}
}

func TestSendStaysInPlaceWhileAFileArrives(t *testing.T) {
	t.Parallel()
	const place = `person.control("Send").offsetTop`
	s, l := serveOverLine(t)
	p := open(t, s.ask(claim).Link)
	before := read[int](p, place)
	release := l.stall(t, "/files")

	p.attach("Receipt", "taxi.txt", []byte("taxi"))
	p.see("Cancel")
	p.photograph("uploading")
	want(p, before, place)
	release()
	p.see("taxi.txt")
	want(p, before, place)
}

func TestSendingWaitsForAFileThatIsChosenMeanwhile(t *testing.T) {
	t.Parallel()
	s, l := serveOverLine(t)
	r := s.create(`{"title":"Claim","prefill":{"reason":"Travel","extras":[{}]},"schema":` + claim + `}`)
	p := open(t, r.Link)
	release := l.stall(t, "/files")
	p.attach("Receipt", "taxi.txt", []byte("taxi"))
	p.tapNow("Send")

	p.attachNow("Extra 1 > Scan", p.file("tip.txt", []byte("tip")))
	release()

	p.see("Thank you")
	r.wantFiles(map[string]string{"/receipt": "taxi", "/extras/0/scan": "tip"})
}

func TestAFileThatFailedEarlierStopsTheAnswerEvenAfterAReload(t *testing.T) {
	t.Parallel()
	s, l := serveOverLine(t)
	r := s.create(`{"title":"Claim","prefill":{"reason":"Travel"},"schema":` + claim + `}`)
	p := open(t, r.Link)
	l.down.Store(true)
	p.attach("Receipt", "taxi.txt", []byte("taxi"))
	p.wantError("Receipt", "Choose the file again: it did not arrive")
	p.settle()
	l.down.Store(false)

	p.reload()
	p.tap("Send")

	p.see("There is a problem", "taxi.txt")
	p.photograph("file-lost")
	p.tap("Receipt > Remove")
	p.send()
	r.wantAnswer(`{"reason":"Travel"}`)
}

func TestAStalledUploadSaysSoAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	s, l := serveOverLine(t)
	r := s.create(`{"title":"Claim","prefill":{"reason":"Travel"},"schema":` + claim + `}`)
	p := open(t, r.Link)
	want(p, true, `{ // a hundredth of the wait
		const wait = setTimeout;
		return Boolean(window.setTimeout = (task, ms) => wait(task, ms === 10_000 ? 100 : ms));
	}`)
	l.stall(t, "/files")
	p.attach("Receipt", "taxi.txt", []byte("taxi"))

	want(p, 1, `document.querySelector(".upload progress").value`) // it has all gone out, and nothing comes back
	p.see("The upload has stalled")
	p.photograph("stalled")
	p.tapNow("Cancel")

	p.miss("stalled")
	p.send()
	r.wantAnswer(`{"reason":"Travel"}`)
}

func TestAFileForAClosedLinkGivesThatReason(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(claim)
	p := open(t, r.Link)
	p.fill("Reason", "Travel")
	r.server.call(http.MethodDelete, r.path(), "")

	want(p, "file", `person.control("Receipt").type`)
	p.attachNow("Receipt", p.file("taxi.txt", []byte("taxi")))

	p.see("This request is closed", "Travel")
}
