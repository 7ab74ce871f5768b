package cli

import (
	"fmt"
	"strings"

	"sayso/app/wire"
)

// shownChannels names each channel that has had to do with a link, with what became of it.
func shownChannels(mail wire.EmailStatus, channels wire.Channels) string {
	var parts []string
	others := channels.List()
	if mail != wire.EmailOff || len(others) == 0 {
		parts = append(parts, fmt.Sprintf("mail (%s)", mail))
	}
	for _, other := range others {
		parts = append(parts, fmt.Sprintf("%s (%s)", other.Channel, other.Status))
	}
	return strings.Join(parts, ", ")
}

// shownReach is shownChannels for a table, where mail alone needs no name.
func shownReach(mail wire.EmailStatus, channels wire.Channels) string {
	if channels == (wire.Channels{}) {
		return string(mail)
	}
	return shownChannels(mail, channels)
}
