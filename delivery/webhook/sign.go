package webhook

import (
	"encoding/base64"
	"errors"
	"net/http"
	"strconv"
	"strings"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// minSecretBytes is the least that the specification allows.
const minSecretBytes = 24

// CheckSecret refuses a secret that a receiver's library would not read, or that is too short.
func CheckSecret(secret string) error {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil || len(key) < minSecretBytes {
		return errors.New(`use whsec_ and at least 24 random bytes in base64, as from: echo "whsec_$(openssl rand -base64 32)"`)
	}
	return nil
}

// Sign sets the headers that say who sent the message, and when.
func (m Message) Sign(header http.Header) error {
	var signatures []string
	for _, secret := range m.Secrets {
		signer, err := standard.NewWebhook(secret)
		if err != nil {
			return err
		}
		signature, err := signer.Sign(m.ID, m.Time, m.Body)
		if err != nil {
			return err
		}
		signatures = append(signatures, signature)
	}
	header.Set(standard.HeaderWebhookID, m.ID)
	header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(m.Time.Unix(), 10))
	header.Set(standard.HeaderWebhookSignature, strings.Join(signatures, " "))
	return nil
}
