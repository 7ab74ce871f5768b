package render

import (
	"sayso/render/form"
	"sayso/render/locale"
)

// The inputs of the checks for secrets and for bots.
const (
	InputNotSecret  = "not-secret"
	InputSecretSeen = "secret-seen" // keeps that box on the page while it is unticked, and says what it is about
	InputSolution   = "solution"
	InputHoneypot   = "subject"
)

// What the box for saying that something is no secret may be about.
const (
	SecretInAnswer  = "answer"
	SecretInDecline = "decline"
)

// CommentNode is a box for a person's own words.
func CommentNode(label, text string) *form.Node {
	return &form.Node{Kind: form.Input, Widget: form.Textarea, ID: InputComment, Name: InputComment, Label: label, Optional: true, Text: text}
}

// NotSecretNode is the box with which a person says that what they typed is no secret.
func NotSecretNode(l *locale.Locale, subject string, ticked bool) *form.Node {
	return &form.Node{
		Kind: form.One, Widget: form.Checkbox, ID: InputNotSecret, Name: InputNotSecret, Label: l.T("secret.confirm"),
		Options: []form.Option{{Value: "1", Chosen: ticked}}, Hidden: []form.Hidden{{Name: InputSecretSeen, Value: subject}},
	}
}
