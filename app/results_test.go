package app_test

import (
	"bytes"
	"encoding/csv"
	"io"
	"net/http"
	"strings"
	"testing"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

func (s *site) export(c wire.Created, query string) reply {
	s.t.Helper()
	return s.api("GET", "/v1/requests/"+c.RequestID+"/export"+query, "")
}

func (r reply) rows() [][]string {
	r.t.Helper()
	return must(csv.NewReader(strings.NewReader(strings.TrimPrefix(r.body, "\uFEFF"))).ReadAll())(r.t)
}

// crowd returns an open request that has n responses, each with the given answer.
func (s *site) crowd(n int, answer string) wire.Created {
	s.t.Helper()
	c := s.create(`{"title":"a","audience":{"kind":"open","maxSubmissions":100000}}`)
	db := s.openStore()
	defer db.Close()
	must(0, db.Write(s.t.Context(), func(tx *store.Tx) error {
		r, err := tx.RequestByID(c.RequestID)
		for err == nil && r.Answered < n {
			r.Answered++
			err = tx.InsertResponse(&store.Response{
				ID: "rsp_x", RequestSeq: r.Seq, Number: r.Answered, SubmittedAt: s.clock.Now(), Decision: "answered", Verified: "none",
				Data: `{"answer":"` + answer + `"}`,
			})
		}
		if err != nil {
			return err
		}
		return tx.UpdateCounts(&r)
	}))(s.t)
	return c
}

func TestASummaryTalliesAllResponsesButRefusals(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","audience":{"recipients":[{},{},{},{}]},"sections":[{"title":"First","fields":["age"]}],
		"schema":{"properties":{"day":{"enum":["Mon","Tue","Wed"]},"age":{"type":"integer"}}}}`)
	s.answer(c.Links[0].URL, `{"data":{"day":"Tue","age":21}}`).is(201)
	s.answer(c.Links[1].URL, `{"data":{"day":"Tue","age":48}}`).is(201)
	s.answer(c.Links[2].URL, `{"decision":"declined"}`).is(201)
	equal(t, string(wire.Encode(must(s.Results.Summary(t.Context(), operator, c.RequestID))(t))),
		`{"/age":{"answered":2,"min":21,"mean":34.5,"max":48},`+
			`"/day":{"answered":2,"counts":[{"value":"Tue","count":2},{"value":"Mon","count":0},{"value":"Wed","count":0}]}}`)

	_, err := s.Results.Summary(t.Context(), identity.Local(), c.RequestID)
	equal(t, fault.From(err).Code, fault.NotFound)
}

func TestAnExportHasPeopleAnswersAndFiles(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","audience":{"recipients":[{"name":"=Jo","email":"jo@example.com"},{}]},
		"schema":{"properties":{"scan":{"type":"string","format":"binary"}}}}`)
	file := decode[wire.File](s.upload(c.Links[0].URL, "a.txt", []byte("hi")).is(201))
	s.answer(c.Links[1].URL, `{"decision":"declined","comment":"Not me"}`).is(201)
	s.sendFile(c.Links[0].URL, file).is(201)
	responses := s.status(c).Responses

	sheet := s.export(c, "").is(200)
	equal(t, sheet.header.Get("Content-Type"), "text/csv; charset=utf-8")
	equal(t, sheet.header.Get("Content-Disposition"), "attachment; filename="+c.RequestID+".csv")
	rows := sheet.rows()
	equal(t, strings.Join(rows[0], "|"), "Response ID|Submitted at|Recipient ID|Recipient name|Recipient email|Decision|Scan|Comment|Files")
	equal(t, strings.Join(rows[1], "|"), responses[0].ResponseID+"|2027-03-01T12:00:00Z|"+c.Links[1].RecipientID+"|||declined||Not me|")
	equal(t, strings.Join(rows[2][3:], "|"), "'=Jo|jo@example.com|answered|"+file.FileID+"||a.txt ("+file.FileID+")")

	responses[1].Files[0].URL = "" // it would outlive the file's being read
	equal(t, s.export(c, "?format=JSONL").is(200).body, string(wire.Encode(responses[0]))+"\n"+string(wire.Encode(responses[1]))+"\n")

	s.export(c, "?format=xlsx").fails(fault.InvalidRequest, "/format")
	s.as(s.newKey("other", wire.KeyInput{})).export(c, "").fails(fault.NotFound)
}

func TestOnlyAnAdminsExportIsAudited(t *testing.T) {
	s := start(t)
	c := s.crowd(0, "")
	equal(t, len(s.export(c, "").is(200).rows()), 1)
	must(s.Results.Export(t.Context(), operator, wire.ExportInput{Target: wire.Target{RequestID: c.RequestID}}))(t)
	var exports []string
	for _, e := range must(s.Operator.Audit(t.Context(), operator, wire.AuditInput{}))(t).Entries {
		if e.Action == "requests export" {
			exports = append(exports, e.Target)
		}
	}
	equal(t, strings.Join(exports, ","), c.RequestID)
}

func TestAnExportReadsEveryPageAndStopsAtWhatThereWas(t *testing.T) {
	s := start(t)
	c := s.crowd(1201, "a")
	export := must(s.Results.Export(t.Context(), operator, wire.ExportInput{Target: wire.Target{RequestID: c.RequestID}, Format: "jsonl"}))(t)
	var file bytes.Buffer
	var left int64
	must(0, export.Copy(&file, func(done, total int64) {
		s.answer(c.URL, hello).is(201)
		left = total - done
	}))(t)
	equal(t, strings.Count(file.String(), "\n"), 1201)
	equal(t, left, 0)
	equal(t, must(s.Results.Summary(t.Context(), operator, c.RequestID))(t)[0].Answered, 1204)
}

func TestAnExportThatBreaksOffIsNoWholeFile(t *testing.T) {
	s := start(t)
	c := s.crowd(400, strings.Repeat("x", 100_000)) // more than the sockets hold
	request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, s.url+"/v1/requests/"+c.RequestID+"/export", nil))(t)
	request.Header.Set("Authorization", "Bearer "+s.key.Key)
	response, err := http.DefaultClient.Do(request)
	must(0, err)(t)
	defer response.Body.Close()
	s.close(c, "?erase=true").is(200)

	body, err := io.ReadAll(response.Body)
	equal(t, err, io.ErrUnexpectedEOF)
	contains(t, string(body[len(body)-100:]), "INCOMPLETE")
	if _, err := csv.NewReader(bytes.NewReader(body[3:])).ReadAll(); err == nil {
		t.Error("what arrived passes for a CSV file")
	}
}
