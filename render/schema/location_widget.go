package schema

import "sayso/render/jsontree"

const locationProperties = `{
	"latitude": {"type": "number", "minimum": -90, "maximum": 90},
	"longitude": {"type": "number", "minimum": -180, "maximum": 180},
	"accuracy": {"type": "number", "minimum": 0}}`

// spellOutLocation gives an object with the location widget the properties
// that the widget fills in, so that all else can treat it as a group.
func spellOutLocation(v *jsontree.Value) {
	kind, own := v.Get("type").Str(), v.Get("properties")
	fits := (kind == "" || kind == "object") && v.Get("$ref") == nil && v.Get("allOf") == nil
	if Hint(v, "widget").Str() != "location" || !fits {
		return
	}
	properties, _ := jsontree.Parse([]byte(locationProperties))
	switch {
	case len(own.Members()) == 0:
		v.Set("properties", properties)
		require(v, "latitude")
		require(v, "longitude")
	case own.Get("latitude") != nil && own.Get("accuracy") == nil && v.Get("additionalProperties") == nil:
		own.Set("accuracy", properties.Get("accuracy"))
	}
}
