package gateway

import (
	"cmp"
	"slices"

	"sayso/app/gate"
	"sayso/app/rpc"
	"sayso/app/upstream"
)

// noteMember holds the gate's note in a structured result, since some clients show a model nothing else.
const noteMember = "sayso"

func textBlock(text string) rpc.JSON {
	return rpc.Encode(rpc.Object{"type": rpc.Encode("text"), "text": rpc.Encode(text)})
}

func toolError(text string) rpc.Object {
	return rpc.Object{"content": rpc.Encode([]rpc.JSON{textBlock(text)}), "isError": rpc.JSON("true")}
}

// present returns the tool's own reply with what the gate has to add, or else an error result that says why there is none.
func present(reply gate.Reply, tool upstream.Tool) (rpc.Object, error) {
	own, hasRun := rpc.Parse(reply.Result)
	note := "Sayso: " + reply.Next
	switch {
	case !hasRun:
		return toolError(reply.Next), nil
	case own.Error != nil:
		if reply.Next != "" {
			own.Error.Message += "\n" + note
		}
		return nil, own.Error
	case reply.Next == "":
		return own.Result, nil
	}
	own.Result["content"] = rpc.Encode(append(rpc.Get[[]rpc.JSON](own.Result, "content"), textBlock(note)))
	structured := rpc.Get[rpc.Object](own.Result, "structuredContent")
	if structured != nil && structured[noteMember] == nil && takesNote(tool.Object("outputSchema")) {
		structured[noteMember] = rpc.Encode(reply.Next)
		own.Result["structuredContent"] = rpc.Encode(structured)
	}
	return own.Result, nil
}

// takesNote reports whether a result with the note would still fit an output schema, once that has room for it.
func takesNote(schema rpc.Object) bool {
	has := func(keyword string) bool { return schema[keyword] != nil }
	intricate := []string{"$ref", "allOf", "anyOf", "oneOf", "if", "not", "const", "enum", "patternProperties", "propertyNames", "maxProperties"}
	return !slices.ContainsFunc(intricate, has) && schema.Object("properties")[noteMember] == nil
}

// withRoomForNote returns a tool as it is listed, unless its output schema forbids further members. A client would then refuse the result of a call that has run.
func withRoomForNote(listed rpc.JSON, tool upstream.Tool) rpc.JSON {
	schema := tool.Object("outputSchema")
	others := cmp.Or(string(schema["additionalProperties"]), string(schema["unevaluatedProperties"]))
	if others == "" || others == "true" || !takesNote(schema) {
		return listed
	}
	properties := schema.Object("properties")
	properties[noteMember] = rpc.JSON(`{"type":"string","description":"What an approver changed or said."}`)
	schema["properties"] = rpc.Encode(properties)
	tool["outputSchema"] = rpc.Encode(schema)
	return rpc.Encode(tool)
}
