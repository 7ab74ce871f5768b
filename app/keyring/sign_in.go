package keyring

// SignInLinkToken returns the token of a one-time link. It is derived, so that a mail which failed can be made again.
func (k *Keyring) SignInLinkToken(id string) string {
	return text.EncodeToString(k.derive(20, "sign-in link", id, 0))
}

// SignInCookie returns the cookie for a one-time proof that a page or a visit to the provider has brought.
// Only the browser that had both gets it again, as it must after a double click.
func (k *Keyring) SignInCookie(proof, broughtBy string) string {
	return text.EncodeToString(k.derive(20, "sign-in cookie", string(Hash(proof))+broughtBy, 0))
}

// ProviderSecrets are what binds one visit to the sign-in provider to the browser that began it.
type ProviderSecrets struct{ State, Nonce, Verifier string }

// ProviderSecrets returns those of a visit, from the ticket that the browser keeps meanwhile.
func (k *Keyring) ProviderSecrets(ticket string) ProviderSecrets {
	secret := func(purpose string) string { return text.EncodeToString(k.derive(32, "provider "+purpose, ticket, 0)) }
	return ProviderSecrets{State: secret("state"), Nonce: secret("nonce"), Verifier: secret("verifier")}
}
