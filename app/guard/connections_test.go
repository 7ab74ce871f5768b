package guard

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sayso/app/config"
)

func fiveEachOf(all int) config.Limits {
	limits := config.Default().Limits
	limits.Connections, limits.ConnectionsPerAddress = all, 5
	return limits
}

func (l *lab) get(address, path string) *caller {
	return l.dial(address).write("GET " + path + " HTTP/1.1\r\nHost: a\r\n\r\n")
}

func TestAnAddressAtItsLimitGivesUpItsOwnIdleConnections(t *testing.T) {
	inLab(t, fiveEachOf(20), func(l *lab) {
		other, wait := l.dial(person), l.get("2001:db8::1", "/wait")
		idle := many(50, func(i int) *caller { return l.dial(fmt.Sprintf("2001:db8::%x", i)).write("GET / HT") })
		l.want("closed:46", idle[:46]...)
		l.want("nothing:6", append(idle[46:], other, wait)...)
		l.want("200:2", l.get("2001:db8::1", "/"), l.get("2001:db8:0:1::1", "/"))
	})
}

func TestBusyConnectionsAreLimitedButNotAProxys(t *testing.T) {
	inLab(t, fiveEachOf(20), func(l *lab) {
		l.want("closed:3 nothing:5", many(8, func(int) *caller { return l.get(flooder, "/wait") })...)
		l.want("nothing:8", many(8, func(int) *caller { return l.get(proxy, "/wait") })...)
	})
}

func TestWhenAllAreTakenAnIdleOneGivesWay(t *testing.T) {
	for name, address := range map[string]func(int) string{
		"of many addresses": func(i int) string { return fmt.Sprint("203.0.113.", i) },
		"of the proxy":      func(int) string { return proxy },
	} {
		t.Run(name, func(t *testing.T) {
			inLab(t, fiveEachOf(20), func(l *lab) {
				waits := many(5, func(int) *caller { return l.get(person, "/wait") })
				idle := many(15, func(i int) *caller { return l.dial(address(i)) })
				time.Sleep(time.Second)
				l.want("200:2", l.get(proxy, "/"), l.get(flooder, "/"))
				l.want("closed:2 nothing:13", idle...)
				l.want("nothing:5", waits...)
			})
		})
	}
}

func TestWhenAllAreBusyTheLargestAddressGivesWay(t *testing.T) {
	inLab(t, fiveEachOf(12), func(l *lab) {
		proxied := many(6, func(int) *caller { return l.get(proxy, "/wait") })
		flood, own := many(5, func(int) *caller { return l.get(flooder, "/wait") }), l.get(person, "/wait")
		l.want("nothing:2", own, l.get(person, "/wait"))
		l.want("closed:1 nothing:4", flood...)
		l.want("closed:1", l.get(flooder, "/"))
		l.want("nothing:6", proxied...)
	})
}

func TestWhenNoneCanGiveWayAConnectionQueues(t *testing.T) {
	inLab(t, fiveEachOf(2), func(l *lab) {
		waits := many(2, func(int) *caller { return l.get(proxy, "/wait") })
		next := l.get(proxy, "/")
		time.Sleep(time.Minute)
		l.want("nothing:1", next)
		close(l.proceed)
		time.Sleep(time.Second)
		l.want("200:3", append(waits, next)...)
	})
}

func TestOnlyAFewConnectionsMayLingerInLongHeaders(t *testing.T) {
	inLab(t, config.Default().Limits, func(l *lab) {
		cookie := "GET / HTTP/1.1\r\nHost: a\r\nCookie: " + strings.Repeat("x", 50_000)
		l.want("closed:57 nothing:43", many(100, func(int) *caller { return l.dial(flooder).write(cookie) })...)
		l.want("200:1", l.dial(person).write(cookie+"\r\n\r\n"))
	})
}

func TestAClientBehindAProxyHasOnlySoManyRequestsUnderWay(t *testing.T) {
	inLab(t, fiveEachOf(20), func(l *lab) {
		post := func(client string, length int) *caller {
			return l.dial(proxy).write(fmt.Sprintf("POST /a HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: %s\r\nContent-Length: %d\r\n\r\n", client, length))
		}
		l.want("429:45 nothing:5", many(50, func(int) *caller { return post(flooder, 1000) })...)
		l.want("200:1", post(person, 0))
	})
}

func TestOnlyAFewConnectionsMayLingerOverABodyThatNobodyReads(t *testing.T) {
	inLab(t, config.Default().Limits, func(l *lab) {
		flood := many(300, func(int) *caller { return l.post(proxy, "/refused", 1000, 0) })
		time.Sleep(100 * time.Millisecond)
		l.want("401:250 nothing:50", flood...)
		time.Sleep(unreadPatience)
		l.want("401:300", flood...)
	})
}
