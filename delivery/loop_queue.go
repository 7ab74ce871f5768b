package delivery

import (
	"cmp"
	"slices"
	"time"

	"sayso/store"
)

// rank says which lanes of a kind go first.
type rank int

const (
	urgent rank = iota
	ordinary
)

// queue is how one kind stands in a run: what is under way, and whose turn it is.
type queue struct {
	Kind
	name string
	// wakeAt is when it is next worth reading, unless a job is queued or finishes before.
	wakeAt time.Time

	underWay map[int64]bool // by seq
	leases   map[store.Lane][]*lease
	// lastServed is the destination that had the last turn.
	lastServed map[rank]string
	pace       pace
	pause      pause
}

// lease is a job that is under way.
type lease struct {
	queue *queue
	job   store.Job
	began time.Time
	// askedService is set by its worker, before that hands it back.
	askedService bool
}

func newQueue(name string, kind Kind) *queue {
	return &queue{
		Kind: kind, name: name, pace: pace{perMinute: kind.Limits.PerMinute},
		underWay: map[int64]bool{}, leases: map[store.Lane][]*lease{}, lastServed: map[rank]string{},
	}
}

func (q *queue) wake() { q.wakeAt = time.Time{} }

func (q *queue) wakeBy(at time.Time) { q.wakeAt = earlier(q.wakeAt, at) }

func (q *queue) rankOf(lane store.Lane) rank {
	if q.Urgent != nil && q.Urgent(lane) {
		return urgent
	}
	return ordinary
}

// inTurn returns the lanes of a rank that have a job due, beginning after the one that was served last.
func (q *queue) inTurn(lanes []store.WaitingLane, r rank, now time.Time) []store.Lane {
	var first, last []store.Lane
	for _, lane := range lanes {
		switch {
		case q.rankOf(lane.Lane) != r:
		case lane.DueAt.After(now):
			q.wakeBy(lane.DueAt)
		case lane.Destination > q.lastServed[r]:
			first = append(first, lane.Lane)
		default:
			last = append(last, lane.Lane)
		}
	}
	return append(first, last...)
}

// admits reports whether the kind's limits let a job of a rank begin. Where only time is in the way, the queue wakes when that has passed.
func (q *queue) admits(r rank, now time.Time) bool {
	connections := min(cmp.Or(q.Limits.Connections, maxWorkers), maxWorkers)
	if r == ordinary && q.Urgent != nil && connections > 1 {
		connections--
	}
	if len(q.underWay) >= connections {
		return false
	}
	opens := later(q.pause.end(), q.pace.opens(r))
	if opens.After(now) {
		q.wakeBy(opens)
		return false
	}
	return true
}

// hasRoom keeps half of the workers for lanes that have nothing under way, so
// that even many dead receivers cannot take them all.
func (q *queue) hasRoom(lane store.Lane, now time.Time) bool {
	held := len(q.leases[lane])
	withinShare := held == 0 || held < cmp.Or(q.PerDestination, maxWorkers) && len(q.underWay) < maxWorkers/2
	return withinShare && q.admits(q.rankOf(lane), now)
}

// holdsBack reports whether a job is under way already, or must follow one that is.
func (q *queue) holdsBack(job store.Job) bool {
	return q.underWay[job.Seq] || job.Follows && slices.ContainsFunc(q.leases[job.Lane], func(other *lease) bool { return other.job.Chain == job.Chain })
}

func (q *queue) lease(job store.Job, now time.Time) *lease {
	l := &lease{queue: q, job: job, began: now}
	q.underWay[job.Seq] = true
	q.leases[job.Lane] = append(q.leases[job.Lane], l)
	q.lastServed[q.rankOf(job.Lane)] = job.Destination
	q.pace.take(now)
	return l
}

func (l *lease) release() {
	q, lane := l.queue, l.job.Lane
	delete(q.underWay, l.job.Seq)
	q.leases[lane] = slices.DeleteFunc(q.leases[lane], func(other *lease) bool { return other == l })
	if len(q.leases[lane]) == 0 {
		delete(q.leases, lane)
	}
	if !l.askedService {
		q.pace.giveBack(l.began)
	}
	q.wake()
}
