package oauth

import (
	"net/http"

	"sayso/app/auth"
	"sayso/app/wire"
)

const serverPath = "/.well-known/oauth-authorization-server"

// resourceMetadata is RFC 9728's.
type resourceMetadata struct {
	Resource      string   `json:"resource"`
	Name          string   `json:"resource_name"`
	Servers       []string `json:"authorization_servers"`
	BearerMethods []string `json:"bearer_methods_supported"`
}

// serverMetadata is RFC 8414's.
type serverMetadata struct {
	Issuer            string   `json:"issuer"`
	Authorize         string   `json:"authorization_endpoint"`
	Token             string   `json:"token_endpoint"`
	Register          string   `json:"registration_endpoint"`
	Revoke            string   `json:"revocation_endpoint"`
	ResponseTypes     []string `json:"response_types_supported"`
	ResponseModes     []string `json:"response_modes_supported"`
	GrantTypes        []string `json:"grant_types_supported"`
	TokenAuthMethods  []string `json:"token_endpoint_auth_methods_supported"`
	RevokeAuthMethods []string `json:"revocation_endpoint_auth_methods_supported"`
	ChallengeMethods  []string `json:"code_challenge_methods_supported"`
	SendsIssuer       bool     `json:"authorization_response_iss_parameter_supported"`
	TakesDocuments    bool     `json:"client_id_metadata_document_supported"`
}

// openIDMetadata adds what clients demand of a document at OpenID's path. No ID token is ever issued.
type openIDMetadata struct {
	serverMetadata
	Keys              string   `json:"jwks_uri"`
	SubjectTypes      []string `json:"subject_types_supported"`
	IDTokenAlgorithms []string `json:"id_token_signing_alg_values_supported"`
}

func describeResource(o *auth.OAuth, endpoint string) resourceMetadata {
	return resourceMetadata{Resource: o.Resource(endpoint), Name: "Sayso", Servers: []string{o.BaseURL.String()}, BearerMethods: []string{"header"}}
}

func describeServer(o *auth.OAuth) serverMetadata {
	base := o.BaseURL.String()
	return serverMetadata{
		Issuer: base, Authorize: base + "/authorize", Token: base + "/token", Register: base + "/register", Revoke: base + "/revoke",
		ResponseTypes: []string{"code"}, ResponseModes: []string{"query"}, GrantTypes: auth.GrantTypes(),
		TokenAuthMethods: auth.ClientMethods(), RevokeAuthMethods: auth.ClientMethods(), ChallengeMethods: []string{"S256"}, SendsIssuer: true,
		TakesDocuments: o.Documents.Enabled(),
	}
}

func document(v any) http.Handler {
	return shared(http.MethodGet, func(w http.ResponseWriter, _ *http.Request) { wire.Respond(w, http.StatusOK, v) })
}

func registerMetadata(mux *http.ServeMux, o *auth.OAuth) {
	for _, endpoint := range o.Endpoints {
		mux.Handle(auth.ResourceMetadataPath+endpoint, document(describeResource(o, endpoint)))
	}
	mux.Handle(auth.ResourceMetadataPath, document(describeResource(o, auth.MCPPath)))
	mux.Handle(serverPath, document(describeServer(o)))
	if o.BaseURL.Path != "" {
		// Of the places where a client looks, only this is under the path, and a proxy may pass on nothing else.
		mux.Handle("/.well-known/openid-configuration", document(openIDMetadata{
			serverMetadata: describeServer(o), Keys: o.BaseURL.String() + "/.well-known/jwks.json", SubjectTypes: []string{"public"},
		}))
	}
}

// AtRoot adds the metadata at the host's root, where the RFCs put it, to a site that lies under a path.
func AtRoot(site http.Handler, o *auth.OAuth) http.Handler {
	if o.BaseURL.Path == "" {
		return site
	}
	root := http.NewServeMux()
	root.Handle("/", site)
	for _, endpoint := range o.Endpoints {
		root.Handle(auth.ResourceMetadataPath+o.BaseURL.Path+endpoint, document(describeResource(o, endpoint)))
	}
	root.Handle(serverPath+o.BaseURL.Path, document(describeServer(o)))
	return root
}
