package schema

import (
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// switchOffMetaSchema keeps the compiler from checking documents against draft 2019-09's meta-schema, which costs
// more than all else in Compile together. The compiler has no option for that, but it hands out the meta-schema
// that it uses, and a schema can be set to pass every value. This holds for the whole process.
//
// The compiler panics on a keyword of the wrong type, so it must be given nothing but the normaliser's output. That is
// built from checked values alone. TestNormalisedSchemasMeetTheMetaSchema and FuzzNormalise hold it to the real meta-schema.
var switchOffMetaSchema = sync.OnceFunc(func() {
	meta := jsonschema.MustCompile(jsonschema.Draft2019.URL())
	meta.Always = new(true)
})
