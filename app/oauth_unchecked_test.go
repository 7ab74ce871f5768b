package app_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// Neither host is in oauth.metadata_hosts, so nothing is dialled.
func TestAnUncheckedClientGetsWhatRegisteringWouldGiveIt(t *testing.T) {
	const home = "https://www.agents.example/cb"
	s := start(t, "SAYSO_OAUTH_METADATA_HOSTS=off", "SAYSO_OAUTH_REDIRECT_HOSTS=www.agents.example")
	c := s.clientAt("https://agents.example/client.json")
	lacks(t, c.consentPage("redirect_uri", home).is(200).says(unchecked, "Returns you to www.agents.example").body, "Vouched")
	c.redeem(c.enter(s.key.Key, "redirect_uri", home).sentBack().Get("code"), "redirect_uri", home).is(200)

	for _, elsewhere := range []string{"", callback, "https://agents.example/cb", "http://www.agents.example/cb", home + " " + home} {
		equal(t, c.consentPage("redirect_uri", elsewhere).is(400).header.Get("Location"), "")
	}
	s.clientAt("https://"+strings.Repeat("sign-in.", 12)+"example/client.json").consentPage("redirect_uri", home).is(400).says("host")
}

func TestNobodyVouchesForADocumentThatIsDueAndCannotBeAskedFor(t *testing.T) {
	s, p := startWithPublisher(t)
	c := s.clientAt(p.URL + "/client.json")
	c.consentPage().says("Vouched for by")
	p.answers(410, "")
	s.clock.Advance(time.Hour)
	for i := range 20 { // the host's turns
		s.clientAt(fmt.Sprintf("%s/%d.json", p.URL, i)).consentPage().is(400)
	}
	c.consentPage().says(unchecked)
}

func TestNobodyVouchesForWhichProgramOnADeviceAsks(t *testing.T) {
	s, p := startWithPublisher(t)
	s.clientAt(p.URL+"/client.json").consentPage().says("Vouched for by", "Any program on this device could give this name")
}
