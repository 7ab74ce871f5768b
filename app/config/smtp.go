package config

import "net/mail"

// SMTP is the operator's mail server. Without a Host there is no mail.
type SMTP struct {
	Host                             string
	Port                             int
	TLS                              string
	Username, Password, PasswordFile string
	From                             *mail.Address
}

func (s *SMTP) settings() []setting {
	return []setting{
		{"smtp.host", into(&s.Host, parseHost)},
		{"smtp.port", into(&s.Port, between(1, 65535))},
		{"smtp.tls", into(&s.TLS, oneOf("starttls", "tls", "none"))},
		{"smtp.username", into(&s.Username, asIs)},
		{"smtp.password", into(&s.Password, asIs)},
		{"smtp.password_file", into(&s.PasswordFile, asIs)},
		{"smtp.from", into(&s.From, parseMailbox)},
	}
}

func (l *loader) finishSMTP(s *SMTP) {
	if !l.isGiven("smtp.port") && s.TLS == "tls" {
		s.Port = 465
	}
	switch {
	case s.Host == "":
	case s.From == nil:
		l.fail("%s is set, so smtp.from must say who mail comes from", l.named("smtp.host"))
	case s.Password != "" && s.PasswordFile != "":
		l.fail("give %s or %s, not both", l.named("smtp.password"), l.named("smtp.password_file"))
	case (s.Username == "") != (s.Password+s.PasswordFile == ""):
		l.fail("%s and %s or %s go together", l.named("smtp.username"), l.named("smtp.password"), l.named("smtp.password_file"))
	}
}
