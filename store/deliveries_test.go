package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNewestJobsAreThoseThatAPlainFilterFinds(t *testing.T) {
	onBoth(t, func(t *testing.T, source Source) {
		db := openAt(t, source)
		sample := &jobSample{Rand: rand.New(rand.NewPCG(1, 1))} //nolint:gosec // seeded, so that a failure repeats
		succeeds(t, db.Write(t.Context(), sample.fill))
		succeeds(t, db.Read(t.Context(), func(tx *Tx) error {
			for range 200 {
				filter := sample.randomFilter()
				jobs, err := tx.NewestJobs(filter)
				succeeds(t, err)
				got, want := seqsOfJobs(jobs), sample.newestSeqs(filter)
				if !slices.Equal(got, want) {
					t.Fatalf("%+v:\n got %v\nwant %v", filter, got, want)
				}
			}
			return nil
		}))
	})
}

func seqsOfJobs(jobs []Job) (seqs []int64) {
	for _, job := range jobs {
		seqs = append(seqs, job.Seq)
	}
	return seqs
}

// jobSample remembers the random jobs that it has stored, the oldest first.
type jobSample struct {
	*rand.Rand
	requests []Request
	jobs     []sampledJob
}

type sampledJob struct {
	Job
	keySeq   int64
	detached bool
}

func (j sampledJob) matches(f JobFilter) bool {
	return f.Keys.Has(j.keySeq) &&
		(f.RequestSeq == 0 || j.RequestSeq == f.RequestSeq && !j.detached) &&
		(f.Kind == "" || j.Kind == f.Kind) &&
		(f.States == nil || slices.Contains(f.States, j.State)) &&
		(!f.Tried || j.Attempts > 0) &&
		(!f.Untried || j.Attempts == 0) &&
		(f.Before == 0 || j.Seq < f.Before) &&
		(f.WithDetached || !j.detached)
}

func (s *jobSample) newestSeqs(f JobFilter) (seqs []int64) {
	for _, job := range slices.Backward(s.jobs) {
		if job.matches(f) && len(seqs) < f.Limit {
			seqs = append(seqs, job.Seq)
		}
	}
	return seqs
}

func oneAtRandom[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (s *jobSample) randomState() string {
	return oneAtRandom(s.Rand, JobWaiting, JobDone, JobFailed, JobSkipped)
}

// randomKind favours webhooks, so that more jobs are alike than a small limit takes.
func (s *jobSample) randomKind() string {
	return oneAtRandom(s.Rand, JobWebhook, oneAtRandom(s.Rand, JobKinds()...))
}

func (s *jobSample) randomFilter() JobFilter {
	request, otherRequest := oneAtRandom(s.Rand, s.requests...), oneAtRandom(s.Rand, s.requests...)
	twoKeys := KeyScope{Seqs: slices.Compact([]int64{request.KeySeq, otherRequest.KeySeq})}
	twoStates := []string{s.randomState(), s.randomState()}
	return JobFilter{
		Keys:         oneAtRandom(s.Rand, AllKeys(), OneKey(otherRequest.KeySeq), twoKeys),
		RequestSeq:   oneAtRandom(s.Rand, 0, 0, request.Seq),
		Kind:         oneAtRandom(s.Rand, "", s.randomKind()),
		States:       oneAtRandom(s.Rand, nil, twoStates[:1], twoStates),
		Tried:        oneAtRandom(s.Rand, false, true),
		Untried:      oneAtRandom(s.Rand, false, false, true),
		Before:       oneAtRandom(s.Rand, 0, oneAtRandom(s.Rand, s.jobs...).Seq),
		Limit:        oneAtRandom(s.Rand, 1, 2, 10, len(s.jobs)+1),
		WithDetached: oneAtRandom(s.Rand, false, true),
	}
}

func (s *jobSample) fill(tx *Tx) (err error) {
	for _, name := range []string{"a", "b", "c"} {
		err = errors.Join(err, s.addKeyWithTwoRequests(tx, name))
	}
	for err == nil && len(s.jobs) < 400 {
		err = s.addJob(tx)
	}
	return err
}

func (s *jobSample) addKeyWithTwoRequests(tx *Tx, name string) error {
	key := Key{ID: name, Name: name, CreatedAt: AtOnce()}
	if err := tx.InsertKey(&key, []byte(name)); err != nil {
		return err
	}
	for n := range 2 {
		request := Request{ID: fmt.Sprint(name, n), KeySeq: key.Seq, CreatedAt: AtOnce(), ExpiresAt: AtOnce(), DeleteAt: AtOnce()}
		if err := tx.InsertRequest(&request, RequestHashes{}); err != nil {
			return err
		}
		s.requests = append(s.requests, request)
	}
	return nil
}

func (s *jobSample) addJob(tx *Tx) error {
	request := oneAtRandom(s.Rand, s.requests...)
	job := Job{ID: fmt.Sprint("job", len(s.jobs)), Lane: Lane{Kind: s.randomKind()}, RequestSeq: request.Seq, CreatedAt: AtOnce(), DueAt: AtOnce()}
	if err := tx.InsertJob(&job); err != nil {
		return err
	}
	detached := s.IntN(5) == 0
	if detached {
		if _, err := tx.DetachJob(job.ID); err != nil {
			return err
		}
	}
	job.State = s.randomState()
	job.Attempts = oneAtRandom(s.Rand, 0, 1, 2, 5)
	s.jobs = append(s.jobs, sampledJob{Job: job, keySeq: request.KeySeq, detached: detached})
	return tx.UpdateJob(&job)
}
