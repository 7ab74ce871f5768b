package ask

import (
	"context"
	"time"

	"sayso/app/fault"
	"sayso/store"
)

// watch calls look, and again whenever the topic changes or the time that look
// returned has passed. It ends when that time is not positive, or on draining.
func (s *Service) watch(ctx context.Context, topic store.Topic, look func() (time.Duration, error)) error {
	changed, stop := s.db.Watch(topic)
	defer stop()
	for {
		left, err := look()
		if err != nil || left <= 0 {
			return err
		}
		timer := s.clock.NewTimer(left)
		select {
		case <-changed:
		case <-timer.Chan():
		case <-s.draining:
			timer.Stop()
			return nil
		case <-ctx.Done():
			timer.Stop()
			return ctx.Err()
		}
		timer.Stop()
	}
}

// beginWait counts a call that waits against its key's limit, until done.
func (s *Service) beginWait(c Caller) (done func(), err error) {
	s.waitsMu.Lock()
	defer s.waitsMu.Unlock()
	if limits := s.config.Limits; limits.Enabled && s.waits[c.Key.Seq] >= limits.WaitsPerKey {
		return nil, &fault.Error{
			Code: fault.RateLimited, RetryAfter: 5 * time.Second,
			Detail: "This key has too many calls waiting (limits.waits_per_key). One call to /v1/events waits for all its requests.",
		}
	}
	s.waits[c.Key.Seq]++
	return func() {
		s.waitsMu.Lock()
		defer s.waitsMu.Unlock()
		s.waits[c.Key.Seq]--
	}, nil
}
