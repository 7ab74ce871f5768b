package render

import (
	"strings"

	"sayso/render/locale"
)

// Channels are the ways in which the server reaches people.
type Channels struct {
	Mail bool
	// Named are the services that people know by a name, such as Slack.
	Named []string
	// Bridge is the operator's own program. What it sends a notice as is not known here.
	Bridge bool
}

func (c Channels) hasOthers() bool { return len(c.Named) > 0 || c.Bridge }

// mailsCodes reports whether a code or a draft's link goes by mail. With no channel at all, it waits for a mail server.
func (c Channels) mailsCodes() bool { return c.Mail || !c.hasOthers() }

// where words the channels beside mail, as in "on Slack or Teams".
func (c Channels) where(l *locale.Locale) string {
	if len(c.Named) == 0 {
		return l.T("where.bridge")
	}
	last := len(c.Named) - 1
	names := c.Named[last]
	if last > 0 {
		names = strings.Join(c.Named[:last], l.T("where.comma")) + l.T("where.or") + names
	}
	if c.Bridge {
		return l.T("where.both", "Names", names)
	}
	return l.T("where.named", "Names", names)
}

// Word returns a message that says where a code or a draft's link goes. Each such message has a variant for a server without mail.
func (c Channels) Word(l *locale.Locale, id string, pairs ...any) string {
	if c.mailsCodes() {
		return l.T(id, pairs...)
	}
	return l.T(id+".noMail", "Where", c.where(l))
}
