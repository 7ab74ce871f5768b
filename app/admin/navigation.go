package admin

import (
	"sayso/app/identity"
	"sayso/render/dashboard"
)

// navigation has each section with the action that its first page takes.
var navigation = []struct {
	path, label string
	takes       identity.Action
}{
	{"", "Overview", identity.RequestsInspect},
	{"/requests", "Requests", identity.RequestsInspect},
	{"/deliveries", "Deliveries", identity.DeliveriesList},
	{"/reports", "Reports", identity.ReportsList},
	{"/gates", "Gates", identity.GatesInspect},
	{"/keys", "Keys", identity.KeysList},
	{"/agents", "Agents", identity.UsageRead},
	{"/audit", "Audit log", identity.AuditRead},
	{"/sign-ins", "Sign-ins", identity.SignInsRead},
}

// sections returns those that would not refuse the visitor.
func (v *visit) sections() (sections []dashboard.Option) {
	for _, section := range navigation {
		if v.principal.May(section.takes) {
			sections = append(sections, dashboard.Option{Value: section.path, Label: section.label})
		}
	}
	return sections
}
