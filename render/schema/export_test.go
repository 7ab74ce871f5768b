package schema

import "sayso/render/jsontree"

// KeywordNames are all the keywords that the normaliser knows.
var KeywordNames = keywordNames

// HasRule reports whether a keyword can make a value fail.
func HasRule(keyword string) bool { return keywords[keyword].isRule() }

// RespellAll is Respelled in place, and without its shortcut.
var RespellAll = respell

// Normalised returns the document that a graph would be made of, or nil if the schema is refused before that.
func Normalised(source string, reading Reading) *jsontree.Value {
	doc, refusal := readDocument([]byte(source), reading)
	if refusal != nil {
		return nil
	}
	return doc.normal
}
