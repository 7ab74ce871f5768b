package api

import (
	"context"

	"sayso/app/identity"
	"sayso/app/wire"
)

func (d door) decide(ctx context.Context, p identity.Principal, in wire.GateCallInput) (wire.GateReply, error) {
	g, err := d.Served.Find(in.Gate)
	if err != nil {
		return wire.GateReply{}, err
	}
	return d.Gates.Decide(ctx, p, g, in)
}
