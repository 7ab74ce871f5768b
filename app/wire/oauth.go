package wire

// OAuth's messages have the names that their RFCs give them, and unknown fields are passed over.

// ClientMetadata is what a client says of itself (RFC 7591).
type ClientMetadata struct {
	Name         string   `json:"client_name,omitempty"`
	RedirectURIs []string `json:"redirect_uris"`
	AuthMethod   string   `json:"token_endpoint_auth_method"`
}

// ClientDocument is what a client publishes at the URL that is its id.
type ClientDocument struct {
	ID string `json:"client_id"`
	ClientMetadata
	// AuthMethods, where there are any, are the choice that AuthMethod is the client's favourite of.
	AuthMethods     []string `json:"token_endpoint_auth_methods_supported"`
	GrantTypes      []string `json:"grant_types"`
	ResponseTypes   []string `json:"response_types"`
	Secret          *string  `json:"client_secret"`
	SecretExpiresAt *int64   `json:"client_secret_expires_at"`
}

// Registration is what a client was registered with.
type Registration struct {
	ID              string `json:"client_id"`
	IssuedAt        int64  `json:"client_id_issued_at"`
	Secret          string `json:"client_secret,omitempty"`
	SecretExpiresAt int64  `json:"client_secret_expires_at"` // 0 is never
	ClientMetadata
	GrantTypes    []string `json:"grant_types"`
	ResponseTypes []string `json:"response_types"`
}

// Tokens are what a client gets for a code or a refresh token.
type Tokens struct {
	AccessToken  string `json:"access_token"`
	TokenType    string `json:"token_type"`
	ExpiresIn    int    `json:"expires_in"`
	RefreshToken string `json:"refresh_token"`
}

// OAuthError is a refusal (RFC 6749, section 5.2).
type OAuthError struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}
