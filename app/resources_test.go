package app_test

import (
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/wire"
)

func (a agent) read(uri string) *sdk.ResourceContents {
	a.t.Helper()
	return must(a.ReadResource(a.t.Context(), &sdk.ReadResourceParams{URI: uri}))(a.t).Contents[0]
}

func TestEveryExampleMakesARequestWithoutWarnings(t *testing.T) {
	s, _ := startWithMail(t, "SAYSO_BASE_URL=https://ask.example.org")
	a, introduction := s.agent(), s.send("GET", "/llms.txt", "").is(200).body
	contains(t, introduction, "https://ask.example.org/openapi.json")
	contains(t, a.read("sayso://guide/forms").Text, "| `slots` |")
	var examples int
	for _, r := range must(a.ListResources(t.Context(), nil))(t).Resources {
		if strings.HasPrefix(r.URI, "sayso://examples/") {
			examples++
			input := a.read(r.URI).Text
			equal(t, strings.Join(a.create(input).Warnings, "\n"), "")
			contains(t, introduction, input)
		}
	}
	equal(t, examples, 6)
}

func TestARequestAndItsFileAreResourcesOfTheirKey(t *testing.T) {
	s := start(t)
	a, c := s.agent(), s.create(withFile)
	var uris []string
	for i, content := range []string{"Hello", "\x89PNG\r\n\x1a\n"} {
		file := decode[wire.File](s.upload(c.Links[i].URL, "scan", []byte(content)).is(201))
		s.sendFile(c.Links[i].URL, file).is(201)
		uris = append(uris, "sayso://files/"+file.FileID)
		read := a.read(uris[i])
		equal(t, read.Text+string(read.Blob), content)
	}
	uris = append(uris, "sayso://requests/"+c.RequestID)
	contains(t, a.read(uris[2]).Text, `"status":"complete"`)
	other := s.as(s.newKey("other", wire.KeyInput{})).agent()
	for _, uri := range uris {
		_, err := other.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
		contains(t, err.Error(), "not found")
	}
}

func TestPromptsTakeTheirArguments(t *testing.T) {
	a := start(t).agent()
	prompts := must(a.ListPrompts(t.Context(), nil))(t).Prompts
	equal(t, len(prompts), 3)
	for _, p := range prompts {
		_, err := a.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: p.Name})
		contains(t, err.Error(), p.Arguments[0].Name)
		got := must(a.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: p.Name, Arguments: map[string]string{p.Arguments[0].Name: "the thing", "who": "Kim"}}))(t)
		for _, part := range []string{": the thing\n", ": Kim\n", `"title":`} {
			contains(t, got.Messages[0].Content.(*sdk.TextContent).Text, part)
		}
	}
}
