package config

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/mail"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sayso/app/wire"
)

func asIs(text string) (string, error) { return text, nil }

func oneOf(allowed ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		text = strings.ToLower(text)
		if !slices.Contains(allowed, text) {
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

func parseMetricsListen(text string) (string, error) {
	if on, err := parseSwitch(text); err == nil && !on {
		return "", nil
	}
	if _, err := parseListen(text); err != nil {
		return "", errors.New("use off, or an address and a port such as 127.0.0.1:9297")
	}
	return text, nil
}

func parseLevel(text string) (level slog.Level, err error) {
	if level.UnmarshalText([]byte(text)) != nil {
		return level, errors.New("use debug, info, warn or error")
	}
	return level, nil
}

var plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)

// ParseBaseURL checks the address of a Sayso, and drops its trailing slash.
func ParseBaseURL(text string) (string, error) {
	u, err := url.Parse(strings.TrimRight(text, "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" ||
		u.User != nil || u.RawQuery != "" || u.ForceQuery || u.Fragment != "" || !plainPath.MatchString(u.Path) {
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

// parseBodyMemory leaves room for the largest post, and others beside it.
func parseBodyMemory(text string) (int64, error) {
	bytes, err := parseSize(text)
	if err != nil || bytes < 10e6 {
		return 0, errors.New("use a size of at least 10MB, such as 90MB")
	}
	return bytes, nil
}

func between(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("use a whole number from %d to %d", least, most)
		}
		return n, nil
	}
}

func listOf[T any](parse func(string) (T, error)) func(string) ([]T, error) {
	return func(text string) (list []T, err error) {
		for item := range strings.SplitSeq(text, ",") {
			item = strings.TrimSpace(item)
			if item == "" {
				continue
			}
			value, err := parse(item)
			if err != nil {
				return nil, err
			}
			list = append(list, value)
		}
		return list, nil
	}
}

func parseRange(text string) (netip.Prefix, error) {
	prefix, _ := netip.ParsePrefix(text)
	if addr, err := netip.ParseAddr(text); err == nil {
		prefix = netip.PrefixFrom(addr, addr.BitLen())
	}
	prefix = prefix.Masked()
	if !prefix.IsValid() {
		return prefix, errors.New("use addresses or ranges, such as 10.0.0.0/8")
	}
	if prefix.Addr().Is4In6() { // as some proxies log it; a peer's address is compared as IPv4
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-96)
	}
	return prefix, nil
}

func parseHost(text string) (string, error) {
	if _, err := netip.ParseAddr(text); err != nil && strings.ContainsAny(text, ":/ ") {
		return "", errors.New("use only the host's name, such as mail.example.org; the port is a setting of its own")
	}
	return text, nil
}

func parseMailbox(text string) (*mail.Address, error) {
	name, address, ok := wire.ParseAddress(text)
	if !ok {
		return nil, errors.New("use an address such as ask@example.org, or Name <address>")
	}
	return &mail.Address{Name: name, Address: address}, nil
}

func parseProxy(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || !slices.Contains([]string{"http", "https", "socks5"}, u.Scheme) {
		return nil, errors.New("use an http, https or socks5 URL, such as http://proxy.example.org:3128")
	}
	return u, nil
}

func parseAddress(text string) (string, error) {
	_, address, ok := wire.ParseAddress(text)
	if !ok {
		return "", errors.New("use addresses such as ava@example.org")
	}
	return address, nil
}

func parseWebURL(text string) (string, error) {
	if u, err := url.Parse(text); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("use an http or https URL")
	}
	return text, nil
}

func parseOrigin(text string) (string, error) {
	origin, err := ParseBaseURL(text)
	if err != nil || strings.Count(origin, "/") > 2 || strings.Contains(origin, "*") {
		return "", errors.New("use origins such as https://app.example.org, with no path or wildcard")
	}
	return origin, nil
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, errors.New("use true or false")
}

func parseRate(text string) (Rate, error) {
	count, per, _ := strings.Cut(text, "/")
	n, err := strconv.Atoi(strings.TrimSpace(count))
	period, periodErr := parseDuration(per)
	if periodErr != nil && per != "" {
		period, periodErr = parseDuration("1" + per) // as in 60/min
	}
	if err != nil || periodErr != nil || n < 1 {
		return Rate{}, errors.New("use a count and a duration, such as 300/1m")
	}
	return Rate{n, period}, nil
}
