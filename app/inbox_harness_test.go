package app_test

import (
	"encoding/base64"
	"html"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"sayso/app/identity/providertest"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

// browser keeps its cookies, and follows redirects within the site.
type browser struct {
	s   *site
	jar *cookiejar.Jar
}

func (s *site) browser() browser { return browser{s, must(cookiejar.New(nil))(s.t)} }

// once sends a request, and leaves a redirect as it is. Without a form it is a GET.
func (b browser) once(target string, form url.Values, headers ...string) reply {
	b.s.t.Helper()
	address := must(url.Parse(b.s.url + must(url.Parse(target))(b.s.t).RequestURI()))(b.s.t)
	var cookies []string
	for _, cookie := range b.jar.Cookies(address) {
		cookies = append(cookies, cookie.String())
	}
	headers = append(headers, "Cookie", strings.Join(cookies, "; "))
	var r reply
	if form == nil {
		r = b.s.send("GET", target, "", headers...)
	} else {
		r = b.s.post(target, form, headers...)
	}
	b.jar.SetCookies(address, (&http.Response{Header: r.header}).Cookies())
	return r
}

func (b browser) post(target string, form url.Values) reply {
	b.s.t.Helper()
	r := b.once(target, form)
	if onward := r.header.Get("Location"); strings.HasPrefix(onward, "/") {
		return b.get(onward)
	}
	return r
}

func (b browser) get(target string) reply {
	b.s.t.Helper()
	return b.post(target, nil)
}

// decide picks a choice on an approval's page, and sends it.
func (b browser) decide(link, choice string) reply {
	b.s.t.Helper()
	return b.post(link, b.get(link).is(200).page().Pick(choice).Submit())
}

// href returns where the link with a text leads.
func (r reply) href(text string) string {
	r.t.Helper()
	match := regexp.MustCompile(`href="([^"]*)"[^>]*>` + regexp.QuoteMeta(html.EscapeString(text)) + `</a>`).FindStringSubmatch(r.body)
	if match == nil {
		r.t.Fatalf("no link %q in %.3000s", text, r.page().Text())
	}
	return html.UnescapeString(match[1])
}

// titlesIn returns those in a section of the inbox, in order.
func (r reply) titlesIn(section string) string {
	r.t.Helper()
	_, rest, _ := strings.Cut(r.is(200).body, `id="`+section+`"`)
	list, _, _ := strings.Cut(rest, "</section>")
	var titles []string
	for _, match := range regexp.MustCompile(`<h3[^>]*>(?:<a [^>]*>)?([^<]*)`).FindAllStringSubmatch(list, -1) {
		titles = append(titles, match[1])
	}
	return strings.Join(titles, ", ")
}

var inboxLink = regexp.MustCompile(`http\S+/inbox/sign-in/\S+`)

func inboxLinksTo(server *mailtest.Server, address string) (links []string) {
	for _, m := range server.To(address) {
		if link := inboxLink.FindString(m.Text); link != "" {
			links = append(links, link)
		}
	}
	return links
}

// inboxLink asks for one, and waits for its mail.
func (s *site) inboxLink(server *mailtest.Server, address, next string) string {
	s.t.Helper()
	before := len(inboxLinksTo(server, address))
	s.post("/inbox/sign-in", url.Values{"email": {address}, "next": {next}}).is(200)
	s.eventually("the sign-in link", func() bool { return len(inboxLinksTo(server, address)) > before })
	return inboxLinksTo(server, address)[before]
}

// byMail returns a browser that has signed in to the inbox of someone at acme.example.
func (s *site) byMail(server *mailtest.Server, name string) browser {
	s.t.Helper()
	b, link := s.browser(), s.inboxLink(server, atAcme(name), "")
	b.post(link, b.get(link).page().Press("Sign in")).is(200).says("Signed in as " + atAcme(name))
	return b
}

// startWithProvider has mail too.
func startWithProvider(t *testing.T, env ...string) (*site, *mailtest.Server, *providertest.Provider) {
	t.Helper()
	provider := providertest.Start(t)
	s, server := startWithMail(t, append(provider.Env(), env...)...)
	provider.Now = s.clock.Now
	return s, server, provider
}

const toProvider = "/inbox/sign-in/provider"

// leaveFor follows a link to the provider, signs in there, and returns the address that leads back.
func (b browser) leaveFor(provider *providertest.Provider, link string, account providertest.Account) string {
	b.s.t.Helper()
	return provider.SignIn(b.once(link, nil).is(303).header.Get("Location"), account)
}

func account(name string) providertest.Account { return providertest.Account{Email: atAcme(name)} }

// atProvider is byMail by way of the provider.
func (s *site) atProvider(provider *providertest.Provider, name string) browser {
	s.t.Helper()
	b := s.browser()
	b.get(b.leaveFor(provider, toProvider, account(name))).is(200).says("Signed in as " + atAcme(name))
	return b
}

// askToApprove makes an approval for people at acme.example, with further members of the request.
func (s *site) askToApprove(title, verify, more string, names ...string) wire.Created {
	s.t.Helper()
	var people []string
	for _, name := range names {
		people = append(people, `{"email":"`+atAcme(name)+`"}`)
	}
	return s.create(`{"title":"` + title + `","approval":{"verify":"` + verify + `"},` + more + `"audience":{"recipients":[` + strings.Join(people, ",") + `]}}`)
}

// signedReceipt returns what the receipt of an approval says.
func (s *site) signedReceipt(c wire.Created) wire.Receipt {
	s.t.Helper()
	signed := decode[wire.Signed](s.api("GET", "/v1/requests/"+c.RequestID+"/receipt", "").is(200))
	return decode[wire.Receipt](reply{t: s.t, body: string(must(base64.RawURLEncoding.DecodeString(strings.Split(signed.Receipt, ".")[1]))(s.t))})
}
