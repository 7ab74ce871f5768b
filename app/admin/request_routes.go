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
}
