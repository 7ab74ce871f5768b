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
	forms *simplelru.LRU[cacheKey, func() (*Form, error)]
	bytes int
}

type cacheKey struct {
	source  string
	refused bool // the form is compileRefused's
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	c := &Cache{}
	evicted := func(key cacheKey, _ func() (*Form, error)) { c.bytes -= weight(key.source) }
	c.forms, _ = simplelru.NewLRU(math.MaxInt32, evicted) // fails only on a size below 1
	return c
}

// Compile is the package's Compile, done once for callers with the same source.
func (c *Cache) Compile(source string) (*Form, error) {
	return c.once(cacheKey{source: source}, Compile)
}

// Stored is Compile for the schema of a request that exists. That must open even if the
// release that accepted it passed over something for which it would now be refused.
func (c *Cache) Stored(source string) (*Form, error) {
	refused := cacheKey{source: source, refused: true}
	if !c.has(refused) {
		f, err := c.Compile(source)
		if !isLastingRefusal(err) {
			return f, err
		}
	}
	return c.once(refused, compileRefused)
}

func (c *Cache) has(key cacheKey) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.forms.Contains(key)
}

func (c *Cache) once(key cacheKey, compile func([]byte) (*Form, error)) (*Form, error) {
	c.mu.Lock()
	result, ok := c.forms.Get(key)
	if !ok {
		result = sync.OnceValues(func() (*Form, error) { return compile([]byte(key.source)) })
		c.forms.Add(key, result)
		c.bytes += weight(key.source)
		for c.bytes > cachedSourceBytes {
			c.forms.RemoveOldest()
		}
	}
	c.mu.Unlock()

	f, err := result()
	if err != nil { // it may only have run out of time
		c.mu.Lock()
		c.forms.Remove(key)
		c.mu.Unlock()
	}
	return f, err
}

// A small form is quick to compile again, and the collector would walk a thousand of them all the time.
func weight(source string) int { return max(len(source), 8000) }
