package main

import (
	"context"
	"errors"
	"time"

	"sayso/app"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

const (
	filledAnswerBytes = 250
	// perRequest is how many responses each request has, where they are spread over many.
	perRequest = 20
	fillBatch  = 20_000
)

// withStore works on the data directly. To write, no server may be running, since it would wait long for that.
func (s *sayso) withStore(ctx context.Context, work func(*store.DB) error) error {
	keys, err := keyring.Load(s.secretPath())
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, store.Source{Dir: s.dataDir(), URL: s.databaseURL}, app.StoreSecret(keys), store.Options{})
	if err != nil {
		return err
	}
	return errors.Join(work(db), db.Close())
}

// filler writes what answering would have: each response with its event and its delivered webhook.
type filler struct {
	model   store.Request
	content store.Content
	data    string
}

// fill gives the store size responses, on the request itself or on copies of it too.
func (s *sayso) fill(ctx context.Context, first request, size int, spread bool) error {
	return s.withStore(ctx, func(db *store.DB) error {
		f := filler{data: answerData(filledAnswerBytes)}
		err := db.Read(ctx, func(tx *store.Tx) (err error) {
			f.model, err = tx.RequestByID(first.id)
			if err == nil {
				f.content, err = tx.Content(f.model.Seq)
			}
			return err
		})
		r := f.model
		r.Asked += size // to leave room for more answers
		for done := 0; err == nil && done < size; {
			err = db.Write(ctx, func(tx *store.Tx) (err error) {
				for end := min(size, done+fillBatch); err == nil && done < end; done++ {
					if spread && r.Answered == perRequest {
						r, err = f.next(tx, &r)
					}
					if err == nil {
						err = f.respond(tx, &r)
					}
				}
				return errors.Join(err, tx.UpdateRequest(&r))
			})
		}
		return err
	})
}

// next saves a request, and makes another. All copies but one in ten end, as most requests in a store have.
func (f *filler) next(tx *store.Tx, last *store.Request) (store.Request, error) {
	if last.Seq != f.model.Seq && last.Seq%10 != 0 {
		last.Ended, last.EndedAt, last.Asked = string(wire.StatusComplete), time.Now(), perRequest
	}
	r := f.model
	r.ID = keyring.NewOrderedID("req", time.Now())
	err := errors.Join(tx.UpdateRequest(last), tx.InsertRequest(&r, store.RequestHashes{Link: keyring.Hash(r.ID)}))
	return r, errors.Join(err, tx.InsertContent(r.Seq, f.content))
}

func (f *filler) respond(tx *store.Tx, r *store.Request) error {
	now := time.Now()
	r.Answered++
	response := store.Response{
		ID: keyring.NewID("rsp"), RequestSeq: r.Seq, Number: r.Answered, SubmittedAt: now,
		Decision: string(wire.DecisionAnswered), Verified: string(wire.VerifyLink), Data: f.data,
	}
	response.Ticket = append([]byte(keyring.Stamp(now)), keyring.Hash(response.ID)[:16]...)
	response.Proof = response.Ticket // which has the same shape
	event := store.Event{
		ID: keyring.NewOrderedID("evt", now), KeySeq: r.KeySeq, RequestSeq: r.Seq, Type: string(wire.EventSubmitted), At: now,
		ResponseNumber: r.Answered, Status: string(wire.StatusPartial), Asked: r.Asked, Answered: r.Answered,
	}
	err := errors.Join(tx.InsertResponse(&response), tx.InsertEvent(&event))
	job := store.Job{
		ID: event.ID, Lane: store.Lane{Kind: store.JobWebhook, Destination: "filled"}, Purpose: event.Type,
		RequestSeq: r.Seq, SubjectSeq: event.Seq, CreatedAt: now, DueAt: now, Attempts: 1,
	}
	err = errors.Join(err, tx.InsertJob(&job))
	job.State = store.JobDone
	return errors.Join(err, tx.UpdateJob(&job), tx.InsertAttempt(job.Seq, store.Attempt{At: now, Code: 204}))
}

// fillWithFiles gives a request about size bytes of uploads, in files of the largest size. They are its recipient's, if it has one.
func (s *sayso) fillWithFiles(ctx context.Context, to request, size int64) error {
	chunk := make([]byte, 256<<10)
	addFile := func(tx *store.Tx) error {
		r, requestErr := tx.RequestByID(to.id)
		people, peopleErr := tx.Recipients(r.Seq)
		f := store.File{ID: keyring.NewID("fil"), KeySeq: r.KeySeq, RequestSeq: r.Seq, Name: "scan.pdf", CreatedAt: time.Now()}
		if len(people) > 0 {
			f.RecipientSeq = people[0].Seq
		}
		err := errors.Join(requestErr, peopleErr, tx.InsertFile(&f, time.Time{}))
		for ; err == nil && f.Size < min(size, form.MaxFileBytes); f.Size += int64(len(chunk)) {
			err = tx.AppendChunk(f.Seq, f.Size, chunk, keyring.Hash(f.ID))
		}
		size -= f.Size
		return err
	}
	return s.withStore(ctx, func(db *store.DB) (err error) {
		for err == nil && size > 0 {
			err = db.Write(ctx, addFile)
		}
		return err
	})
}

// condemn makes a request due for deletion.
func (s *sayso) condemn(ctx context.Context, which request) error {
	return s.withStore(ctx, func(db *store.DB) error {
		return db.Write(ctx, func(tx *store.Tx) error {
			r, err := tx.RequestByID(which.id)
			if err != nil {
				return err
			}
			r.Ended, r.EndedAt, r.DeleteAt = string(wire.StatusClosed), time.Now(), time.Now()
			return tx.UpdateRequest(&r)
		})
	})
}
