package gateway

import "sync"

// mostPerKey is how many resources one key may subscribe to: a quarter of the upstream's limit, which all keys share.
const mostPerKey = 250

// shares counts each key's subscriptions.
type shares struct {
	mu    sync.Mutex
	byKey map[string]map[string]int // and then by URI
}

// take reports false if the resource would be one too many for the key.
func (s *shares) take(key, uri string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byKey[key] == nil {
		s.byKey[key] = map[string]int{}
	}
	byURI := s.byKey[key]
	if byURI[uri] == 0 && len(byURI) == mostPerKey {
		return false
	}
	byURI[uri]++
	return true
}

func (s *shares) release(key, uri string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	byURI := s.byKey[key]
	byURI[uri]--
	if byURI[uri] == 0 {
		delete(byURI, uri)
	}
}
