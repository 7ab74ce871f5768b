package admin

import (
	"strconv"
	"strings"

	"sayso/app/report"
	"sayso/app/wire"
	"sayso/render/dashboard"
	"sayso/render/jsontree"
)

const (
	answersPerPage = 20
	mostColumns    = 30
)

// answers returns the page that the query names, of the table of a request with so many responses.
func (v *visit) answers(total int) (a dashboard.Answers, err error) {
	if total == 0 {
		return a, nil
	}
	wanted, _ := strconv.Atoi(v.input("page"))
	a.Pages = (total + answersPerPage - 1) / answersPerPage
	a.Page = min(max(wanted, 1), a.Pages)
	a.Labels, a.Responses, err = v.responses((a.Page-1)*answersPerPage+1, a.Page*answersPerPage)
	shown := min(len(a.Labels), mostColumns)
	a.Labels, a.LeftOut = a.Labels[:shown], len(a.Labels)-shown
	for i := range a.Responses {
		a.Responses[i].Cells = a.Responses[i].Cells[:shown]
	}
	return a, err
}

func (v *visit) response() error {
	request, err := v.subject()
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(v.r.PathValue("number"))
	labels, list, err := v.responses(number, number)
	if err != nil {
		return err
	}
	if len(list) == 0 {
		return errNoPage
	}
	return v.show(dashboard.OneResponse(dashboard.ResponsePage{Frame: v.frame(), Request: request, Labels: labels, Response: list[0]}))
}

// responses returns those with numbers from first to last, with the cells of the export's columns for fields.
func (v *visit) responses(first, last int) (labels []string, views []dashboard.Response, err error) {
	table, err := v.Results.Table(v.ctx, v.principal, v.id())
	if err != nil {
		return nil, nil, err
	}
	for _, column := range table.Columns {
		if column.Field {
			labels = append(labels, column.Label)
		}
	}
	list, err := v.Results.Responses(v.ctx, v.principal, v.id(), first, last)
	for _, r := range list {
		view := dashboard.Response{
			Person: dashboard.Person{Name: r.Name, Email: r.Email}, Number: r.Number, At: r.SubmittedAt,
			Decision: string(r.Decision), Verified: string(r.Verified), Cells: cells(table, &r), Comment: r.Comment,
			Stage: r.Stage, StandIn: r.StandIn, OnBehalfOf: r.OnBehalfOf,
		}
		if r.ChangesRequested {
			view.Decision = "changes requested"
		}
		if first == last && r.Changes != nil {
			view.Edits, err = v.Results.Edits(v.ctx, v.principal, v.id(), &r)
		}
		for _, f := range r.Files {
			view.Files = append(view.Files, dashboard.File{ID: f.FileID, Name: f.Name, Size: f.Size})
		}
		views = append(views, view)
	}
	return labels, views, err
}

// cells words a boolean as the form did, and names a file where the answer has its id.
func cells(table *report.Table, r *wire.Response) (texts []string) {
	data := jsontree.Stored(string(r.Data))
	for i, cell := range table.Row(r) {
		for _, f := range r.Files {
			cell.Text = strings.ReplaceAll(cell.Text, f.FileID, f.Name)
		}
		switch column := table.Columns[i]; {
		case !column.Field:
		case data.Find(column.Pointer).True():
			texts = append(texts, "Yes")
		case data.Find(column.Pointer).Is(jsontree.Bool):
			texts = append(texts, "No")
		default:
			texts = append(texts, cell.Text)
		}
	}
	return texts
}
