package gateway

import (
	"net/http"
	"testing"

	"sayso/app/rpc"
)

func TestAParamHeaderMustRepeatItsArgument(t *testing.T) {
	schema := rpc.Decode[rpc.Object](rpc.JSON(`{"properties":{"to":{"properties":{"zone":{"x-mcp-header":"Zone"}}}}}`))
	for _, c := range []struct {
		argument string
		values   []string
		fits     bool
	}{
		{`"eu"`, []string{"eu"}, true},
		{`"eu"`, []string{"=?base64?ZXU=?="}, true},
		{`"=?base64?ZXU="`, []string{"=?base64?ZXU="}, true},
		{`""`, []string{""}, true},
		{`true`, []string{"true"}, true},
		{`1e3`, []string{"1000"}, true},
		{`null`, nil, true},
		{`"eu"`, []string{"us"}, false},
		{`"eu"`, []string{"eu", "us"}, false},
		{`"=?base64?ZXU=?="`, []string{"=?base64?ZXU=?="}, false},
		{`"eu"`, nil, false},
		{`false`, []string{"true"}, false},
		{`7`, []string{"8"}, false},
		{`null`, []string{"eu"}, false},
		{`["eu"]`, []string{"eu"}, false},
	} {
		arguments := rpc.Object{"to": rpc.JSON(`{"zone":` + c.argument + `}`)}
		mismatch := compareParamHeaders(http.Header{"Mcp-Param-Zone": c.values}, schema, arguments)
		if (mismatch == nil) != c.fits {
			t.Errorf("%s with %q: got %v", c.argument, c.values, mismatch)
		}
	}
}
