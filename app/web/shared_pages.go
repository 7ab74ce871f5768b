package web

import (
	"bytes"
	"crypto/rand"
	"hash/maphash"
	"html"
	"net/http"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"sayso/render"
	"sayso/render/locale"
	"sayso/store"
)

const (
	mostSharedPages = 64
	mostSharedBytes = 128_000 // of one page
)

// sharedPages keeps the first pages of open links, which crowds load at once and
// which are the same for all but for a nonce and a bot check. The link is still
// looked up at every visit, and a page is found by all that it was drawn from,
// so none is ever out of date. Drawing it for each visitor would nearly halve the rate.
type sharedPages struct {
	seed  maphash.Seed
	pages *lru.Cache[sharedKey, []byte]
	// gap stands in a page for a visitor's own value. No request can hold it by chance or design, as it never leaves the process.
	gap string
}

type sharedKey struct {
	token string
	basis uint64 // hashed, so that the cache holds no more than the pages
}

// basis is what an open link's first page is drawn from.
type basis struct {
	request store.Request
	content store.Content
	locale  locale.Locale
	zone    string
	minute  time.Time // a prefilled time of day goes by today's offset
}

// The gaps' names follow the gap.
const (
	nonceGap     = 'n'
	challengeGap = 'c'
)

func newSharedPages() *sharedPages {
	pages, _ := lru.New[sharedKey, []byte](mostSharedPages) // fails only on a size below 1
	return &sharedPages{maphash.MakeSeed(), pages, rand.Text()}
}

// showShared sends an open link's first page.
func (v *visit) showShared() error {
	page, err := v.sharedPage()
	if err != nil {
		return err
	}
	return v.html(http.StatusOK, func(body *bytes.Buffer) error {
		for {
			before, after, found := bytes.Cut(page, []byte(v.shared.gap))
			body.Write(before)
			if !found {
				return nil
			}
			page = after[1:]
			if after[0] == nonceGap {
				body.WriteString(v.link.NewNonce())
			} else {
				body.WriteString(html.EscapeString(string(v.challenge())))
			}
		}
	})
}

func (v *visit) sharedPage() ([]byte, error) {
	from := basis{v.link.Request, v.link.Content, *v.locale, v.zoneName(), v.link.Now.Truncate(time.Minute)}
	from.request.Answered, from.request.UploadBytes = 0, 0 // they change all the time, and are not shown
	key := sharedKey{v.token, maphash.Comparable(v.shared.seed, from)}
	if page, ok := v.shared.pages.Get(key); ok {
		return page, nil
	}
	view, err := v.freshPage()
	if err != nil {
		return nil, err
	}
	view.Nonce = v.shared.gap + string(nonceGap)
	if view.Challenge != "" {
		view.Challenge = v.shared.gap + string(challengeGap)
	}
	var page bytes.Buffer
	err = render.Form(view).Render(v.r.Context(), &page)
	if err == nil && page.Len() <= mostSharedBytes {
		key.token = strings.Clone(key.token) // or the cache would keep the whole line of the request
		v.shared.pages.Add(key, page.Bytes())
	}
	return page.Bytes(), err
}
