package admin

var listRoutes = map[string]action{
	"GET /admin":     (*visit).overview,
	"GET /admin/{$}": (*visit).overview,
	"/admin/":        func(*visit) error { return errNoPage },

	"GET /admin/requests":               (*visit).requests,
	"GET /admin/deliveries":             (*visit).deliveries,
	"POST /admin/deliveries/retry":      (*visit).retryAll,
	"POST /admin/deliveries/{id}/retry": (*visit).retry,
	"GET /admin/reports":                (*visit).reports,
	"POST /admin/reports/read":          (*visit).markRead,
	"GET /admin/gates":                  (*visit).gates,
	"GET /admin/agents":                 (*visit).agents,
	"GET /admin/audit":                  (*visit).audit,
}
