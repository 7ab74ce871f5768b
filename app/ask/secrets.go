package ask

import (
	"net/url"
	"strings"

	"sayso/app/fault"
	"sayso/app/secretcheck"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/render/schema"
)

const secretAdvice = "This asks for %s, and Sayso does not let a form collect secrets. Remove it, and have the person enter that with the service " +
	"that it belongs to, such as on a payment or sign-in page. If no secret is meant, reword it."

// prose is text for a request's own words, which must not ask for a secret.
func (v *requestReview) prose(pointer, text string) string {
	return v.harmless(pointer, v.Text(pointer, text, maxText))
}

func (v *requestReview) harmless(pointer, text string) string {
	if kind := secretcheck.InText(text); kind != "" {
		v.Faults.AddAs(fault.AsksForSecret, pointer, secretAdvice, kind)
	}
	return text
}

// harmlessValue is for data, which asks for nothing unless it is a sentence: a topic may well be "Password".
func (v *requestReview) harmlessValue(pointer, text string) string {
	if strings.Count(text, " ") < 2 {
		return text
	}
	return v.harmless(pointer, text)
}

// checkSchema looks at what a schema asks, where form looks at how. f is its form, or nil if it was refused.
func (v *requestReview) checkSchema(source string, f *form.Form) {
	var parsed *jsontree.Value
	switch {
	case source == "":
		return
	case f != nil:
		parsed = f.Written()
	default:
		parsed, _ = jsontree.Parse([]byte(source)) // nil where that is why it was refused
	}
	parsed = schema.Respelled(parsed)
	v.pastSlots("/schema", parsed)
	for _, found := range secretcheck.InSchema(parsed) {
		v.Faults.AddAs(fault.AsksForSecret, "/schema"+found.Pointer, secretAdvice, found.Kind)
	}
}

// secretsIn returns a fault where a person seems to have typed a secret. What was prefilled they did not type.
func secretsIn(l *Link, answer *form.Answer, comment string) error {
	const advice = `This looks like %s. Remove it, or send it again with "notSecret":true if it is none. Nothing was stored.`
	var faults fault.List
	if answer != nil {
		for _, found := range secretcheck.InAnswer(answer.Data) {
			if !l.Prefill().Find(found.Pointer).Equal(answer.Data.Find(found.Pointer)) {
				faults.AddAs(fault.LooksLikeSecret, found.Pointer, advice, found.Kind)
			}
		}
	}
	for _, found := range secretcheck.InAnswer(jsontree.NewString(comment)) {
		faults.AddAs(fault.LooksLikeSecret, CommentPointer, advice, found.Kind)
	}
	return faults.Err()
}

// withoutSecrets is for a page that is stored as it was posted. Fields that are hidden, or stand beside a refusal, are in no answer that was checked.
// What stands in one of the checked values is kept: there its field's name may have shown it to be, say, an order number.
func withoutSecrets(post url.Values, checked ...*jsontree.Value) url.Values {
	harmless, kept := map[string]bool{}, url.Values{}
	for _, value := range checked {
		noteScalars(value, harmless)
	}
	for name, texts := range post {
		for _, text := range texts {
			if harmless[withoutSeparators(text)] || len(secretcheck.InAnswer(jsontree.NewString(text))) == 0 {
				kept.Add(name, text)
			}
		}
	}
	return kept
}

func noteScalars(v *jsontree.Value, texts map[string]bool) {
	if v.Is(jsontree.String) || v.Is(jsontree.Number) {
		texts[withoutSeparators(v.Text)] = true
	}
	for _, item := range v.List() {
		noteScalars(item, texts)
	}
	for _, m := range v.Members() {
		noteScalars(m.Value, texts)
	}
}

// withoutSeparators makes a number as it was typed equal to the one that was read from it.
func withoutSeparators(text string) string { return separators.Replace(digitsOf(text)) }

var separators = strings.NewReplacer(",", "", ".", "", "'", "")
