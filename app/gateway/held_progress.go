package gateway

import (
	"sayso/app/rpc"
)

// heldProgress shares one token between a call's wait and its run. Progress must grow, so the wait's stays next to nothing.
type heldProgress struct {
	pass func(rpc.Object) // nil if the client asked for none
	told float64
}

func (h *heldProgress) waiting() {
	if h.pass != nil {
		h.told += 1.0 / (1 << 20)
		h.pass(rpc.Object{"progress": rpc.Encode(h.told), "message": rpc.Encode("Waiting for approval.")})
	}
}

func (h *heldProgress) running() func(rpc.Object) {
	if h.pass == nil {
		return nil
	}
	return func(params rpc.Object) {
		if h.told == 0 || rpc.Get[float64](params, "progress") > h.told {
			h.pass(params)
		}
	}
}
