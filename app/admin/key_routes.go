package admin

var keyRoutes = map[string]action{
	"GET /admin/keys":                      (*visit).keys,
	"GET /admin/keys/new":                  (*visit).newKey,
	"POST /admin/keys":                     (*visit).createKey,
	"GET /admin/keys/{id}":                 (*visit).showKey,
	"POST /admin/keys/{id}":                (*visit).updateKey,
	"GET /admin/keys/{id}/rotate":          (*visit).askToRotate,
	"POST /admin/keys/{id}/rotate":         (*visit).rotateKey,
	"GET /admin/keys/{id}/revoke":          (*visit).askToRevoke,
	"POST /admin/keys/{id}/revoke":         (*visit).revokeKey,
	"POST /admin/keys/{id}/clients/revoke": (*visit).cutOffClient,
}
