package config

// OAuth says where a client may have its user sent back to. "loopback" stands for this machine on any port.
type OAuth struct{ RedirectHosts []string }

func defaultOAuth() OAuth {
	return OAuth{RedirectHosts: []string{"loopback", "claude.ai", "chatgpt.com"}}
}

func (o *OAuth) settings() []setting {
	return []setting{
		{"oauth.redirect_hosts", into(&o.RedirectHosts, listOf(parseHost))},
	}
}
