package form

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"sayso/render/schema"
)

// A compiled form takes about a hundred times the memory of its source.
const cachedSourceBytes = 4 * schema.MaxBytes

// Cache keeps the forms that were used last. It is safe for concurrent use.
type Cache struct {
	mu    sync.Mutex
	forms *simplelru.LRU[string, func() (*Form, error)]
	bytes int
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	c := &Cache{}
	evicted := func(source string, _ func() (*Form, error)) { c.bytes -= weight(source) }
	c.forms, _ = simplelru.NewLRU(math.MaxInt32, evicted) // fails only on a size below 1
	return c
}

// Compile is the package's Compile, done once for callers with the same source.
func (c *Cache) Compile(source string) (*Form, error) {
	c.mu.Lock()
	compile, ok := c.forms.Get(source)
	if !ok {
		compile = sync.OnceValues(func() (*Form, error) { return Compile([]byte(source)) })
		c.forms.Add(source, compile)
		for c.bytes += weight(source); c.bytes > cachedSourceBytes; {
			c.forms.RemoveOldest()
		}
	}
	c.mu.Unlock()

	f, err := compile()
	if err != nil { // it may only have run out of time
		c.mu.Lock()
		c.forms.Remove(source)
		c.mu.Unlock()
	}
	return f, err
}

// A small form is quick to compile again, and the collector would walk a thousand of them all the time.
func weight(source string) int { return max(len(source), 8000) }
