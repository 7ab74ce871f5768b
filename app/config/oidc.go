package config

// OIDC is the provider at which people and admins sign in. Without an Issuer there is none.
type OIDC struct {
	Issuer string
}

// Enabled reports whether there is a provider.
func (o OIDC) Enabled() bool { return o.Issuer != "" }

func (o *OIDC) settings() []setting { return nil }
