package dashboard

// trouble says what keeps a silent person from responding, whatever their channels have done, or returns "".
func (s Silent) trouble() string {
	switch {
	case s.Barred:
		return "Barred by the key’s policy"
	case s.CodeFailed:
		return "Their code could not be sent"
	case s.TooLate:
		return "Their link cannot be sent before the request expires"
	}
	return ""
}

// unsent is for someone with whom no channel has had to do yet, and is otherwise "".
func (s Silent) unsent() string {
	switch {
	case s.Reach == "later":
		return "Asked when their turn comes"
	case len(s.Channels) > 0:
		return ""
	case s.Reach == "no address":
		return "No address"
	}
	return "Not sent"
}

// stateOf marks a channel as failed only where no other reaches the person.
func (s Silent) stateOf(c Channel) string {
	switch {
	case c.Status != "failed" && c.Status != "unknown":
		return c.Status
	case s.Reach == "failed" || s.Reach == "unknown":
		return "failed"
	}
	return ""
}

func (c Channel) words() string {
	if c.Name == "mail" {
		return map[string]string{
			"queued": "Mail queued", "limit": "Mail held by a limit", "sent": "Mailed", "failed": "Mail failed",
		}[c.Status]
	}
	return kindName(c.Name) + ": " + map[string]string{
		"queued": "queued", "limit": "held by a limit", "sent": "sent", "failed": "failed", "unknown": "does not know them",
	}[c.Status]
}
