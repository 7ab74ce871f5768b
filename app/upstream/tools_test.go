package upstream

import (
	"testing"
	"time"
)

func TestListingToolsHasATimeLimit(t *testing.T) {
	t.Parallel()
	o := command(t) // it never lists them
	o.patience = 200 * time.Millisecond
	_, err := connect(t, o).Tool(soon(t), "refund")
	wantUnknown(t, err, "did not list its tools within 200ms")
}
