package config

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"sayso/delivery/carrier"
	"sayso/delivery/webhook"
	"sayso/store"
)

// Channels are the ways to reach people beside mail.
type Channels struct {
	// Slack's URL is empty for Slack's own.
	Slack, Mattermost, Ntfy, Bridge Service
	// Teams is a flow's address, which has its secret in it.
	Teams Secret
	// Topics are ntfy's, by address in lower case.
	Topics map[string]string
}

// Service is where a channel posts, and the token or signing secret that it uses there.
type Service struct {
	URL    string
	Secret Secret
}

// Names returns those that are set up, as a delivery's kind names them.
func (c Channels) Names() (names []string) {
	add := func(name string, isSetUp bool) {
		if isSetUp {
			names = append(names, name)
		}
	}
	add(store.JobSlack, c.Slack.Secret != Secret{})
	add(store.JobMattermost, c.Mattermost.URL != "")
	add(store.JobTeams, c.Teams != Secret{})
	add(store.JobNtfy, c.Ntfy.URL != "")
	add(store.JobBridge, c.Bridge.URL != "")
	return names
}

// channelSecret is a setting that has a twin with _file. It is checked apart
// from the other settings, since an error about one of those repeats its value.
type channelSecret struct {
	*Secret
	path  string
	check func(text string) error
}

func (c *Channels) secrets() []channelSecret {
	return []channelSecret{
		{&c.Slack.Secret, "channels.slack.token", checkToken},
		{&c.Mattermost.Secret, "channels.mattermost.token", checkToken},
		{&c.Teams, "channels.teams.url", checkChannelURL},
		{&c.Ntfy.Secret, "channels.ntfy.token", checkToken},
		{&c.Bridge.Secret, "channels.webhook.secret", webhook.CheckSecret},
	}
}

func (c *Channels) settings() []setting {
	settings := []setting{
		{"channels.slack.url", into(&c.Slack.URL, parseServiceURL)},
		{"channels.mattermost.url", into(&c.Mattermost.URL, parseServiceURL)},
		{"channels.ntfy.url", into(&c.Ntfy.URL, parseServiceURL)},
		{"channels.webhook.url", into(&c.Bridge.URL, asIs)}, // checked as a secret is, since its query may hold one
		{topicsPath, func(string) error { return nil }},     // finishTopics names a faulty entry, not the whole list
	}
	for _, s := range c.secrets() {
		settings = append(settings, setting{s.path, into(&s.Text, asIs)}, setting{s.path + "_file", into(&s.File, asIs)})
	}
	return settings
}

func (c *Channels) files() (paths []*string) {
	for _, s := range c.secrets() {
		paths = append(paths, &s.File)
	}
	return paths
}

// Read returns the channels with the Text of each secret that is in a file.
func (c Channels) Read() (Channels, error) {
	var errs []error
	for _, s := range c.secrets() {
		if s.File == "" {
			continue
		}
		text, err := s.Read()
		s.Text = strings.TrimSpace(text)
		if err == nil {
			err = s.check(s.Text)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s_file: %w", s.path, err))
		}
	}
	return c, errors.Join(errs...)
}

func (l *loader) finishChannels(c *Channels) {
	for _, s := range c.secrets() {
		l.checkQuietly(s.path, s.Text, s.check)
		if s.Text != "" && s.File != "" {
			l.fail("give %s or %s, not both", l.named(s.path), l.named(s.path+"_file"))
		}
	}
	l.checkQuietly("channels.webhook.url", c.Bridge.URL, checkChannelURL)
	l.needs("channels.slack.url", "channels.slack.token")
	l.needs("channels.mattermost.url", "channels.mattermost.token")
	l.needs("channels.mattermost.token", "channels.mattermost.url")
	l.needs("channels.ntfy.url", topicsPath)
	l.needs("channels.ntfy.token", "channels.ntfy.url")
	l.needs(topicsPath, "channels.ntfy.url")
	l.needs("channels.webhook.url", "channels.webhook.secret")
	l.needs("channels.webhook.secret", "channels.webhook.url")
	l.finishTopics(c)
}

// checkQuietly leaves the value out of its error.
func (l *loader) checkQuietly(path, text string, check func(string) error) {
	if text == "" {
		return
	}
	if err := check(text); err != nil {
		l.fail("%s: %w", l.named(path), err)
	}
}

// needs refuses one setting without another. A twin with _file counts for either.
func (l *loader) needs(path, other string) {
	if l.isGiven(path + "_file") {
		path += "_file"
	}
	if !l.isGiven(path) || l.isGiven(other) || l.isGiven(other+"_file") {
		return
	}
	if slices.Contains(l.paths(), other+"_file") {
		other += " or " + other + "_file"
	}
	l.fail("%s is set, so %s must be too", l.named(path), other)
}

var bearerToken = regexp.MustCompile(`^[!-~]+$`)

func checkToken(text string) error {
	if !bearerToken.MatchString(text) {
		return errors.New("use the token alone, on one line and with no spaces")
	}
	return nil
}

// checkChannelURL can judge plain http only where the host is a number. A name is judged when it is dialled.
func checkChannelURL(text string) error {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" || strings.Contains(text, " ") {
		return errors.New("use the whole URL, from https:// on, on one line")
	}
	addr, err := netip.ParseAddr(u.Hostname())
	if err == nil && u.Scheme == "http" && !carrier.IsPrivate(addr) {
		return errors.New("use https, since messages hold links: plain http goes only to a private address")
	}
	return nil
}

func parseServiceURL(text string) (string, error) {
	base, err := ParseBaseURL(text)
	if err != nil {
		return "", errors.New("use the server's URL, such as https://chat.example.org, with no login or query")
	}
	return base, checkChannelURL(base)
}
