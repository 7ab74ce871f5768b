package dashboard

import (
	"context"
	"net/url"
	"strings"
)

// SearchParameter carries a search through the pages of a request that it found. Its value is the query of the list.
const SearchParameter = "from"

// Search is a page of the list of requests, with its text and filters. The zero Search is the newest of all.
type Search struct{ root, query string }

// ReadSearch keeps of a query only what the list takes, since anyone can write one. root is the dashboard's path.
func ReadSearch(root, query string) Search {
	given, _ := url.ParseQuery(query) // what can be read of it will do
	kept := url.Values{}
	for _, name := range []string{"q", "status", "mode", "key", "cursor"} {
		if given.Get(name) != "" {
			kept.Set(name, given.Get(name))
		}
	}
	return Search{root, kept.Encode()}
}

// KeptIn returns an address of the dashboard that does not lose the search. That of
// the list shows it again, and that of a request or of its deliveries carries it on.
func (s Search) KeptIn(address string) string {
	if s.query == "" {
		return address
	}
	to, err := url.Parse(address)
	if err != nil {
		return address
	}
	path, addition := strings.TrimPrefix(to.Path, s.root), url.Values{SearchParameter: {s.query}}.Encode()
	switch {
	case path == "/requests":
		addition = s.query
	case !strings.HasPrefix(path, "/requests/") && !strings.HasPrefix(path, "/deliveries"), to.Query().Has(SearchParameter):
		return address
	}
	to.RawQuery = strings.TrimPrefix(to.RawQuery+"&"+addition, "&")
	return to.String()
}

type searchKey struct{}

// WithSearch has the links of a page that is drawn with the returned context keep a search.
func WithSearch(ctx context.Context, s Search) context.Context {
	return context.WithValue(ctx, searchKey{}, s)
}

func searchOf(ctx context.Context) Search {
	s, _ := ctx.Value(searchKey{}).(Search)
	return s
}

// keepSearch is for each link and form that leads to a request, on from one of its pages to another, or back to the list.
func keepSearch(ctx context.Context, address string) string { return searchOf(ctx).KeptIn(address) }
