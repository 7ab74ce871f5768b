package delivery_test

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"

	"sayso/delivery"
	"sayso/store"
)

func (s *service) change(id string, edit func(*store.Job)) {
	job, _ := s.job(id)
	edit(&job)
	s.write(func(tx *store.Tx) error { return tx.UpdateJob(&job) })
	synctest.Wait()
}

func (s *service) requeue(id string) {
	s.change(id, func(job *store.Job) { job.Requeue(s.clock.Now()) })
}

func TestWhatBecomesOfAJobWhileItIsUnderWay(t *testing.T) {
	retry := func(s *service) { s.requeue("1") }
	skip := func(s *service) { s.change("1", func(job *store.Job) { job.State = store.JobSkipped }) }
	remove := func(s *service) { s.write(func(tx *store.Tx) error { return tx.DeleteJob(1) }) }
	delivered, failed := delivery.Outcome{}, delivery.Outcome{Err: errors.New("no"), Final: true}
	for name, c := range map[string]struct {
		meanwhile        func(*service)
		outcome          delivery.Outcome
		stored, recorded string
		begun            int
	}{
		"retried, and fails":        {retry, failed, "waiting", "waiting false", 2},
		"retried, and is delivered": {retry, delivered, "done", "done false", 1},
		"skipped, and fails":        {skip, delivery.Outcome{Err: errBusy}, "skipped", "skipped false", 1},
		"skipped, and is delivered": {skip, delivered, "done", "done false", 1},
		"deleted, and fails":        {remove, failed, "", "", 1},
		"deleted, and is delivered": {remove, delivered, "", "done true", 1},
	} {
		t.Run(name, func(t *testing.T) {
			withService(t, func(t *testing.T, s *service) {
				s.add(1, "a")
				s.requeue("1") // within the same millisecond as the next
				s.start(delivery.Limits{})
				c.meanwhile(s)
				var recorded string
				c.outcome.Record = func(_ *store.Tx, job store.Job) error {
					recorded = fmt.Sprint(job.State, " ", job.Deleted)
					return store.ErrNotFound
				}
				s.end(c.outcome)
				job, history := s.job("1")
				if job.State != c.stored || recorded != c.recorded || len(s.lanes) != c.begun || c.stored != "" && len(history) != 1 {
					t.Errorf("stored as %q with %v, recorded as %q, begun %d times", job.State, history, recorded, len(s.lanes))
				}
			})
		})
	}
}

func TestAJobWithNoRequestIsDeletedOnceItHasEnded(t *testing.T) {
	for state, outcome := range map[string]delivery.Outcome{
		store.JobDone: {}, store.JobFailed: {Err: errBusy, Final: true}, store.JobSkipped: {Skip: "no need"}, store.JobWaiting: {Err: errBusy},
	} {
		withService(t, func(t *testing.T, s *service) {
			s.request.Seq = 0
			s.add(1, "a")
			s.start(delivery.Limits{})
			var recorded store.Job
			outcome.Record = func(tx *store.Tx, job store.Job) (err error) {
				recorded, err = tx.Job(job.Seq)
				return err
			}
			s.end(outcome)
			if job, _ := s.job("1"); recorded.State != state || (job.Seq != 0) != (state == store.JobWaiting) {
				t.Errorf("%s: Record found %+v, and %+v is left", state, recorded, job)
			}
		})
	}
}
