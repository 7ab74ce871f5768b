package upstream

import (
	"net/http"
	"testing"
	"time"

	"sayso/render/jsontree"
)

func TestListingToolsHasATimeLimit(t *testing.T) {
	t.Parallel()
	o := command(t) // it never lists them
	o.patience = 200 * time.Millisecond
	_, err := connect(t, o).Tool(soon(t), "refund")
	wantUnknown(t, err, "did not list its tools within 200ms")
}

func TestOnlyASafeIntegerIsRepeatedInAHeader(t *testing.T) {
	schema := jsontree.Stored(`{"properties":{"n":{"x-mcp-header":"N"}}}`)
	for number, want := range map[string]string{
		"42": "42", "-7.0": "-7", "1e3": "1000", "-0": "0", "9007199254740991": "9007199254740991",
		"0.5": "", "9007199254740992": "", "1e400": "",
	} {
		header := http.Header{}
		addParamHeaders(header, schema, jsontree.Stored(`{"n":`+number+`}`))
		if got := header.Get("Mcp-Param-N"); got != want {
			t.Errorf("%s: want %q, got %q", number, want, got)
		}
	}
}
