package admin

import (
	"net/http"
	"regexp"
	"time"

	"sayso/render/dashboard"
	"sayso/render/locale"
)

const (
	zoneCookie = "sayso_zone"
	// zoneLife is short, so that the script asks again after a journey.
	zoneLife = 24 * time.Hour
)

// times returns the zone in which a page shows all its times: the query's, which a cookie then keeps, or else that cookie's, or UTC.
// path is the page's own, below the dashboard.
func (v *visit) times(path string) dashboard.Times {
	times := dashboard.Times{Zone: time.UTC, Now: v.Clock.Now(), Path: v.root() + path, Query: v.r.URL.Query()}
	times.Query.Del("zone")
	times.Query.Del("done")
	if zone, picked := locale.Zone(v.r.URL.Query().Get("zone")); picked {
		times.Zone = zone
		v.Browsers.SetCookie(v.w, zoneCookie, "/admin", zone.String(), zoneLife)
		return times
	}
	cookie, err := v.r.Cookie(zoneCookie)
	if err != nil {
		times.Untold = v.r.Method == http.MethodGet && !v.r.URL.Query().Has("zone")
		return times
	}
	if zone, known := locale.Zone(cookie.Value); known {
		times.Zone = zone
	}
	return times
}

var utcInstant = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ`)

// inZone rewrites the times in an operation's message, which has them as a program reads them.
func (v *visit) inZone(message string, zone *time.Location) string {
	return utcInstant.ReplaceAllStringFunc(message, func(text string) string {
		instant, err := time.Parse(time.RFC3339, text)
		if err != nil {
			return text
		}
		return v.Locales.Pick().Moment(instant.In(zone))
	})
}
