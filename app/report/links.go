package report

import "sayso/app/wire"

// Links is a CSV file for a mail merge, with a row for each of these people.
func Links(people []wire.Pending) []byte {
	out := appendRow([]byte("\uFEFF"), []Cell{{Text: "Name"}, {Text: "Email"}, {Text: "Link"}, {Text: "Delivery"}, {Text: "Recipient"}})
	for _, p := range people {
		out = appendRow(out, []Cell{{Text: p.Name}, {Text: p.Email}, {Text: p.URL}, {Text: string(p.Best())}, {Text: p.RecipientID}})
	}
	return out
}
