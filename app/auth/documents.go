package auth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/jonboulle/clockwork"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"sayso/app/fault"
	"sayso/app/wire"
)

// Anyone may name a document, so all that a stranger can make the server fetch and keep is bounded.
const (
	maxDocumentBytes = 5 << 10
	maxDocuments     = 1000
	fetchTimeout     = 5 * time.Second
	// Each host gets fetchBurst fetches at once, and then one every fetchEvery.
	fetchBurst = 20
	fetchEvery = time.Minute

	leastFresh, usuallyFresh, mostFresh = 5 * time.Minute, time.Hour, 24 * time.Hour
	// keptThroughOutage is how long after its fetch a document serves while its host gives no answer.
	keptThroughOutage = 7 * 24 * time.Hour
)

// errNoDocument says nothing against a client: its host is not listed, has no turn left, or has given no answer.
var errNoDocument = errors.New("the client's metadata document is not to be had")

// Documents fetches and keeps clients' metadata documents.
type Documents struct {
	transport http.RoundTripper
	clock     clockwork.Clock
	log       *slog.Logger
	// turns has the hosts that may be asked, in lower case.
	turns    map[string]*rate.Limiter
	kept     *lru.Cache[string, keptDocument]
	fetching singleflight.Group
}

// keptDocument is what is known of one id. usableUntil is zero if its document has never been read.
type keptDocument struct {
	metadata               wire.ClientMetadata
	nextFetch, usableUntil time.Time
}

// NewDocuments returns Documents that ask only some hosts, through a transport that guards the operator's network.
func NewDocuments(hosts []string, transport http.RoundTripper, clock clockwork.Clock, log *slog.Logger) *Documents {
	d := &Documents{transport: transport, clock: clock, log: log, turns: map[string]*rate.Limiter{}}
	d.kept, _ = lru.New[string, keptDocument](maxDocuments) // fails only on a size below 1
	for _, host := range hosts {
		d.turns[strings.ToLower(host)] = rate.NewLimiter(rate.Every(fetchEvery), fetchBurst)
	}
	return d
}

// Enabled reports whether any host may be asked.
func (d *Documents) Enabled() bool { return len(d.turns) > 0 }

// turnsOf returns nil for a host that may not be asked.
func (d *Documents) turnsOf(host string) *rate.Limiter { return d.turns[strings.ToLower(host)] }

// read returns the document of an id that parseDocumentID has passed, or errNoDocument, or what is wrong with it.
func (d *Documents) read(ctx context.Context, id, host string) (wire.ClientMetadata, error) {
	turns := d.turnsOf(host)
	if turns == nil {
		return wire.ClientMetadata{}, errNoDocument
	}
	id = strings.Clone(id) // or the cache would keep all of the query that it came in
	// Others may be waiting for this fetch, so it outlasts a caller who hangs up.
	result, err, _ := d.fetching.Do(id, func() (any, error) { return d.renew(context.WithoutCancel(ctx), id, turns) })
	if err != nil {
		return wire.ClientMetadata{}, err
	}
	kept := result.(keptDocument)
	if !d.clock.Now().Before(kept.usableUntil) {
		return wire.ClientMetadata{}, errNoDocument
	}
	return kept.metadata, nil
}

// renew fetches a document if that is due and the host has a turn left, and returns what is known then.
func (d *Documents) renew(ctx context.Context, id string, turns *rate.Limiter) (keptDocument, error) {
	now := d.clock.Now()
	kept, _ := d.kept.Get(id)
	if now.Before(kept.nextFetch) {
		return kept, nil
	}
	if !turns.AllowN(now, 1) { // or whoever uses up the turns could keep a withdrawn document vouched for
		return keptDocument{}, nil
	}
	metadata, fresh, err := d.fetch(ctx, id)
	switch {
	case fault.Is(err, InvalidDocument):
		d.kept.Remove(id)
		return keptDocument{}, err
	case err != nil:
		d.log.WarnContext(ctx, "a client's metadata document could not be fetched", "client", id, "error", err)
		kept.nextFetch = now.Add(leastFresh) // or behind a firewall every page would wait for the timeout
	default:
		kept = keptDocument{metadata, now.Add(fresh), now.Add(keptThroughOutage)}
	}
	d.kept.Add(id, kept)
	return kept, nil
}

// fetch returns a document, and for how long it is fresh. Its error is an InvalidDocument only if the host's own answer is at fault.
func (d *Documents) fetch(ctx context.Context, id string) (metadata wire.ClientMetadata, fresh time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, id, nil)
	if err != nil {
		return metadata, 0, err
	}
	request.Header.Set("Accept", "application/json")
	request.Close = true // the next fetch is minutes away
	reply, err := d.transport.RoundTrip(request)
	if err != nil {
		return metadata, 0, err
	}
	defer reply.Body.Close()
	switch status := reply.StatusCode; {
	case status == http.StatusNotFound || status == http.StatusGone:
		return metadata, 0, fault.New(InvalidDocument, "There is no document at its client_id (%d).", status)
	case status/100 == 3:
		return metadata, 0, fault.New(InvalidDocument, "Its client_id redirects (%d), and redirects are not followed.", status)
	case status != http.StatusOK: // such as a firewall's 403
		return metadata, 0, fmt.Errorf("the answer was %d", status)
	}
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxDocumentBytes+1))
	if err != nil {
		return metadata, 0, err
	}
	if len(body) > maxDocumentBytes {
		return metadata, 0, fault.New(InvalidDocument, "The document at its client_id has more than %d bytes.", maxDocumentBytes)
	}
	metadata, err = parseDocument(id, body)
	return metadata, freshFor(strings.Join(reply.Header.Values("Cache-Control"), ",")), err
}

var (
	noCaching = regexp.MustCompile(`(?i)\bno-(store|cache)\b`)
	maxAge    = regexp.MustCompile(`(?i)\bmax-age="?(\d+)`)
)

// freshFor follows a Cache-Control header, within bounds.
func freshFor(cacheControl string) time.Duration {
	if noCaching.MatchString(cacheControl) {
		return leastFresh
	}
	match := maxAge.FindStringSubmatch(cacheControl)
	if match == nil {
		return usuallyFresh
	}
	seconds, _ := strconv.ParseInt(match[1], 10, 32) // one that is too large gives the largest
	return min(max(time.Duration(seconds)*time.Second, leastFresh), mostFresh)
}
