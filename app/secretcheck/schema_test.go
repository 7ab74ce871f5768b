package secretcheck_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sayso/app/secretcheck"
	"sayso/render/jsontree"
)

func parse(tb testing.TB, source string) *jsontree.Value {
	tb.Helper()
	v, err := jsontree.Parse([]byte(source))
	if err != nil {
		tb.Fatalf("%v in %.200s", err, source)
	}
	return v
}

// describe writes findings as "pointer: kind; pointer: kind".
func describe(findings []secretcheck.Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, f.Pointer+": "+f.Kind)
	}
	return strings.Join(parts, "; ")
}

func TestInSchemaReadsEveryKeyword(t *testing.T) {
	for _, tt := range []struct{ name, field, want string }{
		{"x", `{"format":"password"}`, "a password"},
		{"x", `{"x-sayso":{"placeholder":"Your PIN"}}`, "a PIN"},
		{"x", `{"x-runitby":{"placeholder":"4242 4242 4242 4242"}}`, "a card number"},
		{"x", `{"x-sayso":{"placeholder":"ghp_…"}}`, "an API key"},
		{"x", `{"x-sayso":{"placeholder":"sk-SK"}}`, ""},
		{"x", `{"pattern":"^4[0-9]{12}(?:[0-9]{3})?$"}`, "a card number"},
		{"x", `{"pattern":"^sk-[A-Za-z0-9]{48}$"}`, "an API key"},
		{"x", `{"pattern":"^-----BEGIN [A-Z ]*PRIVATE KEY-----"}`, "a private key"},
		{"x", `{"pattern":"^(?=.*[A-Z])(?=.*[0-9]).{8,}$"}`, "a password"},
		{"x", `{"pattern":"^[0-9]{16}$"}`, ""},
		{"x", `{"description":"Never share your PIN. Type your password here."}`, "a password"},
		{"password", `{"description":"Do not share your password with anyone."}`, "a password"},
		{"apiKey", `{"description":"For the design project."}`, "an API key"},
		{"privateKey", `{"description":"It must match the public half."}`, "a private key"},
		{"otp", `{"description":"To confirm the order."}`, "a one-time code"},
		{"PIN", `{"description":"From the letter to your email address."}`, "a PIN"},
		{"PIN", `{"description":"The six digits of your postal address."}`, ""},
		{"password", `true`, "a password"},
		{"password", `false`, ""},
		{"password", `{"type":"boolean"}`, ""},
		{"password", `{"type":["boolean","null"]}`, ""},
		{"password", `{"enum":["weak","strong"]}`, ""},
		{"password", `{"type":"string","format":"date"}`, ""},
		{"password", `{"type":"string","readOnly":true}`, ""},
		{"password", `{"type":"integer","maximum":5}`, ""},
		{"password", `{"anyOf":[{"type":"string"},{"type":"null"}]}`, "a password"},
		{"password", `{"anyOf":[{"type":"boolean"},{"type":"null"}]}`, ""},
		{"method", `{"oneOf":[{"const":1,"title":"Password"},{"type":"string","title":"Other"}]}`, ""},
		{"backupCodes", `{"type":"array","items":{"type":"string"}}`, "a one-time code"},
		{"backupCodes", `{"type":"array","items":{"enum":["printed","saved"]}}`, ""},
		{"apiKey", `{"type":"integer"}`, ""},
		{"cardNumber", `{"type":"integer"}`, "a card number"},
		{"cardNumber", `{"type":"string","maxLength":4}`, ""},
		{"cardNumber", `{"description":"Last four digits only."}`, ""},
		{"cardNumber", `{"description":"We store only the last four digits."}`, "a card number"},
		{"pin", `{}`, "a PIN"},
		{"pin", `{"title":"Where shall we meet?"}`, ""},
	} {
		want := ""
		if tt.want != "" {
			want = "/properties/" + tt.name + ": " + tt.want
		}
		schema := parse(t, fmt.Sprintf(`{"properties":{%q:%s}}`, tt.name, tt.field))
		if got := describe(secretcheck.InSchema(schema)); got != want {
			t.Errorf("%s %s: got %q, want %q", tt.name, tt.field, got, want)
		}
	}
}

func TestInSchemaPointsAtFields(t *testing.T) {
	for _, tt := range []struct{ name, schema, want string }{
		{"the root is a field", `{"type":"string","title":"Password"}`, ": a password"},
		{"in order, escaped", `{"properties":{"a/b":{"title":"CVV"},"ok":{},"otp":{}}}`,
			"/properties/a~1b: a card's security code; /properties/otp: a one-time code"},
		{"in rows", `{"properties":{"users":{"items":{"properties":{"pwd":{}}}}}}`, "/properties/users/items/properties/pwd: a password"},
		{"under a condition", `{"if":{"properties":{"cvv":{}}},"then":{"properties":{"otp":{}}}}`, "/then/properties/otp: a one-time code"},
		{"a rule for a boolean", `{"properties":{"otp":{"type":"boolean"}},"then":{"properties":{"otp":{"default":true}}}}`, ""},
		{"only required", `{"properties":{"otp":{"type":"boolean"}},"required":["otp","password"]}`, "/required/1: a password"},
		{"an open object", `{"additionalProperties":{"format":"password"}}`, "/additionalProperties: a password"},
		{"a group gives the clue", `{"properties":{"card":{"properties":{"number":{},"holder":{},"phoneNumber":{}}}}}`,
			"/properties/card/properties/number: a card number"},
		{"a group clears", `{"properties":{"loyaltyCard":{"properties":{"number":{}}},"address":{"properties":{"pinCode":{}}}}}`, ""},
		{"a group names it", `{"properties":{"password":{"properties":{"old":{},"hint":{}}}}}`, "/properties/password/properties/old: a password"},
		{"a heading asks", `{"description":"Type your password below.","properties":{"a1":{}}}`, ": a password"},
		{"a title asks", `{"title":"Enter your password","properties":{"reply":{}}}`, ": a password"},
		{"a heading names its subject", `{"title":"API key","properties":{"owner":{},"reason":{}}}`, ""},
		{"branches keep their own clues", `{"oneOf":[{"title":"Credit card","properties":{"number":{}}},{"title":"Invoice","properties":{"number":{}}}]}`,
			"/oneOf/0/properties/number: a card number"},
		{"a name and its definition", `{"properties":{"password":{"$ref":"#/$defs/s"},"city":{"$ref":"#/$defs/s"},"otp":{"$ref":"#/$defs/b"}},
			"$defs":{"s":{"type":"string"},"b":{"type":"boolean"}}}`, "/properties/password: a password"},
		{"a definition's name", `{"properties":{"x":{"$ref":"#/definitions/Api%20Key"}},"definitions":{"Api Key":{}}}`, "/properties/x: an API key"},
		{"a shared definition, once", `{"properties":{"a":{"$ref":"#/$defs/u"},"b":{"$ref":"#/$defs/u"}},"$defs":{"u":{"properties":{"pwd":{}}}}}`,
			"/$defs/u/properties/pwd: a password"},
		{"an unused definition", `{"properties":{"a":{}},"$defs":{"u":{"properties":{"pwd":{}}}}}`, ""},
		{"by anchor", `{"properties":{"x":{"$ref":"#s"}},"$defs":{"d":{"$anchor":"s","title":"Password"}}}`, "/properties/x: a password"},
		{"by id", `{"$id":"https://example.com/a/f","properties":{"x":{"$ref":"s#/$defs/e"}},"$defs":{"d":{"$id":"s","$defs":{"e":{"title":"CVV"}}}}}`,
			"/properties/x: a card's security code"},
		{"a loop", `{"properties":{"next":{"$ref":"#"},"self":{"$ref":"#/properties/self"},"pwd":{}}}`, "/properties/pwd: a password"},
		{"a broken reference", `{"properties":{"pwd":{"$ref":"#/nowhere"},"x":{"$ref":"%zz"}}}`, "/properties/pwd: a password"},
		{"not a schema", `[1,"password"]`, ""},
	} {
		if got := describe(secretcheck.InSchema(parse(t, tt.schema))); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestNilHoldsNothing(t *testing.T) {
	if found := append(secretcheck.InSchema(nil), secretcheck.InAnswer(nil)...); found != nil {
		t.Errorf("found %v", found)
	}
}

func TestPaddingCannotHideAField(t *testing.T) {
	var fields, definitions []string
	for i := range 1500 { // every field leads into a chain that forks at each link
		fields = append(fields, fmt.Sprintf(`"f%d":{"$ref":"#/$defs/d0"}`, i))
		definitions = append(definitions, fmt.Sprintf(`"d%d":{"anyOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]}`, i, i+1))
	}
	schema := parse(t, fmt.Sprintf(`{"properties":{%s,"last":{"$ref":"#/$defs/z"}},"$defs":{%s,"z":{"title":"Password"}}}`,
		strings.Join(fields, ","), strings.Join(definitions, ",")))
	want := []secretcheck.Finding{{Pointer: "/properties/last", Kind: "a password"}}
	if got := secretcheck.InSchema(schema); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkInSchema2000Fields(b *testing.B) {
	var fields []string
	for i := range 2000 { // no two texts are alike, so none is read from the cache
		fields = append(fields, fmt.Sprintf(`"deliveryNote%d":{"type":"string","title":"Delivery note %[1]d",
			"description":"Say where parcel %[1]d goes. Do not include your password."}`, i))
	}
	schema := parse(b, `{"properties":{`+strings.Join(fields, ",")+`}}`)
	b.ReportAllocs()
	for b.Loop() {
		if found := secretcheck.InSchema(schema); found != nil {
			b.Fatal(found[0])
		}
	}
}
