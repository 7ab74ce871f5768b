package schema_test

import (
	"testing"

	"sayso/render/schema"
)

const fiveFields = `{"type":"object","description":"Desk order","required":["name","email","size"],"properties":{
	"name":{"type":"string","title":"Your name","maxLength":100},"email":{"type":"string","format":"email"},
	"size":{"enum":["small","medium","large"]},"quantity":{"type":"integer","minimum":1,"maximum":50},
	"notes":{"type":"string","description":"Anything that we should know","maxLength":2000}}}`

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		if _, err := schema.Compile([]byte(fiveFields), schema.Reading{}); err != nil {
			b.Fatal(err)
		}
	}
}
