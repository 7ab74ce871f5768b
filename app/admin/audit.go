package admin

import (
	"sayso/app/wire"
	"sayso/render/dashboard"
)

func (v *visit) audit() error {
	log, err := v.Operator.Audit(v.ctx, v.principal, wire.AuditInput{PageInput: v.pageInput()})
	if err != nil {
		return err
	}
	titles, err := v.Operator.Titles(v.ctx, v.principal, each(log.Entries, func(e wire.AuditEntry) string { return e.Target }))
	if err != nil {
		return err
	}
	entries := each(log.Entries, func(e wire.AuditEntry) dashboard.AuditEntry {
		return dashboard.AuditEntry{At: e.At, Actor: e.Actor, Action: e.Action, Target: e.Target, Title: titles[e.Target], Particulars: e.Particulars()}
	})
	return v.show(dashboard.Audit(dashboard.AuditPage{Frame: v.frame(), Pager: v.pager(log.Cursor), Entries: entries}))
}
