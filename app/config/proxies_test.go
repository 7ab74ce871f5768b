package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestLoopbackIsTrustedOnlyOnALoopbackListenerAndUnlessProxiesAreGiven(t *testing.T) {
	const loopback = "[127.0.0.0/8 ::1/128]"
	for _, c := range []struct{ file, env, want string }{
		{"", "", loopback},
		{"trusted_proxies:", "", loopback},
		{"listen: localhost:80", "", loopback},
		{"listen: '[::1]:80'", "", loopback},
		{"listen: 0.0.0.0:80", "", "[]"},
		{"listen: ':80'", "", "[]"},
		{"listen: 10.0.0.5:80", "", "[]"},
		{"trusted_proxies: []", "", "[]"},
		{"trusted_proxies: ''", "", "[]"},
		{"", "SAYSO_TRUSTED_PROXIES=", "[]"},
		{"trusted_proxies: [10.0.0.1]", "", "[10.0.0.1/32]"},
		{"trusted_proxies: [10.0.0.1]", "SAYSO_TRUSTED_PROXIES=[]", "[]"},
	} {
		loaded, err := load(t, c.file, strings.Fields(c.env)...)
		if got := fmt.Sprint(loaded.Proxies(loaded.Listen)); err != nil || got != c.want {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}
