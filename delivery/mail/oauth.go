package mail

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	"golang.org/x/sync/singleflight"
)

const (
	tokenPatience = 15 * time.Second
	// renewAhead is how long before its end a token is replaced, unless that is more than half its life.
	renewAhead = 5 * time.Minute
	// unstatedLife is taken for a token that comes with none.
	unstatedLife = time.Hour
)

// OAuth says how to get tokens for XOAUTH2, by the client credentials grant.
type OAuth struct {
	TokenURL, ClientID, ClientSecret string
	Scopes                           []string
}

// tokens keeps one token for all connections.
type tokens struct {
	config   *clientcredentials.Config
	client   *http.Client
	clock    clockwork.Clock
	fetching singleflight.Group

	mu      sync.Mutex
	token   string
	renewAt time.Time
}

func newTokens(o OAuth, roots *x509.CertPool, clock clockwork.Clock) *tokens {
	return &tokens{
		config: &clientcredentials.Config{TokenURL: o.TokenURL, ClientID: o.ClientID, ClientSecret: o.ClientSecret, Scopes: o.Scopes},
		clock:  clock,
		client: &http.Client{
			Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}, DisableKeepAlives: true},
			// A redirect would take the secret along.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

func (t *tokens) get(ctx context.Context) (token string, cached bool, err error) {
	token = t.current()
	if token != "" {
		return token, true, nil
	}
	select {
	case result := <-t.fetching.DoChan("", func() (any, error) { return t.fetch(context.WithoutCancel(ctx)) }):
		token, _ = result.Val.(string)
		return token, false, result.Err
	case <-ctx.Done():
		return "", false, ctx.Err()
	}
}

// current returns "" where a new token is due.
func (t *tokens) current() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.clock.Now().Before(t.renewAt) {
		return ""
	}
	return t.token
}

// drop forgets a token that was refused, unless another has taken its place.
func (t *tokens) drop(token string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.token == token {
		t.token = ""
	}
}

func (t *tokens) fetch(ctx context.Context) (string, error) {
	if token := t.current(); token != "" { // a fetch has just ended
		return token, nil
	}
	ctx, cancel := context.WithCancel(context.WithValue(ctx, oauth2.HTTPClient, t.client))
	defer cancel()
	impatience := t.clock.AfterFunc(tokenPatience, cancel)
	defer impatience.Stop()
	token, err := t.config.Token(ctx)
	if err != nil && ctx.Err() != nil {
		return "", &Failure{What: fmt.Sprintf("the token endpoint gave no answer within %s", inWords(tokenPatience)), Advice: adviceTokenURL}
	}
	if err != nil {
		return "", explainToken(err)
	}
	life := unstatedLife
	if !token.Expiry.IsZero() {
		life = time.Until(token.Expiry) // which the library has taken from the real clock
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.token, t.renewAt = token.AccessToken, t.clock.Now().Add(life-min(renewAhead, life/2))
	return t.token, nil
}

const adviceTokenURL = "check smtp.oauth.token_url and the firewall"

// tokenErrors are those of RFC 6749. The endpoint's other words may repeat what it was sent.
var tokenErrors = []string{"invalid_request", "invalid_client", "invalid_grant", "unauthorized_client", "unsupported_grant_type", "invalid_scope"}

// entraCode is what Microsoft's documentation lists its errors by.
var entraCode = regexp.MustCompile(`\bAADSTS\d{4,9}\b`)

func explainToken(err error) *Failure {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &Failure{What: "the token endpoint's certificate is not trusted", Advice: "check smtp.oauth.token_url, and name an authority of your own in tls.ca_file"}
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		return &Failure{What: "the token endpoint cannot be reached" + networkCause(err), Advice: adviceTokenURL}
	}
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return &Failure{What: "the token endpoint's answer holds no token", Advice: "check smtp.oauth.token_url"}
	}
	answer := []string{fmt.Sprint("the token endpoint answered ", refusal.Response.StatusCode)}
	if slices.Contains(tokenErrors, refusal.ErrorCode) {
		answer = append(answer, refusal.ErrorCode)
	}
	answer = append(answer, entraCode.FindAllString(refusal.ErrorDescription, 1)...)
	advice := "check smtp.oauth.token_url and smtp.oauth.client_id"
	switch refusal.ErrorCode {
	case "invalid_client":
		advice = "check smtp.oauth.client_id and the client secret, which may have expired"
	case "invalid_scope":
		advice = "check smtp.oauth.scopes"
	}
	return &Failure{What: strings.Join(answer, " "), Advice: advice, pause: true}
}
