package mail

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"time"
)

// Failure says why a mail did not go. Its Error holds no address, secret or words of the server's.
type Failure struct {
	// Code is the server's reply, or 0.
	Code int
	What string
	// Advice is set where the trouble is the operator's to mend, and says where to look.
	Advice string
	// Words are the server's own, except in reply to a login. They may hold addresses, so they must not be stored or logged.
	Words string

	final, pause bool
}

func (f *Failure) Error() string {
	if f.Advice == "" {
		return f.What
	}
	return f.What + ". This is for Sayso's operator to mend: " + f.Advice
}

// Advice that several failures share.
const (
	AdviceConnection = "check smtp.host, smtp.port and the firewall. Port 587 goes with smtp.tls: starttls, and 465 with tls"
	AdviceLog        = "look in the mail server's log, or run sayso doctor --send-to for the server's own words"

	adviceCertificate = "use the name on the server's certificate as smtp.host. If the authority is your own, name its root in tls.ca_file"
	adviceOAuthLogin  = "check smtp.oauth.scopes, that the application may send as smtp.username, and that this mailbox has SMTP AUTH switched on"
)

func explain(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return new(*failure) // a copy, since callers that wait for one token get one error
	}
	broken, ok := errors.AsType[*stepError](err)
	if !ok {
		return &Failure{What: "the mail was not sent: " + err.Error()}
	}
	if reply := broken.reply(); reply != nil {
		return classify(broken.step, reply.Code, reply.Msg)
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &Failure{What: "the mail server's certificate is not trusted: " + untrusted.Err.Error(), Advice: adviceCertificate}
	}
	failure := &Failure{What: broken.describe(), Advice: AdviceLog}
	switch broken.step {
	case stepGreeting:
		failure.Advice = AdviceConnection
	case stepConfirmation:
		failure.What += ", after it had the whole mail, which may therefore arrive twice"
	}
	return failure
}

// describe is for a step that ended with no reply.
func (e *stepError) describe() string {
	network, isNetwork := errors.AsType[*net.OpError](e.err)
	switch {
	case errors.Is(e.err, errSilent):
		return "the mail server gave no answer within " + inWords(e.patience)
	case isNetwork && network.Op == "dial":
		return "the mail server cannot be reached" + networkCause(e.err)
	case errors.Is(e.err, context.Canceled), errors.Is(e.err, context.DeadlineExceeded):
		return "Sayso stopped waiting for the mail server"
	case isNetwork, errors.Is(e.err, io.EOF), errors.Is(e.err, io.ErrUnexpectedEOF):
		return "the mail server hung up" + networkCause(e.err)
	}
	return "the mail server's answer cannot be understood"
}

// networkCause returns the system's reason in brackets, or "". Other errors may quote the peer, or a URL.
func networkCause(err error) string {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return " (" + network.Err.Error() + ")"
	}
	return ""
}

func inWords(d time.Duration) string {
	if d > time.Minute {
		return fmt.Sprintf("%.0f minutes", d.Minutes())
	}
	return fmt.Sprintf("%.0f seconds", d.Seconds())
}
