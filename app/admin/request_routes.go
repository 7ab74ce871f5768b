package admin

var requestRoutes = map[string]action{
	"GET /admin/requests/{id}":                    (*visit).request,
	"GET /admin/requests/{id}/charts":             (*visit).charts,
	"GET /admin/requests/{id}/responses/{number}": (*visit).response,
	"POST /admin/requests/{id}/remind":            (*visit).remind,
	"POST /admin/requests/{id}/reassign":          (*visit).reassign,
	"POST /admin/requests/{id}/extend":            (*visit).extend,
	"GET /admin/requests/{id}/close":              (*visit).askToClose,
	"POST /admin/requests/{id}/close":             (*visit).close,
	"GET /admin/requests/{id}/delete":             (*visit).askToDelete,
	"POST /admin/requests/{id}/delete":            (*visit).delete,
	"POST /admin/requests/{id}/export":            (*visit).export,
	"POST /admin/requests/{id}/receipt":           (*visit).receipt,
	"POST /admin/files/{id}":                      (*visit).file,

	// These posts may be answered with the request's page, which a restored tab or a new sign-in then asks for at their address.
	"GET /admin/requests/{id}/remind":   (*visit).backToRequest,
	"GET /admin/requests/{id}/reassign": (*visit).backToRequest,
	"GET /admin/requests/{id}/extend":   (*visit).backToRequest,
}
