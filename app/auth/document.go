package auth

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"sayso/app/fault"
	"sayso/app/wire"
)

// A client's id may be the URL of a Client ID Metadata Document (draft-ietf-oauth-client-id-metadata-document). It then need not register.

const maxDocumentID = 500

// isDocumentID tells such an id from those that registering gives.
func isDocumentID(id string) bool { return strings.HasPrefix(id, "https://") }

// plainURL has no user, fragment or backslash, and only ASCII, so that every reader finds the same host in it and none looks like another.
var plainURL = regexp.MustCompile(`^https://([A-Za-z0-9.-]+|\[[0-9A-Fa-f:.]+\])(:\d+)?/[\w.~!$&'()*+,;=:@%/?-]+$`)

func parseDocumentID(id string) (*url.URL, error) {
	u, err := url.Parse(id)
	isDots := func(segment string) bool { return segment == "." || segment == ".." }
	if err != nil || len(id) > maxDocumentID || !plainURL.MatchString(id) || u.Path == "/" || slices.ContainsFunc(strings.Split(u.Path, "/"), isDots) {
		return nil, fault.New(InvalidDocument, "Use as client_id an https URL of at most %d ASCII characters, with a path and without a user, a fragment or dot segments.", maxDocumentID)
	}
	if len(u.Host) > maxClientName { // it may stand for the name
		return nil, fault.New(InvalidDocument, "Use as client_id a URL whose host has at most %d characters.", maxClientName)
	}
	return u, nil
}

// parseDocument reads what was found at a client's id. Its errors quote none of that.
func parseDocument(id string, body []byte) (wire.ClientMetadata, error) {
	var d wire.ClientDocument
	err := json.Unmarshal(body, &d)
	d.Name = oneLine(d.Name)
	if d.AuthMethods == nil {
		d.AuthMethods = []string{cmp.Or(d.AuthMethod, "none")}
	}
	d.RedirectURIs = slices.DeleteFunc(d.RedirectURIs, func(uri string) bool { return uri == "" || strings.Contains(uri, " ") })
	isShared := func(method string) bool { return strings.HasPrefix(method, "client_secret") }
	var flaw string
	switch {
	case err != nil:
		flaw = "is no JSON object of client metadata"
	case d.ID != id:
		flaw = "has a client_id other than its own URL"
	case d.Secret != nil || d.SecretExpiresAt != nil || isShared(d.AuthMethod) || slices.ContainsFunc(d.AuthMethods, isShared):
		flaw = "relies on a client_secret, which a public document cannot keep"
	case !slices.Contains(d.AuthMethods, "none"):
		flaw = `does not offer "none" as its token_endpoint_auth_method`
	case d.GrantTypes != nil && !slices.Contains(d.GrantTypes, "authorization_code"), d.ResponseTypes != nil && !slices.Contains(d.ResponseTypes, "code"):
		flaw = "does not offer the authorization code flow"
	case len(d.RedirectURIs) == 0:
		flaw = "has no redirect_uris"
	case utf8.RuneCountInString(d.Name) > maxClientName:
		flaw = "has too long a client_name"
	default:
		return d.ClientMetadata, nil
	}
	return wire.ClientMetadata{}, fault.New(InvalidDocument, "The document at its client_id %s.", flaw)
}
