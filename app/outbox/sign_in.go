package outbox

import (
	"sayso/app/keyring"
	"sayso/store"
)

// SignInLink is the purpose of a mail whose subject is a one-time link. It belongs to no request.
const SignInLink = "sign-in link"

// SignInMail returns the job that mails a one-time link.
func SignInMail(link store.SignIn) *store.Job {
	return &store.Job{
		ID: keyring.NewOrderedID("msg", link.CreatedAt), Lane: store.Lane{Kind: store.JobMail, Destination: "urgent sign-ins"}, Purpose: SignInLink,
		SubjectSeq: link.Seq, CreatedAt: link.CreatedAt, DueAt: store.AtOnce(),
	}
}
