package upstream

import (
	"net/http"
	"testing"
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
