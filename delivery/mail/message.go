package mail

import (
	"bytes"
	"errors"
	netmail "net/mail"
	"strings"
	"time"
	"unicode"

	gomail "github.com/wneessen/go-mail"
	"golang.org/x/net/idna"
)

// Message is one mail to one person.
type Message struct {
	// ID and InReplyTo are the left halves of Message-IDs. An ID stays the same across attempts.
	ID, InReplyTo string
	To            netmail.Address
	Date          time.Time
	Subject       string
	Text, HTML    string
	OptOutURL     string
}

// letter is a Message as it goes to the server. Its addresses' domains are in ASCII.
type letter struct {
	from, to string
	content  []byte
}

func (s *Server) compose(m Message) (l letter, err error) {
	m.To.Address, err = withASCIIDomain(m.To.Address)
	if err != nil {
		return letter{}, &Failure{What: "the recipient's address has a domain that cannot exist", final: true}
	}
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(&s.From)
	message.ToMailAddress(&netmail.Address{Name: literal(m.To.Name), Address: m.To.Address})
	message.Subject(literal(m.Subject))
	message.SetDateWithValue(m.Date)
	message.SetMessageIDWithValue(m.ID + "@" + s.domain())
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	if m.InReplyTo != "" {
		message.SetGenHeader(gomail.HeaderInReplyTo, "<"+m.InReplyTo+"@"+s.domain()+">")
		message.SetGenHeader(gomail.HeaderReferences, "<"+m.InReplyTo+"@"+s.domain()+">")
	}
	if m.OptOutURL != "" {
		message.SetGenHeader(gomail.HeaderListUnsubscribe, "<"+m.OptOutURL+">")
		message.SetGenHeader(gomail.HeaderListUnsubscribePost, "List-Unsubscribe=One-Click")
	}
	message.SetBodyString(gomail.TypeTextPlain, m.Text)
	message.AddAlternativeString(gomail.TypeTextHTML, m.HTML)
	var content bytes.Buffer
	_, err = message.WriteTo(&content)
	return letter{from: s.From.Address, to: m.To.Address, content: content.Bytes()}, err
}

// literal keeps a mail program from decoding words that look like an encoded one, by which a title could read as another.
func literal(words string) string { return strings.ReplaceAll(words, "=?", "=\u2060?") }

// domain is that of the sender.
func (s *Server) domain() string {
	return s.From.Address[strings.LastIndexByte(s.From.Address, '@')+1:]
}

func withASCIIDomain(address string) (string, error) {
	start := strings.LastIndexByte(address, '@') + 1
	domain, err := asciiDomain(address[start:])
	return address[:start] + domain, err
}

// asciiDomain returns a name in punycode. One in ASCII is for the server to judge, which may know names that DNS does not.
func asciiDomain(name string) (string, error) {
	if isASCII(name) {
		return name, nil
	}
	ascii, err := idna.Lookup.ToASCII(name)
	if err != nil {
		return "", errors.New("the domain has a character that none can have")
	}
	return ascii, nil
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}
