package auth

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"sayso/app/config"
	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

// Anyone may register, so all that a stranger can make the server keep is bounded.
const (
	maxUngrantedClients = 1000
	maxClientName       = 100
	maxRedirectURIs     = 10
	maxRedirectURI      = 500
	// Programs keep their id for good, and few recover by themselves once it is unknown.
	clientLife = 365 * 24 * time.Hour
)

// ClientMethods returns the ways in which a client may show who it is.
func ClientMethods() []string { return []string{"none", "client_secret_basic", "client_secret_post"} }

// GrantTypes returns the ways to get tokens.
func GrantTypes() []string { return []string{"authorization_code", "refresh_token"} }

// Register records a client (RFC 7591).
func (o *OAuth) Register(ctx context.Context, in wire.ClientMetadata) (out wire.Registration, err error) {
	in.Name, in.AuthMethod = oneLine(in.Name), cmp.Or(in.AuthMethod, "none")
	switch {
	case utf8.RuneCountInString(in.Name) > maxClientName:
		return out, fault.New(InvalidClientMetadata, "Use a client_name of at most %d characters.", maxClientName)
	case !slices.Contains(ClientMethods(), in.AuthMethod):
		return out, fault.New(InvalidClientMetadata, "Use one of these as token_endpoint_auth_method: %s.", strings.Join(ClientMethods(), ", "))
	case len(in.RedirectURIs) > maxRedirectURIs:
		return out, fault.New(InvalidRedirectURI, "Give at most %d redirect_uris.", maxRedirectURIs)
	}
	// An editor may list its web version beside a loopback address, and needs only one of them.
	in.RedirectURIs = slices.DeleteFunc(in.RedirectURIs, func(uri string) bool { return o.allowedRedirect(uri) == nil })
	if len(in.RedirectURIs) == 0 {
		return out, fault.New(InvalidRedirectURI, "Give redirect_uris with an https URL (or http, on loopback) of at most %d characters and without a fragment, "+
			"on a host in this server's oauth.redirect_hosts: %s. Its operator can add one.", maxRedirectURI, cmp.Or(strings.Join(o.RedirectHosts, ", "), "none"))
	}
	now := o.Clock.Now()
	out = wire.Registration{ID: keyring.NewID("client"), IssuedAt: now.Unix(), ClientMetadata: in, GrantTypes: GrantTypes(), ResponseTypes: []string{"code"}}
	client := store.Client{ID: out.ID, Name: in.Name, RedirectURIs: strings.Join(in.RedirectURIs, " "), ExpiresAt: now.Add(clientLife)}
	if in.AuthMethod != "none" {
		out.Secret = keyring.NewID("sayso_client")
		client.SecretHash = keyring.Hash(out.Secret)
	}
	return out, o.write(ctx, func(tx *store.Tx) error {
		return errors.Join(tx.InsertClient(&client), tx.TrimClients(maxUngrantedClients))
	})
}

func oneLine(name string) string { return strings.Join(strings.Fields(name), " ") }

// Client returns the client with an id, if it has shown its secret or has none.
func (o *OAuth) Client(ctx context.Context, id, secret string) (store.Client, error) {
	client, err := o.findClient(ctx, id)
	if err == nil && len(client.SecretHash) > 0 && !keyring.Same(string(client.SecretHash), string(keyring.Hash(secret))) {
		err = fault.New(InvalidClient, "Send the client_secret that this client got when it registered.")
	}
	if err == nil && isDocumentID(id) && secret != "" {
		err = fault.New(InvalidClient, "A client whose id is a URL has no secret. Send none.")
	}
	return client, err
}

func (o *OAuth) findClient(ctx context.Context, id string) (client store.Client, err error) {
	err = o.DB.Read(ctx, func(tx *store.Tx) (err error) {
		client, err = tx.Client(id, o.Clock.Now())
		return err
	})
	if errors.Is(err, store.ErrNotFound) {
		err = fault.New(InvalidClient, "This client_id is unknown, or has expired. Register again.")
	}
	return client, core.Translate(ctx, err)
}

// allowedRedirect returns a URI if the settings let a user be sent there, and otherwise nil.
func (o *OAuth) allowedRedirect(uri string) *url.URL {
	u, err := url.Parse(uri)
	// Browsers and Go disagree on where a host ends in a URL with a backslash or a user.
	if err != nil || len(uri) > maxRedirectURI || strings.ContainsAny(uri, `#\ `) || u.User != nil {
		return nil
	}
	if isAppScheme(u) { // no host stands behind it, so it is listed whole
		if slices.Contains(o.RedirectHosts, uri) {
			return u
		}
		return nil
	}
	loopback := config.IsLoopback(strings.ToLower(u.Hostname()))
	listed := slices.ContainsFunc(o.RedirectHosts, func(allowed string) bool {
		if strings.EqualFold(allowed, "loopback") {
			return loopback
		}
		return strings.EqualFold(allowed, u.Hostname()) // ToLower would make an i of İ, which to a browser is another host
	})
	if listed && (u.Scheme == "https" || u.Scheme == "http" && loopback) {
		return u
	}
	return nil
}

// isAppScheme reports whether a URI opens a program that has claimed its scheme (RFC 8252, section 7.1).
func isAppScheme(u *url.URL) bool { return u.Scheme != "" && u.Scheme != "http" && u.Scheme != "https" }

// redirectOf returns where a client's user is to be sent, or nil if that is not where it registered.
func (o *OAuth) redirectOf(client store.Client, uri string) *url.URL {
	registered := strings.Split(client.RedirectURIs, " ")
	if uri == "" && len(registered) == 1 {
		uri = registered[0]
	}
	if !slices.ContainsFunc(registered, func(own string) bool { return withoutLoopbackPort(own) == withoutLoopbackPort(uri) }) {
		return nil
	}
	return o.allowedRedirect(uri) // again, since the settings may have changed
}

// withoutLoopbackPort is for programs on the user's machine, which take whatever port is free (RFC 8252).
func withoutLoopbackPort(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || !config.IsLoopback(u.Hostname()) {
		return uri
	}
	u.Host = strings.TrimSuffix(u.Host, ":"+u.Port())
	return u.String()
}
