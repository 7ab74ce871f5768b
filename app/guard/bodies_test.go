package guard

import (
	"strings"
	"testing"
	"time"

	"sayso/app/config"
)

func tenMegabytes() config.Limits {
	limits := config.Default().Limits
	limits.BodyMemory = 10e6
	return limits
}

func TestAFloodOfHalfSentBodiesRefusesOnlyItself(t *testing.T) {
	for name, c := range map[string]struct {
		address, path string
		each, posts   int
		want          string
	}{
		"large ones":                   {flooder, "/a", 900_000, 20, "429:16 nothing:4"},
		"smaller ones than the others": {flooder, "/a", 20_000, 300, "429:146 nothing:154"},
		"from the same office":         {person, "/a", 20_000, 300, "429:146 nothing:154"},
		"and to the same link":         {person, "/own", 900_000, 20, "429:16 nothing:4"},
	} {
		t.Run(name, func(t *testing.T) {
			inLab(t, tenMegabytes(), func(l *lab) {
				upload, long := l.post(person, "/file", 9_000_000, 5_000_000), l.post(person, "/own", 500_000, 400_000)
				flood := many(c.posts, func(int) *caller { return l.post(c.address, c.path, 1_000_000, c.each) })
				l.want("200:3", l.post(person, "/own", 300, 300), long.send(100_000), upload.send(4_000_000))
				l.want(c.want, flood...)
			})
		})
	}
}

func TestABodyIsCutWhenItStallsOrTrickles(t *testing.T) {
	inLab(t, tenMegabytes(), func(l *lab) {
		stalled, trickling, file := l.post(flooder, "/a", 4e6, 3e6), l.post(flooder, "/a", 1000, 0), l.post(flooder, "/file", 4e6, 3e6)
		for range 29 {
			time.Sleep(time.Second)
			trickling.send(1)
		}
		l.want("nothing:3", stalled, trickling, file)
		time.Sleep(2 * time.Second)
		l.want("400:2", stalled, trickling)
		l.want("nothing:1", file)
		time.Sleep(30 * time.Second)
		l.want("400:1", file)
	})
}

func TestASlowPhoneGetsItsFileThrough(t *testing.T) {
	inLab(t, tenMegabytes(), func(l *lab) {
		phone := l.post(person, "/file", 10e6, 0)
		for range 100 { // 16 kbit/s, in bursts between tunnels
			time.Sleep(50 * time.Second)
			phone.send(100_000)
		}
		l.want("200:1", phone)
	})
}

func TestACallMayWaitLongAfterItsBody(t *testing.T) {
	inLab(t, tenMegabytes(), func(l *lab) {
		waits := many(1000, func(i int) *caller { return l.post(person, "/wait", 500+i/999*50_000, 500+i/999*50_000) })
		time.Sleep(50 * time.Second)
		l.want("nothing:1000", waits...)
		close(l.proceed)
		l.want("200:1000", waits...)
	})
}

func TestLargeBodiesAreParsedInTurnAndTheLightestCallerIsNext(t *testing.T) {
	inLab(t, config.Default().Limits, func(l *lab) {
		flood := many(6, func(int) *caller { return l.post(flooder, "/wait", 3_900_000, 3_900_000) })
		long := l.post(person, "/own", 900_000, 900_000)
		l.want("200:2", l.post(person, "/own", 300, 300), l.post(person, "/own", 30_000, 30_000))
		l.want("nothing:1", long)
		if whole := l.whole.Load(); whole != 9 {
			l.t.Errorf("%d are known to have arrived, which leaves out those that wait", whole)
		}
		time.Sleep(turnLength)
		l.want("200:1", long)

		time.Sleep(time.Minute) // those that linger count for what they have grown to, so only two fit
		lingering := 0
		for _, c := range flood {
			c.mu.Lock()
			if c.heard == "nothing" {
				lingering++
			}
			c.mu.Unlock()
		}
		if lingering != 2 {
			l.t.Errorf("%d linger", lingering)
		}
	})
}

func TestThousandsOfHeaderFieldsAreRefused(t *testing.T) {
	inLab(t, tenMegabytes(), func(l *lab) {
		l.want("431:1", l.dial(flooder).write("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n"+strings.Repeat("a: b\r\n", 5000)+"\r\n"))
	})
}
