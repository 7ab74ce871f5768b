package cli

import (
	"context"
	"fmt"
	"log/slog"

	"sayso/app/wire"
)

// approversIn returns the addresses that --approver stands for. A group is the one in this process's own settings, and never the receipt's word.
func (p *program) approversIn(ctx context.Context, entries []string) (addresses []string, err error) {
	for _, entry := range entries {
		name, isGroup := wire.NamedGroup(entry)
		_, address, isAddress := wire.ParseAddress(entry)
		switch {
		case isGroup:
			members, err := p.membersOf(ctx, name)
			if err != nil {
				return nil, err
			}
			addresses = append(addresses, members...)
		case isAddress:
			addresses = append(addresses, address)
		default:
			return nil, fmt.Errorf("--approver: %q is no email address", entry)
		}
	}
	return addresses, nil
}

func (p *program) membersOf(ctx context.Context, name string) ([]string, error) {
	c, _, err := p.settings(ctx, slog.LevelWarn)
	if err != nil {
		return nil, err
	}
	group, known := c.Groups.Find(name)
	if !known {
		return nil, fmt.Errorf("--approver: there is no group %q in the setting groups here. %s", name, c.Groups.Listing())
	}
	return wire.AddressesOf(group.Members), nil
}
