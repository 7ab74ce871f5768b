package outbox

import (
	"time"

	"sayso/app/keyring"
	"sayso/store"
)

// The purposes of the mails that belong to no request. Their subjects are a one-time link and an absence.
const (
	SignInLink   = "sign-in link"
	AbsenceNamed = "absence"
)

// SignInMail returns the job that mails a one-time link.
func SignInMail(link store.SignIn) *store.Job { return ownMail(SignInLink, link.Seq, link.CreatedAt) }

// AbsenceMail returns the job that tells a person whom they have named as their deputy.
func AbsenceMail(a store.Absence) *store.Job { return ownMail(AbsenceNamed, a.Seq, a.NamedAt) }

func ownMail(purpose string, subjectSeq int64, now time.Time) *store.Job {
	return &store.Job{
		ID: keyring.NewOrderedID("msg", now), Lane: store.Lane{Kind: store.JobMail, Destination: "urgent sign-ins"}, Purpose: purpose,
		SubjectSeq: subjectSeq, CreatedAt: now, DueAt: store.AtOnce(),
	}
}
