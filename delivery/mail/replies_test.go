package mail

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func fateOf(f *Failure) string {
	switch {
	case f.final:
		return "final"
	case f.pause:
		return "pause"
	case f.Advice != "":
		return "operator"
	}
	return "retry"
}

var replies = []struct {
	step        step
	reply, fate string
}{
	// The address.
	{stepRecipient, "550 5.1.1 <kim@acme.example>: Recipient address rejected: User unknown in local recipient table", "final"},
	{stepRecipient, "550 5.1.1 <kim@acme.example>: Recipient address rejected: User unknown in relay recipient table", "final"},
	{stepRecipient, "550 5.1.10 RESOLVER.ADR.RecipientNotFound", "final"},
	{stepRecipient, "550 5.4.1 Recipient address rejected: Access denied", "final"},
	{stepRecipient, "553 5.1.3 The recipient address is not valid", "final"},
	{stepRecipient, "556 5.1.10 Domain does not accept mail", "final"},
	{stepRecipient, "504 5.5.2 <kim@acme>: Recipient address rejected: need fully-qualified address", "final"},
	{stepRecipient, "550 5.5.0 Requested action not taken: mailbox unavailable", "final"},
	{stepRecipient, "550 5.7.1 No such user", "final"},
	{stepRecipient, "550 5.2.1 This account is disabled", "final"},
	{stepRecipient, "552 5.2.2 Mailbox is over quota", "final"},
	{stepRecipient, "550 Unrouteable address", "final"},
	{stepRecipient, "550 sorry, nobody here by that name (#5.1.1)", "final"},
	{stepRecipient, "550 not for kim@acme.example", "final"},
	{stepRecipient, "552 not for kim@acme.example", "final"},
	{stepRecipient, "550 not for <spam.relay@sender.example>", "final"},
	{stepRecipient, "550 ", "final"},
	{stepConfirmation, "554 5.2.0 STOREDRV.Submission.Exception:InvalidRecipientsException", "final"},
	{stepConfirmation, "550 User unknown", "final"},
	// The message.
	{stepConfirmation, "552 5.3.4 Message size exceeds fixed limit", "final"},
	{stepConfirmation, "552 Message size exceeds maximum permitted", "final"},
	{stepConfirmation, "552 no", "final"},
	{stepConfirmation, "554 5.6.0 Malformed header", "final"},

	// The sender, though the reply comes late.
	{stepRecipient, "554 5.7.1 <kim@acme.example>: Relay access denied", "operator"},
	{stepRecipient, "454 4.7.1 <kim@acme.example>: Relay access denied", "operator"},
	{stepRecipient, "554 5.7.1 <kim@acme.example>: Recipient address rejected: Access denied", "operator"},
	{stepRecipient, "554 5.7.1 <unknown[192.0.2.1]>: Client host rejected: Access denied", "operator"},
	{stepRecipient, "553 5.7.1 <ask@acme.example>: Sender address rejected: not owned by user sayso", "operator"},
	{stepRecipient, "550 5.1.0 <ask@acme.example>: Sender address rejected: User unknown in virtual mailbox table", "operator"},
	{stepRecipient, "553 5.1.8 Domain of address does not exist", "operator"},
	{stepRecipient, "504 5.5.2 <acme>: Helo command rejected: need fully-qualified hostname", "operator"},
	{stepRecipient, "530 5.7.0 Must issue a STARTTLS command first", "operator"},
	{stepRecipient, "530 5.7.0 ", "operator"},
	{stepRecipient, "554 5.7.1 ", "operator"},
	{stepRecipient, "550 5.7.54 SMTP; Unable to relay recipient in non-accepted domain", "operator"},
	{stepRecipient, "550 5.7.64 TenantAttribution", "operator"},
	{stepRecipient, "550 5.4.1 Relay Access Denied", "operator"},
	{stepRecipient, "550 5.3.5 System is not set up right", "operator"},
	{stepRecipient, "554 5.2.2 mailbox full", "operator"},
	{stepConfirmation, "554 5.2.2 mailbox full", "operator"},
	{stepConfirmation, "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException", "operator"},
	{stepConfirmation, "550 5.7.26 Unauthenticated email is not accepted due to the domain's DMARC policy", "operator"},
	{stepConfirmation, "554 5.7.1 Spam message rejected", "operator"},
	{stepData, "554 5.5.1 Error", "operator"},
	// The same from servers with no enhanced codes.
	{stepRecipient, "550 relay not permitted", "operator"},
	{stepRecipient, "550 Relaying denied", "operator"},
	{stepRecipient, "551 we do not relay", "operator"},
	{stepRecipient, "553 sorry, that domain isn't in my list of allowed rcpthosts (#5.7.1)", "operator"},
	{stepRecipient, "550 Sender verify failed", "operator"},
	{stepRecipient, "550 Verification failed for <ask@acme.example>\nUnrouteable address\nSender verify failed", "operator"},
	{stepRecipient, "550 SMTP AUTH is required for message submission on port 587", "operator"},
	{stepRecipient, "553 You must log in first", "operator"},
	{stepRecipient, "530 no", "operator"},
	{stepRecipient, "535 no", "operator"},
	{stepRecipient, "554 no", "operator"},
	{stepRecipient, "550 Your IP is listed at a DNSBL", "operator"},
	{stepRecipient, "550 Too many messages this hour", "operator"},
	{stepRecipient, "550 Access denied - Invalid HELO name", "operator"},
	{stepConfirmation, "554 Message rejected: Email address is not verified", "operator"},
	{stepConfirmation, "550 Administrative prohibition", "operator"},
	{stepRecipient, "550 TLS required", "operator"},
	{stepRecipient, "550 Unauthorized", "operator"},
	{stepRecipient, "550 Domain acme.example has exceeded the max emails per hour (100/100 (100%)) allowed", "operator"},
	// The sender, in words that would elsewhere be about the recipient.
	{stepConfirmation, "550 Request failed; Mailbox unavailable", "operator"},
	{stepConfirmation, "550 5.7.1 Invalid domain in the From header", "operator"},
	{stepRecipient, "550 Requested action not taken: mailbox unavailable\nFailure sending mail. Try again later", "operator"},
	{stepRecipient, "550 5.7.1 Your account is disabled", "operator"},
	// A limit that may be one recipient's.
	{stepRecipient, "550 Daily sending quota exceeded", "operator"},
	{stepRecipient, "450 4.7.1 <kim@acme.example>: Recipient address rejected: Daily quota exceeded", "operator"},
	// Before the server knows the recipient.
	{stepGreeting, "554 No SMTP service here", "operator"},
	{stepSender, "530 5.7.0 Authentication Required", "operator"},
	{stepSender, "550 5.1.1 User unknown", "operator"},

	// Nothing would go.
	{stepData, "550 5.4.5 Daily user sending limit exceeded", "pause"},
	{stepRecipient, "550 5.4.5 ", "pause"},
	{stepData, "550 Daily sending quota exceeded", "pause"},
	{stepGreeting, "421 4.7.0 Error: too many connections", "pause"},
	{stepConfirmation, "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", "pause"},
	{stepConfirmation, "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException.MapiExceptionShutoffQuotaExceeded", "pause"},
	{stepConfirmation, "554 5.2.252 SendAsDenied; ask@acme.example not allowed to send as it@acme.example", "pause"},
	{stepConfirmation, "550 5.2.251 Sender throttled due to continuous mailbox full errors", "pause"},
	{stepRecipient, "550 5.2.255 Sender throttled due to continuous invalid recipients errors", "pause"},
	{stepConfirmation, "432 4.3.2 Concurrent connections limit exceeded", "pause"},
	{stepConfirmation, "454 Throttling failure: Maximum sending rate exceeded", "pause"},
	{stepGreeting, "421 4.7.0 Try again later", "pause"},
	{stepSender, "450 4.7.1 Error: too much mail from 192.0.2.1", "pause"},
	{stepLogin, "454 4.7.0 Too many login attempts", "pause"},
	{stepLogin, "535 5.7.8 Authentication failed", "pause"},

	// It may pass, and may be about one recipient.
	{stepRecipient, "450 4.2.0 <kim@acme.example>: Recipient address rejected: Greylisted", "retry"},
	{stepRecipient, "450 4.2.1 The user is receiving mail too quickly", "retry"},
	{stepRecipient, "450 The recipient has reached their daily limit", "retry"},
	{stepRecipient, "452 4.2.2 Mailbox full", "retry"},
	{stepRecipient, "450 4.1.1 <kim@acme.example>: Recipient address rejected: unverified address: host mx said: 421 too many connections", "retry"},
	{stepRecipient, "421 4.7.0 TLS required for RCPT domain, closing connection", "retry"},
	{stepConfirmation, "451 4.3.0 Error: queue file write error", "retry"},
}

func TestWhoseTroubleARefusalIs(t *testing.T) {
	for _, c := range replies {
		code, _ := strconv.Atoi(c.reply[:3])
		failure := classify(c.step, code, c.reply[4:])
		if got := fateOf(failure); got != c.fate {
			t.Errorf("%q: got %s, want %s: %v", c.reply, got, c.fate, failure)
		}
		isOperators := c.fate == "operator" || c.fate == "pause"
		if strings.Contains(failure.Error(), "operator") != isOperators {
			t.Errorf("%q: %v", c.reply, failure)
		}
	}
}

func TestARefusalSaysWhereToLook(t *testing.T) {
	for _, c := range []struct {
		step       step
		code       int
		text, want string
	}{
		{stepRecipient, 554, "5.7.1 Relay access denied", "554 5.7.1: it does not pass on mail for Sayso"},
		{stepRecipient, 553, "5.7.1 Sender address rejected", "smtp.from"},
		{stepSender, 530, "5.7.0 Authentication required", "smtp.username"},
		{stepLogin, 535, "5.7.8 no", "smtp.password"},
		{stepLogin, 535, "5.7.139 Authentication unsuccessful, basic authentication is disabled", "smtp.oauth"},
		{stepConfirmation, 432, "4.3.2 busy", "smtp.connections"},
	} {
		wantIn(t, classify(c.step, c.code, c.text), c.want)
	}
}

func FuzzARefusalIsNeverQuoted(f *testing.F) {
	for _, c := range replies {
		code, _ := strconv.Atoi(c.reply[:3])
		f.Add(uint8(c.step), uint16(code), c.reply[4:]) //nolint:gosec // both are small
	}
	shape := regexp.MustCompile(`^the mail server answered \d+( [245]\.\d{1,3}\.\d{1,3})?: [a-zA-Z .']+$`)
	f.Fuzz(func(t *testing.T, at uint8, code uint16, text string) {
		s := step(at) % (stepConfirmation + 1)
		failure := classify(s, int(code), text)
		if !shape.MatchString(failure.What) || strings.Contains(failure.Error(), "@") {
			t.Errorf("got %v", failure)
		}
		if failure.final && (code < 500 || s < stepRecipient || failure.pause || failure.Advice != "") {
			t.Errorf("%v is final", failure)
		}
	})
}
