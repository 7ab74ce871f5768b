package admin

// routes are the dashboard's. No GET among them changes anything.
var routes = map[string]action{
	"GET /admin/sign-in":          (*visit).offerSignIn,
	"POST /admin/sign-in":         (*visit).mailLink,
	"GET /admin/sign-in/{token}":  (*visit).showLink,
	"POST /admin/sign-in/{token}": (*visit).spendLink,
	"POST /admin/sign-out":        (*visit).signOut,

	"GET /admin":     signedIn((*visit).overview),
	"GET /admin/{$}": signedIn((*visit).overview),
	"/admin/":        signedIn(func(*visit) error { return errNoPage }),

	"GET /admin/requests":               signedIn((*visit).requests),
	"GET /admin/deliveries":             signedIn((*visit).deliveries),
	"POST /admin/deliveries/retry":      signedIn((*visit).retryAll),
	"POST /admin/deliveries/{id}/retry": signedIn((*visit).retry),
	"GET /admin/reports":                signedIn((*visit).reports),
	"POST /admin/reports/read":          signedIn((*visit).markRead),
	"GET /admin/gates":                  signedIn((*visit).gates),
	"GET /admin/agents":                 signedIn((*visit).agents),
	"GET /admin/audit":                  signedIn((*visit).audit),

	"GET /admin/requests/{id}":                    signedIn((*visit).request),
	"GET /admin/requests/{id}/charts":             signedIn((*visit).charts),
	"GET /admin/requests/{id}/responses/{number}": signedIn((*visit).response),
	"POST /admin/requests/{id}/remind":            signedIn((*visit).remind),
	"POST /admin/requests/{id}/reassign":          signedIn((*visit).reassign),
	"POST /admin/requests/{id}/extend":            signedIn((*visit).extend),
	"GET /admin/requests/{id}/close":              signedIn((*visit).askToClose),
	"POST /admin/requests/{id}/close":             signedIn((*visit).close),
	"GET /admin/requests/{id}/delete":             signedIn((*visit).askToDelete),
	"POST /admin/requests/{id}/delete":            signedIn((*visit).delete),
	"POST /admin/requests/{id}/export":            signedIn((*visit).export),
	"POST /admin/requests/{id}/receipt":           signedIn((*visit).receipt),
	"POST /admin/files/{id}":                      signedIn((*visit).file),

	// These posts may be answered with the request's page, which a restored tab or a new sign-in then asks for at their address.
	"GET /admin/requests/{id}/remind":   signedIn((*visit).backToRequest),
	"GET /admin/requests/{id}/reassign": signedIn((*visit).backToRequest),
	"GET /admin/requests/{id}/extend":   signedIn((*visit).backToRequest),

	"GET /admin/keys":                      signedIn((*visit).keys),
	"GET /admin/keys/new":                  signedIn((*visit).newKey),
	"POST /admin/keys":                     signedIn((*visit).createKey),
	"GET /admin/keys/{id}":                 signedIn((*visit).showKey),
	"POST /admin/keys/{id}":                signedIn((*visit).updateKey),
	"GET /admin/keys/{id}/rotate":          signedIn((*visit).askToRotate),
	"POST /admin/keys/{id}/rotate":         signedIn((*visit).rotateKey),
	"GET /admin/keys/{id}/revoke":          signedIn((*visit).askToRevoke),
	"POST /admin/keys/{id}/revoke":         signedIn((*visit).revokeKey),
	"POST /admin/keys/{id}/clients/revoke": signedIn((*visit).cutOffClient),

	"GET /admin/sign-ins":           signedIn((*visit).signIns),
	"POST /admin/sign-ins/{id}/end": signedIn((*visit).endSignIn),
	"POST /admin/sign-ins/end":      signedIn((*visit).endSignIns),
}
