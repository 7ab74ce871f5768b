package doctor

import (
	"context"
	"errors"
	"fmt"
	"html"
	"net"
	netmail "net/mail"
	"strconv"
	"strings"
	"time"

	"sayso/app/keyring"
	"sayso/delivery/mail"
)

const (
	// loginPatience is longer than the token endpoint's, so that its silence is not taken for the mail server's.
	loginPatience    = 20 * time.Second
	testMailPatience = time.Minute
)

func (p Patient) mail(ctx context.Context, c check) {
	hasChannel := len(p.Config.Channels.Names()) > 0
	switch {
	case p.Mail != nil:
		defer p.Mail.Close()
		if p.logIn(ctx, c) && p.SendTo != "" {
			p.sendTest(ctx, c)
		}
		if p.Served && !p.Site.CanMail {
			c.fail("the running Sayso was started without these smtp settings, so it sends no mail", "Restart it.")
		}
	case p.Config.SMTP.Host != "":
		c.skip("its settings must be mended first")
	case p.Served && p.Site.CanMail && (p.SendTo == "" || hasChannel):
		c.warn("the running Sayso has a mail server that this command was not told of", "Run this with the same settings.")
	case hasChannel:
		c.skip("smtp.host is not set, so people are reached only on the other channels")
	case p.SendTo != "":
		c.fail("there is no mail server to send the test with", "Set smtp.host and smtp.from.")
	default:
		c.skip("smtp.host is not set, so there are no invitations, reminders or approval codes")
	}
}

func (p Patient) logIn(ctx context.Context, c check) bool {
	ctx, cancel := context.WithTimeout(ctx, loginPatience)
	defer cancel()
	server := net.JoinHostPort(p.Mail.Host, strconv.Itoa(p.Mail.Port))
	err := p.Mail.Check(ctx)
	switch {
	case err != nil && ctx.Err() != nil:
		c.fail(fmt.Sprintf("%s gave no answer within %s", server, loginPatience), asSentence(mail.AdviceConnection))
	case err != nil:
		failMail(c, server, err)
	case p.Mail.OAuth != nil:
		c.ok("got a token, and logged in to %s with it", server)
	case p.Mail.Username == "":
		c.ok("connected to %s, with no login", server)
	default:
		c.ok("logged in to %s", server)
	}
	return err == nil
}

func (p Patient) sendTest(ctx context.Context, c check) {
	ctx, cancel := context.WithTimeout(ctx, testMailPatience)
	defer cancel()
	const text = "This is a test from sayso doctor. Since you can read it, Sayso's mail arrives."
	outcome := p.Mail.Send(ctx, mail.Message{
		ID: keyring.NewID("test"), To: netmail.Address{Address: p.SendTo}, Date: p.Now,
		Subject: "A test from Sayso", Text: text, HTML: "<p>" + html.EscapeString(text) + "</p>",
	})
	switch {
	case outcome.Err == nil:
		c.ok("the server took a test for %s; if it does not arrive, check SPF and DKIM for smtp.from", p.SendTo)
	case ctx.Err() != nil:
		c.fail("the server has not confirmed the test within a minute", "Look in its log. The test may yet arrive, and Sayso waits longer for other mail.")
	default:
		failMail(c, "the test was not sent", outcome.Err)
	}
}

// failMail shows the server's own words, which nothing stores, since the operator may have no log of the server's to read.
func failMail(c check, subject string, err error) {
	failure, ok := errors.AsType[*mail.Failure](err)
	if !ok {
		failure = &mail.Failure{What: err.Error()}
	}
	detail := subject + ": " + failure.What
	if failure.Words != "" {
		detail += "\nIt said: " + failure.Words
	}
	switch failure.Advice {
	case "":
		c.fail(detail, "Check the address, or try another.")
	case mail.AdviceLog:
		c.fail(detail, "Look in the mail server's log, or ask its provider.")
	default:
		c.fail(detail, asSentence(failure.Advice))
	}
}

func asSentence(advice string) string { return strings.ToUpper(advice[:1]) + advice[1:] + "." }
