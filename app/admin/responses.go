package admin

import (
	"strconv"

	"sayso/app/fault"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

const (
	answersPerPage = 20
	mostColumns    = 30
)

func pageOfAnswer(number int) int { return (number + answersPerPage - 1) / answersPerPage }

func (v *visit) reading(times dashboard.Times) results.Reading {
	return results.Reading{RequestID: v.id(), Zone: times.Zone}
}

// answers returns the page that the query names, of the table of a request with so many responses.
func (v *visit) answers(times dashboard.Times, total int) (dashboard.Answers, error) {
	if total == 0 {
		return dashboard.Answers{}, nil
	}
	wanted, _ := strconv.Atoi(v.input("page"))
	pages := pageOfAnswer(total)
	page := min(max(wanted, 1), pages)
	table, err := v.Results.ReadTable(v.ctx, v.principal, v.reading(times), (page-1)*answersPerPage+1, page*answersPerPage, mostColumns)
	if fault.Is(err, fault.Unavailable) { // the rest of the page is still of use
		return dashboard.Answers{Withheld: fault.Explain(v.ctx, v.Log, err).Detail}, nil
	}
	answers := dashboard.Answers{Labels: table.Labels, LeftOut: table.LeftOut, Zoned: table.Zoned, Page: page, Pages: pages}
	for _, row := range table.Rows {
		view := responseView(row.Response)
		view.Cells = row.Cells
		answers.Responses = append(answers.Responses, view)
	}
	return answers, err
}

func (v *visit) response() error {
	request, err := v.subject()
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(v.r.PathValue("number"))
	times := v.times("/requests/" + v.id() + "/responses/" + strconv.Itoa(number))
	answer, err := v.Results.ReadAnswer(v.ctx, v.principal, v.reading(times), number)
	if err != nil {
		return err
	}
	if answer == nil {
		return errNoPage
	}
	return v.show(dashboard.OneResponse(dashboard.ResponsePage{
		Frame: v.frame(), Times: times, Request: request, Response: responseView(answer.Response), Sheet: answer.Sheet, Edits: answer.Edits,
		Page: pageOfAnswer(number),
	}))
}

func responseView(r wire.Response) dashboard.Response {
	view := dashboard.Response{
		Person: dashboard.Person{Name: r.Name, Email: r.Email}, Number: r.Number, At: r.SubmittedAt,
		Decision: string(r.Decision), Verified: string(r.Verified), Comment: r.Comment,
		Stage: r.Stage, StandIn: r.StandIn, OnBehalfOf: r.OnBehalfOf,
	}
	if r.ChangesRequested {
		view.Decision = "changes requested"
	}
	for _, f := range r.Files {
		view.Files = append(view.Files, dashboard.File{ID: f.FileID, Name: f.Name, Size: f.Size})
	}
	return view
}
