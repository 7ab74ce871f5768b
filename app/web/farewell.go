package web

import (
	"net/http"
	"strings"
	"sync"
	"time"
)

// These are waits for a browser, so they go by the real clock.
const (
	// redirectPatience is how long one has to come back for the page that follows its post.
	redirectPatience = 2 * time.Second
	// assetsPatience is how long it has to ask for what a page needs.
	assetsPatience = 300 * time.Millisecond
)

// Farewell is for a process that ends with the answer that it waited for. The person would otherwise
// be sent on to their receipt, and find that nothing is there.
type Farewell struct {
	mu    sync.Mutex
	until time.Time
	// posting counts the pages' posts that are under way.
	posting int
}

// Watch notes what browsers ask of a handler.
func (f *Farewell) Watch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && strings.Contains(r.Header.Get("Content-Type"), "form") {
			f.beginPost()
			defer f.endPost()
		} else {
			defer f.served()
		}
		next.ServeHTTP(w, r)
	})
}

func (f *Farewell) beginPost() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.posting++
}

func (f *Farewell) endPost() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.posting--
	f.until = time.Now().Add(redirectPatience)
}

func (f *Farewell) served() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Now().Before(f.until) {
		f.until = time.Now().Add(assetsPatience)
	}
}

// Await returns once whoever has just sent a page has the next one, or after at most so long.
func (f *Farewell) Await(most time.Duration) {
	for began := time.Now(); f.isOwed() && time.Since(began) < most; {
		time.Sleep(10 * time.Millisecond)
	}
}

func (f *Farewell) isOwed() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.posting > 0 || time.Now().Before(f.until)
}
