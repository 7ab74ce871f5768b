package upstream

import (
	"net/http"
	"testing"

	"sayso/app/rpc"
)

func TestAReplyThatCannotBeReadFailsItsCall(t *testing.T) {
	t.Parallel()
	for _, o := range []Options{command(t), startRemote(t, nil).options()} {
		c := connect(t, o)
		for _, text := range []string{
			`{"jsonrpc":"2.0","id":$ID,"result":null}`,
			`{"jsonrpc":"2.0","id":$ID,"result":{"n":NaN}}`,
			`{"jsonrpc":"2.0","id":$ID}`,
			`{"error":{"code":"ENOENT"},"jsonrpc":"2.0","id":$ID}`,
			`{"id":$ID,"result":{}}`,
		} {
			_, err := say(t, c, http.StatusBadRequest, text)
			wantUnknown(t, err, errUnreadable.Error())
		}
	}
}

func TestOtherOutputWithACallsIDDoesNotFailIt(t *testing.T) {
	t.Parallel()
	const others = `{"id":$ID,"name":"a row that is logged"}` + "\n" + `{"jsonrpc":"2.0","id":$ID,"method":"ping","params":[]}` + "\n"
	if _, err := say(t, connect(t, command(t)), 0, others+emptyResult); err != nil {
		t.Fatal(err)
	}
}

func TestAServersPingIsAnswered(t *testing.T) {
	t.Parallel()
	answered := make(chan string, 1)
	r := startRemote(t, func(_ http.ResponseWriter, _ *http.Request, m rpc.Message) bool {
		if m.Result != nil {
			answered <- string(m.ID)
		}
		return false
	})
	_, _ = say(t, connect(t, r.options()), http.StatusOK, `{"jsonrpc":"2.0","id":"mine","method":"ping"}`)
	if id := within(t, answered); id != `"mine"` {
		t.Fatalf("the answer has the id %s", id)
	}
}

func TestAReplyThatIsTooLargeNamesTheLimit(t *testing.T) {
	t.Parallel()
	flooding := func(mediaType string) Options {
		return startRemote(t, func(w http.ResponseWriter, _ *http.Request, m rpc.Message) bool {
			if m.Method == "flood" {
				w.Header().Set("Content-Type", mediaType)
				flood(w)
			}
			return m.Method == "flood"
		}).options()
	}
	for _, o := range []Options{command(t), flooding("application/json"), flooding(rpc.EventStream)} {
		_, err := connect(t, o).Call(t.Context(), "flood", nil, nil)
		wantUnknown(t, err, "more than 64 MB")
	}
}
