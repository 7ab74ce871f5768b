package app_test

import (
	"fmt"
	"testing"

	"sayso/app/search"
	"sayso/app/wire"
	"sayso/store"
)

func TestASearchThatStopsAgainAndAgainFindsEachMatchOnce(t *testing.T) {
	s := start(t)
	var want []int64
	for i := range int64(240) {
		fields := []string{
			`"title":"hay"`, `"title":"ÄPFEL"`, `"title":"hay","requester":"Die Äpfel AG"`, `"title":"hay","metadata":{"a":"äpfel"}`,
			`"title":"hay","audience":{"recipients":[{"name":"Kim"},{"name":"Äpfel"}]}`, `"title":"hay","description":"Äpfel"`,
		}[i%6]
		s.create("{" + fields + "}")
		if i%6 != 0 && i%6 != 5 {
			want = append([]int64{i + 1}, want...)
		}
	}
	for _, limit := range []int{7, 1000} {
		query := search.Query{Filter: store.RequestFilter{Keys: store.AllKeys()}, Text: "äPFEL", Limit: limit, Budget: 1}
		var got []int64
		stops := 0
		for more := true; more; more = query.Filter.Before != 0 {
			found := must(s.Search.Find(t.Context(), query))(t)
			got, query.Filter.Before = append(got, found.Seqs...), found.Next
			if found.Stopped {
				stops++
			}
		}
		equal(t, fmt.Sprint(got), fmt.Sprint(want))
		equal(t, stops > 0, limit == 1000)
	}
	list := must(s.Presenter().List(t.Context(), operator, wire.ListInput{Query: "äpfel", Limit: new(1000)}))(t)
	equal(t, fmt.Sprint(len(list.Requests), list.More), "160 false")
}
