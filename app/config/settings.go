package config

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sayso/app/wire"
)

// setting is one value that the operator can give. Every source gives it as
// text, so that all are checked alike.
type setting struct {
	path string
	set  func(text string) error
}

func (s setting) variable() string {
	return "SAYSO_" + strings.ToUpper(strings.ReplaceAll(s.path, ".", "_"))
}

func (c *Config) settings() []setting {
	return []setting{
		{"listen", into(&c.Listen, parseListen)},
		{"base_url", into(&c.BaseURL, ParseBaseURL)},
		{"data_dir", into(&c.DataDir, asIs)},
		{"organization.name", into(&c.Organization.Name, asIs)},
		{"organization.logo", into(&c.Organization.Logo, asIs)},
		{"organization.contact", into(&c.Organization.Contact, asIs)},
		{"requests.default_expiry", into(&c.Requests.DefaultExpiry, parseDuration)},
		{"requests.max_expiry", into(&c.Requests.MaxExpiry, parseDuration)},
		{"retention.default", into(&c.Retention.Default, parseDuration)},
		{"retention.max", into(&c.Retention.Max, parseDuration)},
		{"uploads.max_per_request", into(&c.Uploads.MaxPerRequest, parseSize)},
		{"uploads.max_per_key", into(&c.Uploads.MaxPerKey, parseSize)},
		{"log.format", into(&c.Log.Format, oneOf("text", "json"))},
		{"log.level", func(text string) error {
			if c.Log.Level.UnmarshalText([]byte(text)) != nil {
				return errors.New("use debug, info, warn or error")
			}
			return nil
		}},
	}
}

func into[T any](field *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*field, err = parse(text)
		return err
	}
}

func asIs(text string) (string, error) { return text, nil }

func oneOf(allowed ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		if text = strings.ToLower(text); !slices.Contains(allowed, text) {
			return "", fmt.Errorf("use one of %s", strings.Join(allowed, ", "))
		}
		return text, nil
	}
}

func parseListen(text string) (string, error) {
	_, port, err := net.SplitHostPort(text)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return "", errors.New("use an address and a port, such as " + DefaultListen)
	}
	return text, nil
}

var plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)

// ParseBaseURL checks the address of a Sayso, and drops its trailing slash.
func ParseBaseURL(text string) (string, error) {
	u, err := url.Parse(strings.TrimRight(text, "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" ||
		u.User != nil || u.RawQuery != "" || u.Fragment != "" || !plainPath.MatchString(u.Path) {
		return "", errors.New("use an http or https URL such as https://ask.example.org, with a path if need be")
	}
	u.Host = strings.ToLower(u.Host)
	return u.String(), nil
}

func parseDuration(text string) (time.Duration, error) {
	d, err := wire.ParseDuration(text)
	return time.Duration(d), err
}

var size = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?([KMGT]?)B?$`)

func parseSize(text string) (int64, error) {
	found := size.FindStringSubmatch(strings.ToUpper(text))
	if found == nil {
		return 0, errors.New("use a size such as 500MB or 2GB")
	}
	count, _ := strconv.ParseFloat(found[1], 64)
	return int64(min(count*map[string]float64{"": 1, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}[found[2]], 1e18)), nil
}
