package gateway

import (
	"context"
	"net/http"
	"strconv"

	"sayso/app/rpc"
)

// checkParamHeaders is checkHeaders for those that repeat a tool's arguments.
func (x *exchange) checkParamHeaders(ctx context.Context, header http.Header) *rpc.Error {
	if !x.isStateless() || x.call.Method != "tools/call" {
		return nil
	}
	tool, _ := x.findTool(ctx, x.call.Params.Text("name")) // the call itself says why there is none
	return compareParamHeaders(header, tool.Object("inputSchema"), x.call.Params.Object("arguments"))
}

func compareParamHeaders(header http.Header, schema, arguments rpc.Object) *rpc.Error {
	properties := schema.Object("properties")
	for member := range properties {
		property := properties.Object(member)
		name := property.Text(rpc.ParamKeyword)
		if name != "" && !repeats(header.Values(rpc.ParamHeaderPrefix+name), arguments[member]) {
			return headerMismatch(rpc.ParamHeaderPrefix + name)
		}
		if mismatch := compareParamHeaders(header, property, arguments.Object(member)); mismatch != nil {
			return mismatch
		}
	}
	return nil
}

// repeats reports whether a header's values say what an argument does. One that is absent or null has no header.
func repeats(values []string, argument rpc.JSON) bool {
	if len(values) != 1 {
		return len(values) == 0 && (argument == nil || argument.Kind() == 'n')
	}
	switch argument.Kind() {
	case '"':
		return rpc.HeaderSays(values[0], rpc.Decode[string](argument))
	case 't', 'f':
		return rpc.HeaderSays(values[0], string(argument))
	case '0':
		number, err := strconv.ParseFloat(values[0], 64) // MCP allows only integers that a float holds exactly
		return err == nil && number == rpc.Decode[float64](argument)
	}
	return false
}
