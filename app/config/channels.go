package config

// Channels are the ways to reach people beside mail.
type Channels struct{}

// Names returns those that are set up, as a delivery's kind names them.
func (c Channels) Names() []string { return nil }
