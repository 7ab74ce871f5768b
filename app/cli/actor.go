package cli

import (
	"os"
	"os/user"
	"strconv"
	"strings"

	"sayso/app/identity"
)

// admin is who commands on the data directory act as, across all keys.
func (p *program) admin() identity.Principal { return identity.SystemUser(systemUser()) }

// systemUser names who runs this process, by what the system says. The environment has no say, since the caller chooses that.
func systemUser() string {
	name := userName(strconv.Itoa(os.Getuid()))
	if current, err := user.Current(); err == nil && os.Getuid() < 0 { // Windows has no numbers
		return current.Username
	}
	// Linux keeps who logged in, through sudo and su. It is this number where nobody did, as in a container.
	const nobody = "4294967295"
	login, err := os.ReadFile("/proc/self/loginuid")
	if id := strings.TrimSpace(string(login)); err == nil && id != nobody && userName(id) != name {
		return userName(id) + " as " + name
	}
	return name
}

// userName looks the name up in both directions, since for an id without an entry Go falls back on $USER.
func userName(id string) string {
	if byID, err := user.LookupId(id); err == nil {
		if byName, err := user.Lookup(byID.Username); err == nil && byName.Uid == id {
			return byName.Username
		}
	}
	return "uid " + id
}
