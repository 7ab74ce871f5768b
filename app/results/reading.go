package results

import (
	"context"
	"slices"
	"time"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/report"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// Reading is a person's look at a request's answers. They are worded as on a receipt, in English and with times in Zone, and the look is audited.
type Reading struct {
	RequestID string
	Zone      *time.Location
}

// AnswerTable is some responses, each with a cell for each label.
type AnswerTable struct {
	Labels []string
	Rows   []AnswerRow
	// LeftOut is how many fields have no column.
	LeftOut int
	// Zoned says that a cell may have a time.
	Zoned bool
}

// AnswerRow is one response in a table.
type AnswerRow struct {
	wire.Response
	Cells []string
}

// ReadTable returns the responses with numbers from first to last, in so many columns at most.
func (s *Service) ReadTable(ctx context.Context, p identity.Principal, in Reading, first, last, mostColumns int) (AnswerTable, error) {
	q, responses, err := s.read(ctx, p, in, first, last)
	if err != nil || len(responses) == 0 {
		return AnswerTable{}, err
	}
	fields := slices.DeleteFunc(report.NewTable(q.layout()).Columns, func(c report.Column) bool { return c.Question == nil })
	columns := fields[:min(len(fields), mostColumns)]
	table := AnswerTable{LeftOut: len(fields) - len(columns)}
	for _, column := range columns {
		table.Labels = append(table.Labels, column.Label)
	}
	q.env.Sections = nil // they have ordered the columns
	for _, r := range responses {
		row := AnswerRow{r, make([]string, len(columns))}
		if sheet := q.review(&r); sheet != nil {
			table.Zoned = table.Zoned || sheet.Zoned
			for i, column := range columns {
				row.Cells[i] = sheet.TextOf(column.Question, column.Pointer)
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table, nil
}

// Answer is one response whole. Its Sheet is nil if it has no data.
type Answer struct {
	wire.Response
	Sheet *form.Sheet
	Edits []form.Edit
}

// ReadAnswer returns the response with a number, or nil.
func (s *Service) ReadAnswer(ctx context.Context, p identity.Principal, in Reading, number int) (*Answer, error) {
	q, responses, err := s.read(ctx, p, in, number, number)
	if err != nil || len(responses) == 0 {
		return nil, err
	}
	r := &responses[0]
	answer := &Answer{Response: *r, Sheet: q.review(r)}
	if r.Decision != wire.DecisionDeclined {
		answer.Edits = q.form.Edits(q.envOf(r), jsontree.Stored(string(r.Data)), form.ReadChanges(string(r.Changes)))
	}
	return answer, nil
}

// ReadSummary is Summary for a person.
func (s *Service) ReadSummary(ctx context.Context, p identity.Principal, in Reading) (wire.Summary, error) {
	q, err := s.questionnaireIn(ctx, p, in.RequestID, in.Zone)
	if err != nil {
		return nil, err
	}
	summary, err := s.tally(ctx, p, q)
	if err != nil {
		return nil, err
	}
	if err := s.NoteReading(ctx, p, in.RequestID); err != nil {
		return nil, err
	}
	return summary, nil
}

// ReadQuestions returns what a request's form asks, and whether that is too much to list. An approval that has no fields has none.
func (s *Service) ReadQuestions(ctx context.Context, p identity.Principal, in Reading) (prompts []form.Prompt, cut bool, err error) {
	const mostBytes = 300_000
	q, err := s.questionnaireIn(ctx, p, in.RequestID, in.Zone)
	if err != nil {
		return nil, false, err
	}
	q.env.Prefill = lifecycle.Prefill(q.content, "")
	prompts, cut = q.form.Prompts(q.env, mostBytes)
	return prompts, cut, nil
}

func (s *Service) read(ctx context.Context, p identity.Principal, in Reading, first, last int) (q questionnaire, responses []wire.Response, err error) {
	// The responses first: the form can change until there is one.
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) (err error) {
		responses, err = responsesBetween(act, in.RequestID, first, last)
		return err
	})
	if err != nil || len(responses) == 0 {
		return q, nil, err
	}
	if err := s.NoteReading(ctx, p, in.RequestID); err != nil {
		return q, nil, err
	}
	q, err = s.questionnaireIn(ctx, p, in.RequestID, in.Zone)
	return q, responses, err
}

func responsesBetween(act *identity.Act, requestID string, first, last int) ([]wire.Response, error) {
	r, err := act.Request(requestID)
	if err != nil {
		return nil, err
	}
	var rows []store.Response
	err = act.Tx.EachResponse(r.Seq, first-1, func(row store.Response) bool {
		if row.Number <= last {
			rows = append(rows, row)
		}
		return row.Number < last
	})
	if err != nil {
		return nil, err
	}
	return withFiles(act.Tx, rows)
}

// review returns nil for a response without data.
func (q questionnaire) review(r *wire.Response) *form.Sheet {
	if string(r.Data) == "{}" {
		return nil
	}
	return q.form.Review(q.envOf(r), jsontree.Stored(string(r.Data)))
}

func (q questionnaire) envOf(r *wire.Response) form.Env {
	env := q.env
	env.Now = r.SubmittedAt // a time of day has that day's offset
	env.Uploads = map[string]form.UploadedFile{}
	for _, f := range r.Files {
		env.Uploads[f.FileID] = form.UploadedFile{ID: f.FileID, Name: f.Name, Type: f.Type, Size: f.Size}
	}
	if q.ofGate { // its edits are worded from the call's arguments
		env.Verbatim, env.Prefill = true, lifecycle.Prefill(q.content, "")
	}
	return env
}
