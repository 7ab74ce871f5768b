package admin

// lobbyRoutes need no sign-in.
var lobbyRoutes = map[string]action{
	"GET /admin/sign-in":          (*visit).offerSignIn,
	"POST /admin/sign-in":         (*visit).mailLink,
	"GET /admin/sign-in/{token}":  (*visit).showLink,
	"POST /admin/sign-in/{token}": (*visit).spendLink,
	"POST /admin/sign-out":        (*visit).signOut,
}

var signInRoutes = map[string]action{
	"GET /admin/sign-ins":           (*visit).signIns,
	"POST /admin/sign-ins/{id}/end": (*visit).endSignIn,
	"POST /admin/sign-ins/end":      (*visit).endSignIns,
}
