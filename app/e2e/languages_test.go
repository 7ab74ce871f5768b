package e2e

import (
	"strings"
	"testing"
)

func TestAPageInTheBrowsersLanguage(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(`{"type":"object","required":["preis","land"],"properties":{
		"preis":{"type":"number","minimum":0.5},"land":{"type":"string","x-sayso":{"widget":"country"}}}}`)
	p := device{Language: "de-DE,en"}.open(t, r.Link)

	p.fill("Preis", "0")
	p.search("Land", "oster", "Österreich")
	p.wantError("Preis", "Geben Sie eine Zahl ab 0,5 ein")
	p.fill("Preis", "1.234,5")
	p.tap("Senden")

	p.see("Vielen Dank", "Österreich")
	r.wantAnswer(`{"preis":1234.5,"land":"AT"}`)
}

func TestEveryLanguageFitsANarrowPhone(t *testing.T) {
	t.Parallel()
	s := serve(t)
	p := device{Width: 320, Language: "ko"}.open(t, s.URL)
	for lang, send := range map[string]string{"es": "Enviar", "pt": "Enviar", "fr": "Envoyer", "de": "Senden", "it": "Invia", "ja": "送信", "zh": "提交"} {
		body := strings.Replace(filledIn, `{"name": "Jordan Lee"}`, `{"locale":"`+lang+`"}`, 1)
		p.visit(s.create(`{"locale":"en",` + body[1:]).Link) // the recipient's comes first
		p.tap(send)

		want(p, lang+" summary", `document.documentElement.lang + " " + document.activeElement.id`)
		p.wantToFit()
		p.wantLargeTargets()
	}
}

func TestRightToLeftTextKeepsItsDirection(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).create(`{"title":"إلى أين نرسله؟","requester":"מאיה 2","schema":{"type":"string","title":"العنوان"}}`).Link)

	p.fill("العنوان", "شارع النيل 12")
	want(p, 3, `document.querySelectorAll(":is(h1, label[for=f], input):dir(rtl)").length`)
	p.send()

	p.see("sent to \u2068מאיה 2\u2069.")
	want(p, 1, `document.querySelectorAll("dd:dir(rtl)").length`)
}
