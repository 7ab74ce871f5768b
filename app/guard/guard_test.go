package guard

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/config"
)

func TestOnlyATrustedProxyIsBelieved(t *testing.T) {
	clients := &Clients{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}
	for _, c := range []struct{ peer, forwarded, want string }{
		{"192.0.2.1:1", "198.51.100.7", "192.0.2.1"},
		{"10.0.0.1:1", "", "10.0.0.1"},
		{"10.0.0.1:1", "198.51.100.7", "198.51.100.7"},
		{"10.0.0.1:1", "203.0.113.9, 198.51.100.7:443, 10.0.0.2", "198.51.100.7"},
		{"10.0.0.1:1", "203.0.113.9, unknown", "10.0.0.1"},
		{"[::ffff:10.0.0.1]:1", "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::/64"},
	} {
		if got := clients.Address(&http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.forwarded}}}); got != c.want {
			t.Errorf("%s for %q: got %s, want %s", c.peer, c.forwarded, got, c.want)
		}
	}
}

func TestAProxyThatIsNotTrustedIsWarnedOfOnce(t *testing.T) {
	var log bytes.Buffer
	clients := &Clients{Log: slog.New(slog.NewTextHandler(&log, nil))}
	for range 3 {
		clients.Address(&http.Request{RemoteAddr: "10.0.0.1:1", Header: http.Header{"X-Forwarded-For": {"198.51.100.7"}}})
	}
	if strings.Count(log.String(), "trusted_proxies") != 1 || strings.Contains(log.String(), "198.51") {
		t.Errorf("got %s", &log)
	}
}

func TestATableIsBoundedAndKeepsWhoIsActive(t *testing.T) {
	l := newLimiter(config.Rate{Count: 1, Per: time.Hour}, "x", clockwork.NewFakeClock())
	passed := 0
	for i := range 2 * maxTracked {
		if l.Take("flooder") == nil {
			passed++
		}
		if err := l.Take(strconv.Itoa(i)); err != nil {
			t.Fatal(err)
		}
	}
	if passed != 1 || l.buckets.Len() != maxTracked {
		t.Errorf("the flooder passed %d times, and the table holds %d", passed, l.buckets.Len())
	}
}
