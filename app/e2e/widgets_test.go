package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// allowLocation answers the browser's question for the person.
func (p *tab) allowLocation(setting browser.PermissionSetting) {
	p.t.Helper()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "geolocation"}, Setting: setting, BrowserContextID: chromedp.FromContext(p.ctx).BrowserContextID,
	})
	if err != nil {
		p.t.Fatal(err)
	}
	command(p, emulation.SetGeolocationOverride, emulation.SetGeolocationOverrideParams{Latitude: new(52.52), Longitude: new(-13.405), Accuracy: new(20.0)})
}

// tabTo presses Tab until a control has the focus, which must show.
func (p *tab) tabTo(path string) {
	p.t.Helper()
	for range 20 {
		p.press(kb.Tab)
		if read[bool](p, "document.activeElement === person.control($[0])", path) {
			want(p, true, `[document.activeElement, document.activeElement.parentElement].some((e) => getComputedStyle(e).outlineStyle !== "none")`)
			return
		}
	}
	p.t.Fatalf("Tab does not lead to %q", path)
}

// wantTrip checks the answer that each way of filling in widgets.json gives.
func wantTrip(t *testing.T, r request) {
	t.Helper()
	response := r.response()
	if len(response.Files) != 1 {
		t.Fatalf("got %d files, want 1", len(response.Files))
	}
	wantJSON(t, response.Data, fmt.Sprintf(`{
		"name": "Jordan Lee", "country": "DE", "language": "fr", "timezone": "Asia/Tokyo",
		"home": {"latitude": 52.520000, "longitude": -13.405000, "accuracy": 20}, "photo": %q,
		"coming": true, "travel": "car", "room": "Double", "stay": ["2027-04-12", "2027-04-15"],
		"calls": ["2027-03-01T15:30:00Z"], "budget": 1250.50, "guests": [{"fullName": "Sam"}],
		"food": ["Vegan", "No nuts"], "activities": ["Sailing", "Hiking"], "pace": 100, "lastYear": 4,
		"shirt": "#ff8800", "notes": "Two\nlines", "agree": true}`, response.Files[0].FileID))
}

func TestEveryWidgetByTouch(t *testing.T) {
	t.Parallel()
	r := serve(t).create(testdata("widgets.json"))
	p := open(t, r.Link)
	p.allowLocation(browser.PermissionSettingGranted)

	p.see("0 of 22 answered")
	p.fill("Name", "Jordan Lee")
	p.search("Country", "germ", "Germany")
	p.search("Language", "fr", "French")
	p.search("Time zone", "tokyo", "Asia/Tokyo")
	p.see("4 of 22 answered")
	p.tap("Use my location")
	p.wantValue("Latitude", "52.520000")
	p.attach("Photo", "me.png", []byte("a picture"))
	p.see("me.png")
	p.tap("Yes")
	p.tap("Car")
	p.choose("Room", "Double")
	p.key("From", "04122027")
	p.key("To", "04152027")
	p.tap("15:30")
	p.fill("Budget", "1,250.50")
	p.tap("Guests > Add")
	p.fill("Full name", "Sam")
	p.tap("Vegan")
	p.tap("No nuts")
	for _, activity := range []string{"Cooking", "Sailing", "Hiking", "Cooking"} { // the second tap takes it out
		p.tap(activity)
	}
	end := read[[2]float64](p, `{
		const slider = document.querySelector("[type=range]");
		return [slider.getBoundingClientRect().right - 2, person.reach(slider)[1]];
	}`)
	p.do(chromedp.MouseClickXY(end[0], end[1]))
	p.wantValue("Free time, in percent", "100")
	p.tap("How was last year? > 4")
	want(p, true, `{ // the picker's dialog is the system's
		const picker = document.querySelector("[type=color]");
		picker.value = "#ff8800";
		return picker.dispatchEvent(new Event("input", {bubbles: true}));
	}`)
	p.fill("Notes", "Two\nlines")
	p.tap("I have read the travel policy")
	p.send()

	p.see("Germany", "me.png", "12 April 2027")
	wantTrip(t, r)
}

func TestEveryWidgetByKeyboard(t *testing.T) {
	t.Parallel()
	r := serve(t).create(testdata("widgets.json"))
	p := device{Width: 1280}.open(t, r.Link)
	p.allowLocation(browser.PermissionSettingGranted)
	at := func(path string, keys ...string) {
		t.Helper()
		p.tabTo(path)
		p.press(keys...)
	}

	at("Name", "Jordan Lee")
	at("Country", "ge", kb.ArrowDown, kb.Enter) // past Georgia
	p.wantValue("Country", "Germany")
	at("Language", "french")
	at("Time zone", "tokyo", kb.Enter)
	at("Use my location", kb.Enter)
	p.wantValue("Latitude", "52.520000")
	at("Photo")
	p.attach("Photo", "me.png", []byte("a picture"))
	p.wantFocus("Photo > Remove")
	at("Yes", " ")
	at("Train", kb.ArrowDown)
	at("Room", "D")
	at("From", "04122027")
	at("To", "04152027")
	at("15:30", " ")
	at("Budget", "1250.50")
	at("Guests > Add", kb.Enter)
	p.wantFocus("Full name")
	p.press("Sam")
	at("Vegan", " ")
	at("No nuts", " ")
	at("Sailing", " ")
	p.do(chromedp.KeyEvent(kb.Tab+kb.Tab, chromedp.KeyModifiers(kb.ModifierShift)))
	p.press(" ")
	at("Sailing", kb.Tab, kb.End)
	at("How was last year? > 1", kb.ArrowRight, kb.ArrowRight, kb.ArrowRight)
	at("Shirt colour", "#ff8800")
	at("Notes", "Two", kb.Enter, "lines")
	at("I have read the travel policy", " ")
	at("Send", kb.Enter)

	p.see("Thank you")
	wantTrip(t, r)
}

func TestEveryWidgetWithoutJavaScript(t *testing.T) {
	t.Parallel()
	r := serve(t).create(testdata("widgets.json"))
	p := device{NoScript: true}.open(t, r.Link)

	p.miss("Use my location")
	p.fill("Name", "Jordan Lee")
	p.choose("Country", "Germany")
	p.choose("Language", "French")
	p.choose("Time zone", "Asia/Tokyo")
	p.fill("Latitude", "52.520000")
	p.fill("Longitude", "-13.405000")
	p.fill("Accuracy in metres", "20")
	p.attach("Photo", "me.png", []byte("a picture"))
	p.tap("Yes")
	p.tap("Car")
	p.choose("Room", "Double")
	p.key("From", "04122027")
	p.key("To", "04152027")
	p.tap("15:30")
	p.fill("Budget", "1250.50")
	p.tap("Guests > Add")
	p.fill("Full name", "Sam")
	p.tap("Vegan")
	p.tap("No nuts")
	p.fill("Sailing", "1")
	p.fill("Hiking", "2")
	p.fill("Free time, in percent", "100")
	p.tap("How was last year? > 4")
	p.fill("Shirt colour", "#ff8800")
	p.fill("Notes", "Two\nlines")
	p.tap("Send")
	p.wantError("I have read the travel policy", "Tick this box to continue")
	p.tap("I have read the travel policy")
	p.send()

	wantTrip(t, r)
}

func TestAWidgetLeftAloneGivesNoValue(t *testing.T) {
	t.Parallel()
	r := serve(t).create(testdata("widgets.json"))
	p := open(t, r.Link)

	p.miss("No answer")
	p.fill("Name", "Jordan")
	p.search("Country", "peru", "Peru")
	p.fill("Country", "")
	p.press(kb.Tab)
	p.tap("Yes")
	p.tap("Train")
	p.tap("Travel > No answer")
	p.tap("How was last year? > 2")
	p.tap("How was last year? > No answer")
	p.tap("I have read the travel policy")
	p.send()

	r.wantAnswer(`{"name":"Jordan","coming":true,"agree":true}`)
}

func TestALocationThatIsWithheldCanBeTyped(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(`{"type":"object","title":"Where","x-sayso":{"widget":"location"}}`)
	p := open(t, r.Link)
	p.allowLocation(browser.PermissionSettingDenied)

	p.tap("Use my location")
	p.see("Your location is not available")
	p.fill("Latitude", "48.85")
	p.fill("Longitude", "2.35")
	p.send()

	r.wantAnswer(`{"latitude":48.85,"longitude":2.35}`)
}

func TestAPhoneKeypadCanGiveAMinus(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(`{"type":"object","required":["change"],"properties":{"change":{"type":"number"}}}`)
	p := open(t, r.Link)

	p.tap("Change")
	p.tap("±")
	p.wantFocus("Change")
	p.press("4.5")
	p.settle()
	p.wantError("Change", "")
	p.send()

	r.wantAnswer(`{"change":-4.5}`)
}

func TestAFirstLoadIsLight(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).create(testdata("shipping.json")).Link)
	read[string](p, `fetch(document.querySelector("[rel=icon]").href).then((icon) => icon.text())`) // without a window, nothing asks for it
	p.settle()

	p.mu.Lock()
	defer p.mu.Unlock()
	t.Logf("%.0f bytes in %d responses", p.received, len(p.fetched))
	if p.received > 30_000 || p.received < 5_000 {
		t.Errorf("a five-field form took %.0f bytes, want a plausible count up to 30 KB", p.received)
	}
	if slices.ContainsFunc(p.fetched, func(address string) bool { return strings.HasSuffix(address, "/widget.js") }) {
		t.Errorf("a form without widgets loaded their scripts: %q", p.fetched)
	}
}

func TestAFirstLoadWithTheBotCheckIsLight(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).create(`{"title":"Seats","audience":{"kind":"open"},"schema":`+contact+`}`).Link)
	want(p, true, `document.documentElement.classList.contains("has-proof")`)
	p.settle()

	p.mu.Lock()
	defer p.mu.Unlock()
	t.Logf("%.0f bytes in %d responses", p.received, len(p.fetched))
	if p.received > 30_000 {
		t.Errorf("an open link took %.0f bytes, want up to 30 KB", p.received)
	}
}

func TestEachFieldAsksForItsKeyboard(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).ask(`{"type":"object","properties":{
		"email":{"type":"string","format":"email"},"phone":{"type":"string","format":"tel"},"site":{"type":"string","format":"uri"},
		"seats":{"type":"integer","minimum":1},"price":{"type":"number","minimum":0}}}`).Link)

	for label, keyboard := range map[string]string{"Email": "email", "Phone": "tel", "Site": "url", "Seats": "numeric", "Price": "decimal"} {
		want(p, keyboard, "person.control($[0]).inputMode || person.control($[0]).type", label)
	}
	want(p, "email tel", `person.control("Email").autocomplete + " " + person.control("Phone").autocomplete`)
}
