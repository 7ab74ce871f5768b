package store

import (
	"sync"
	"time"
)

// Topic is something whose changes can be watched.
type Topic struct {
	table string
	seq   int64
}

// RequestTopic is a request's state and responses.
func RequestTopic(seq int64) Topic { return Topic{"requests", seq} }

// LookAhead is how often, at least, whoever keeps deadlines must look for them unasked.
const LookAhead = time.Minute

// DeadlinesTopic is the times at which something is next to be done. A new request's may go untold if it is well past LookAhead.
func DeadlinesTopic() Topic { return Topic{table: "deadlines"} }

// EventsTopic is a key's events.
func EventsTopic(keySeq int64) Topic { return Topic{"events", keySeq} }

// JobsTopic is the jobs that are waiting.
func JobsTopic() Topic { return Topic{table: "jobs"} }

// DeliveriesTopic is what becomes of a request's jobs.
func DeliveriesTopic(requestSeq int64) Topic { return Topic{"attempts", requestSeq} }

// CredentialsTopic is the keys, OAuth grants and sign-ins, any of which may end.
func CredentialsTopic() Topic { return Topic{table: "credentials"} }

// AuditTopic is the audit log.
func AuditTopic() Topic { return Topic{table: "audit"} }

func (tx *Tx) touch(t Topic) { tx.changed = append(tx.changed, t) }

type watchers struct {
	mu      sync.Mutex
	byTopic map[Topic]map[chan struct{}]bool
}

// Watch returns a channel that receives after each commit that may have changed
// one of the topics, in this process or another. Call stop when done.
func (w *watchers) Watch(topics ...Topic) (changed <-chan struct{}, stop func()) {
	ch := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byTopic == nil {
		w.byTopic = map[Topic]map[chan struct{}]bool{}
	}
	for _, t := range topics {
		if w.byTopic[t] == nil {
			w.byTopic[t] = map[chan struct{}]bool{}
		}
		w.byTopic[t][ch] = true
	}
	return ch, func() { w.forget(ch, topics) }
}

func (w *watchers) forget(ch chan struct{}, topics []Topic) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, t := range topics {
		delete(w.byTopic[t], ch)
		if len(w.byTopic[t]) == 0 {
			delete(w.byTopic, t)
		}
	}
}

func (w *watchers) notify(topics []Topic) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, t := range topics {
		wake(w.byTopic[t])
	}
}

func (w *watchers) notifyAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, channels := range w.byTopic {
		wake(channels)
	}
}

func wake(channels map[chan struct{}]bool) {
	for ch := range channels {
		select {
		case ch <- struct{}{}:
		default:
		}
	}
}
