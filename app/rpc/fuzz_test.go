package rpc

import (
	"bytes"
	"testing"
)

// FuzzParse holds that what is passed on is one line, and reads as what was read.
func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"a","name":"b",` + "\n" + `"arguments":{"n":1e400,"n":"\ud800"}}}`))
	f.Add([]byte(`{"jsonrpc":"2.0","id":null,"error":{"code":-1,"message":"a","data":[]}}`))
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"result":{}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		m, ok := Parse(text)
		if !ok {
			return
		}
		line := m.Encode()
		again, ok := Parse(line)
		if !ok || bytes.ContainsAny(line, "\r\n") || !bytes.Equal(again.Encode(), line) || again.Method != m.Method || again.IsCall() != m.IsCall() {
			t.Fatalf("%q became %q", text, line)
		}
	})
}
