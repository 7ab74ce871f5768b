package mail

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// refusal is a reply that is no success.
type refusal struct {
	step step
	code int
	// detail is the enhanced code (RFC 3463) without its first number, such as 7.1, or "".
	detail string
	// words are in lower case, and without addresses and names of hosts, which can spell anything.
	words string
}

// cause is what a refusal means. One with advice is the sender's trouble.
type cause struct {
	meaning, advice string
	// pause is only for what surely holds for all mail: one recipient must never hold back the others.
	pause bool
}

var (
	causeQuota = cause{"the sender has reached a limit", "look at the provider's limits and the sender's mailbox, and at smtp.per_minute", true}
	causeLimit = cause{"the sender or the recipient has reached a limit", causeQuota.advice, false}
	causeCrowd = cause{"it allows fewer connections", "lower smtp.connections", true}
	causeBusy  = cause{"it takes no mail for now", AdviceLog, true}
	// Servers lock an account, or bar a host, after some refused logins.
	causeLogin       = cause{"it refuses the login", "check smtp.username and smtp.password. Some providers want a password made for the app", true}
	causePasswordOff = cause{"it has password logins switched off", "set smtp.oauth, or allow SMTP AUTH for the mailbox", true}
	// Microsoft bars a mailbox that keeps trying this.
	causeSendAs  = cause{"the login may not send as smtp.from", "check smtp.from and the mailbox's permissions", true}
	causeNoLogin = cause{"it wants a login or TLS first", "check smtp.username and smtp.tls", false}
	causeRelay   = cause{"it does not pass on mail for Sayso", "check smtp.username, and whom the mail server relays for", false}
	causeFrom    = cause{"it refuses the sender", "check smtp.from, and that smtp.username may send as it", false}
	causeRules   = cause{"it refuses Sayso's mail", AdviceLog, false}
	causeAddress = cause{meaning: "it refuses the recipient's address"}
	causeMessage = cause{meaning: "it refuses this message"}
	causePassing = cause{meaning: "it cannot take this mail for now"}
)

var (
	// The code is read whether or not the server has announced ENHANCEDSTATUSCODES. qmail puts it last, after a #.
	enhancedCode = regexp.MustCompile(`(?:^|#)([245])\.(\d{1,3}\.\d{1,3})(?:$|[^\d.])`)
	names        = regexp.MustCompile(`\S*@\S*|<[^>]*>|\S+\[[^\]]*\]|https?://\S+`)

	saysQuota   = regexp.MustCompile(`daily (\w+ ){0,3}(quota|limit)|(sending|submission) ?(quota|limit|rate)|sender throttled|storedrv\.submission\S*quota`)
	saysTheirs  = regexp.MustCompile(`receiv|recipient('s| has| is)`)
	saysCrowd   = regexp.MustCompile(`concurrent connections|too many (\w+ )?connections`)
	saysRelay   = regexp.MustCompile(`relay(ing)? (access |is )?(denied|not (permitted|allowed)|prohibited)|(to|not|n't|no) relay|rcpthosts`)
	saysFrom    = regexp.MustCompile(`\bsender(s|'s)? (address|domain|verif|identity|rejected|denied|refused|blocked|unknown|(is )?not)|(unknown|invalid|bad) sender|from address|send as`)
	saysNoLogin = regexp.MustCompile(`\bauthenticat|\bauth\b|\blog(ged)? ?in\b|tls\b|encrypt`)
	saysNobody  = regexp.MustCompile(`(user|recipient|mailbox|account|address) (is )?(unknown|unavailable|not found|disabled|full|does ?n.t exist)|` +
		`(unknown|invalid|no such|bad|illegal|unroute?able) (local |destination )?(user|recipient|mailbox|address|domain)|` +
		`invalidrecipients|domain not found|need fully-qualified address|null ?mx`)
	// Providers also say "mailbox unavailable" or "account disabled" of the sender's.
	saysRecipient = regexp.MustCompile(`recipient|\buser\b`)
	saysSenders   = regexp.MustCompile(`\byour (account|mailbox|domain)|try again later`)
	saysRules     = regexp.MustCompile(`relay|spam|block|(black|deny) ?list|\blisted|banned|reputation|polic|\b(spf|dkim|dmarc|helo|ehlo|rbl|dnsbl|ip|client|sender)\b|` +
		`denied|prohibit|not (allowed|permitted|verified)|(not |un)authori[sz]ed|suspended|too m(any|uch)|limit|quota|\brate\b|per (hour|day)`)
	saysTooLarge = regexp.MustCompile(`too (large|big)|size (\w+ )?exceed|exceeds? (\w+ ){0,3}size`)
)

// classify tells the recipient's trouble from the sender's. In doubt it is the sender's: a needless retry loses no mail.
func classify(s step, code int, text string) *Failure {
	r := refusal{step: s, code: code, words: strings.ToLower(names.ReplaceAllString(text, ""))}
	answer := fmt.Sprint(code)
	if match := enhancedCode.FindStringSubmatch(text); match != nil {
		r.detail = match[2]
		answer += " " + match[1] + "." + match[2]
	}
	c := r.cause()
	failure := &Failure{
		Code: code, What: fmt.Sprintf("the mail server answered %s: %s", answer, c.meaning), Advice: c.advice,
		final: c == causeAddress || c == causeMessage, pause: c.pause,
	}
	if s != stepLogin { // where it may repeat what it was sent
		failure.Words = text
	}
	return failure
}

func (r refusal) cause() cause {
	// At the address a server may speak of that person's limit, or repeat what their own server has told it.
	wordsMayPause := r.step != stepRecipient
	switch {
	case r.code == 432 && r.is("3.2"), wordsMayPause && saysCrowd.MatchString(r.words):
		return causeCrowd
	case r.hasQuotaCode(), wordsMayPause && r.hasQuotaWords():
		return causeQuota
	case r.is("7.60"), wordsMayPause && strings.Contains(r.words, "sendasdenied"):
		return causeSendAs
	case r.hasQuotaWords():
		return causeLimit
	case r.step < stepRecipient:
		return r.causeBeforeRecipient()
	case saysRelay.MatchString(r.words):
		return causeRelay
	case saysFrom.MatchString(r.words), r.is("1.7", "1.8"):
		return causeFrom
	case r.code < 500:
		return causePassing
	case r.code == 530:
		return causeNoLogin
	}
	return r.lastingCause()
}

func (r refusal) is(details ...string) bool { return slices.Contains(details, r.detail) }

// hasQuotaCode knows Gmail's day, Microsoft's day, and Microsoft's answers to repeated errors.
func (r refusal) hasQuotaCode() bool {
	return r.code >= 500 && r.is("4.5") || r.is("1.90", "2.251", "2.252", "2.253", "2.254", "2.255")
}

func (r refusal) hasQuotaWords() bool {
	return saysQuota.MatchString(r.words) && !r.is("2.1") && !saysTheirs.MatchString(r.words)
}

// causeBeforeRecipient is never final, since the server does not know yet whom the mail is for.
func (r refusal) causeBeforeRecipient() cause {
	switch {
	case r.code < 500:
		return causeBusy
	case r.step == stepLogin && r.is("7.139"):
		return causePasswordOff
	case r.step == stepLogin:
		return causeLogin
	case r.code == 530, saysNoLogin.MatchString(r.words):
		return causeNoLogin
	case r.step == stepSender:
		return causeFrom
	}
	return causeRules
}

// lastingCause is for a 5xx to the recipient or the message that does not name the sender.
func (r refusal) lastingCause() cause {
	switch {
	case r.code == 554 && r.is("2.2"): // Microsoft's for the sender's full mailbox. A recipient's gets 552 or 550
		return cause{meaning: "the sender's mailbox may be full", advice: causeQuota.advice}
	case r.is("1.1", "1.2", "1.3", "1.4", "1.6", "1.10", "2.1", "2.2"):
		return causeAddress
	case saysSenders.MatchString(r.words):
		return causeRules
	case saysNobody.MatchString(r.words) && (r.step == stepRecipient || saysRecipient.MatchString(r.words)):
		return causeAddress
	case r.is("4.1") && strings.Contains(r.words, "recipient address rejected"): // Microsoft's for an address that it lacks
		return causeAddress
	case r.is("2.3", "3.4"), strings.HasPrefix(r.detail, "6."), saysTooLarge.MatchString(r.words):
		return causeMessage
	case saysNoLogin.MatchString(r.words):
		return causeNoLogin
	case saysRules.MatchString(r.words), !r.is("", "0.0", "1.0"):
		return causeRules
	case r.step == stepRecipient && slices.Contains([]int{501, 550, 551, 552, 553, 556}, r.code):
		return causeAddress
	case r.code == 552:
		return causeMessage
	}
	return causeRules
}
