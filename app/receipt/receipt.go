// Package receipt signs a verdict, and checks one without the server.
package receipt

import (
	"crypto"
	"crypto/ed25519"
	"encoding/base64"

	"github.com/go-jose/go-jose/v4"

	"sayso/app/wire"
)

// Signer signs receipts. Ed25519 gives the same receipt each time, so none is stored.
type Signer struct{ key jose.JSONWebKey }

// NewSigner returns a Signer. The key's id is its RFC 7638 thumbprint.
func NewSigner(private ed25519.PrivateKey) Signer {
	key := jose.JSONWebKey{Key: private, Algorithm: string(jose.EdDSA), Use: "sig"}
	thumbprint, _ := key.Thumbprint(crypto.SHA256) // it fails only on a key of unknown type
	key.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint)
	return Signer{key}
}

// PublicKeys returns the JWKS that checks the receipts.
func (s Signer) PublicKeys() jose.JSONWebKeySet {
	return jose.JSONWebKeySet{Keys: []jose.JSONWebKey{s.key.Public()}}
}

// Sign returns a compact JWS.
func (s Signer) Sign(r wire.Receipt) (string, error) {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.EdDSA, Key: s.key}, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}
	signed, err := signer.Sign(wire.Encode(r))
	if err != nil {
		return "", err
	}
	return signed.CompactSerialize()
}
