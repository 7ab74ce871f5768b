package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"sayso/app/rpc"
	"sayso/render/jsontree"
)

const (
	// toolsLife is for a server that does not announce its changes.
	toolsLife = time.Minute
	// listPatience is shorter than the minute after which clients give up, so that they are told that nothing ran.
	listPatience = 30 * time.Second
	mostPages    = 100
)

// Tool is a tool as its server lists it.
type Tool = rpc.Object

// toolCache spares each call a listing of the tools.
type toolCache struct {
	mu      sync.Mutex
	byName  map[string]Tool
	until   time.Time
	changes int
}

func (t *toolCache) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.byName = nil
	t.changes++
}

func (t *toolCache) get(name string, now time.Time) (_ Tool, changes int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if now.After(t.until) {
		return nil, t.changes
	}
	return t.byName[name], t.changes
}

// put passes over a list that has changed while it was read.
func (t *toolCache) put(byName map[string]Tool, changes int, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.changes == changes {
		t.byName, t.until = byName, now.Add(toolsLife)
	}
}

// Tool returns the tool that has exactly this name, or nil. It must not be changed.
func (c *Conn) Tool(ctx context.Context, name string) (Tool, error) {
	tool, changes := c.tools.get(name, c.options.Clock.Now())
	if tool != nil {
		return tool, nil
	}
	byName, err := c.Tools(ctx)
	if err != nil {
		return nil, err
	}
	c.tools.put(byName, changes, c.options.Clock.Now())
	return byName[name], nil
}

// Tools returns all that the server lists now, by name.
func (c *Conn) Tools(ctx context.Context) (map[string]Tool, error) {
	byName, params := map[string]Tool{}, rpc.Object{}
	if c.Capabilities["tools"] == nil {
		return byName, nil
	}
	patience := cmp.Or(c.options.patience, listPatience)
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("it did not list its tools within %s", patience))
	defer cancel()
	for range mostPages {
		page, err := c.result(ctx, "tools/list", params)
		if err != nil {
			return nil, err
		}
		for _, tool := range rpc.Get[[]Tool](page, "tools") {
			byName[tool.Text("name")] = tool
		}
		if page.Text("nextCursor") == "" {
			return byName, nil
		}
		params = rpc.Object{"cursor": page["nextCursor"]}
	}
	return nil, errors.New("its list of tools does not end")
}

// ListTools is Tools for a caller who wants nothing else of the server.
func ListTools(ctx context.Context, o Options) (map[string]Tool, error) {
	c, err := Connect(ctx, o, func(rpc.Message) {})
	if err != nil {
		return nil, err
	}
	defer c.Close()
	return c.Tools(ctx)
}

// CallTool is Call for a tool.
func (c *Conn) CallTool(ctx context.Context, tool Tool, params rpc.Object, progress func(rpc.Object)) (rpc.Message, error) {
	header := http.Header{}
	if c.options.URL != "" && c.isStateless() {
		addParamHeaders(header, jsontree.Stored(string(tool["inputSchema"])), jsontree.Stored(string(params["arguments"])))
	}
	return c.call(ctx, rpc.Message{Method: "tools/call", Params: params}, header, progress)
}

// addParamHeaders repeats the arguments that a tool's schema marks with x-mcp-header. Its server refuses a call without them.
func addParamHeaders(header http.Header, schema, arguments *jsontree.Value) {
	for _, property := range schema.Get("properties").Members() {
		name, value := property.Value.Get(rpc.ParamKeyword).Str(), arguments.Get(property.Key)
		switch {
		case name == "":
			addParamHeaders(header, property.Value, value)
		case value.Is(jsontree.Number):
			if digits, ok := safeInteger(value.Text); ok {
				header.Set(rpc.ParamHeaderPrefix+name, digits)
			}
		case value.Is(jsontree.String), value.Is(jsontree.Bool):
			header.Set(rpc.ParamHeaderPrefix+name, rpc.HeaderValue(value.Text))
		}
	}
}

// safeInteger spells a number as the SDK does for a header. MCP allows there only the integers that JavaScript holds exactly.
func safeInteger(number string) (digits string, ok bool) {
	const largest = 1<<53 - 1
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || value != math.Trunc(value) || math.Abs(value) > largest {
		return "", false
	}
	return strconv.FormatInt(int64(value), 10), true
}
