package config

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"sayso/app/wire"
)

const topicsPath = "channels.ntfy.topics"

// readTopics writes the file's lines of address: topic as the environment does.
func (l *loader) readTopics(source string, section *yaml.Node) {
	if slices.ContainsFunc(section.Content, isNested) {
		l.fail("%s: %s takes one topic for each address, such as kim@example.org: kim", source, topicsPath)
		return
	}
	var entries []string
	for pair := range slices.Chunk(section.Content, 2) {
		entries = append(entries, textOf(pair[0])+"="+textOf(pair[1]))
	}
	l.values[topicsPath] = given{strings.Join(entries, ","), source, true}
}

var topicName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w-]{1,64}$`) })

func (l *loader) finishTopics(c *Channels) {
	if !l.isGiven(topicsPath) {
		return
	}
	if strings.Trim(l.values[topicsPath].text, ", ") == "" {
		l.fail("%s names nobody", l.named(topicsPath))
	}
	c.Topics = map[string]string{}
	owners := map[string]string{} // by topic in lower case, since ntfy's access rules ignore case
	for entry := range strings.SplitSeq(l.values[topicsPath].text, ",") {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		person, topic := cutTopic(entry)
		_, address, isAddress := wire.ParseAddress(person)
		owner := owners[strings.ToLower(topic)]
		switch {
		case !isAddress:
			l.fail("%s: %q is no address: use kim@example.org: kim, or in the environment kim@example.org=kim", l.named(topicsPath), person)
		case !topicName().MatchString(topic):
			l.fail("%s: %s needs a topic of 1 to 64 ASCII letters, digits, hyphens and underscores", l.named(topicsPath), address)
		case c.Topics[address] != "":
			l.fail("%s: %s is given twice", l.named(topicsPath), address)
		case owner != "":
			l.fail("%s: %s and %s have the same topic, so each would get the other's links", l.named(topicsPath), owner, address)
		default:
			c.Topics[address], owners[strings.ToLower(topic)] = topic, address
		}
	}
}

// cutTopic cuts at the first = or : after the @, since an address may have = before it.
func cutTopic(entry string) (person, topic string) {
	at := max(strings.Index(entry, "@"), 0)
	mark := strings.IndexAny(entry[at:], "=:")
	if mark < 0 {
		return strings.TrimSpace(entry), ""
	}
	return strings.TrimSpace(entry[:at+mark]), strings.TrimSpace(entry[at+mark+1:])
}
