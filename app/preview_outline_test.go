package app_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/app/wire"
)

func TestAPreviewOutlinesWhatIsToBeApproved(t *testing.T) {
	a := start(t).agent()
	outline := func(approval string) string {
		const input = `{"title":"Refund?","schema":{"properties":{"note":{"type":"string"}}},"approval":%s}`
		return decode[wire.Preview](a.call("previewRequest", input, approval).is(200)).Outline
	}
	equal(t, outline(`{"reason":"It broke.\nSee the photo.","details":{"order":"7","amount":120.50,"lines":[{"sku":"a\nb"}],"tags":[]}}`), `Refund?
Approve or decline: 1 of 1 must approve.
Reason: It broke.
  See the photo.
Details:
  order: "7"
  amount: 120.50
  lines:
    1:
      sku: "a\nb"
  tags: []
- Note (textarea, optional)
`)
	contains(t, outline(`{"details":"DROP TABLE t"}`), "must approve.\nDetails: \"DROP TABLE t\"\n- Note")
	contains(t, outline(`{}`), "must approve.\n- Note")

	long := outline(fmt.Sprintf(`{"reason":%q,"details":{"diff":%[1]q,"amount":5,"rows":[%s0]}}`, strings.Repeat("é", 20_000), strings.Repeat("0,", 5000)))
	contains(t, long, "é… and more\n  amount: 5\n")
	contains(t, long, "… and more\n- Note")
}
