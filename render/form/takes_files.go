package form

import "sayso/render/schema"

// TakesFiles reports whether some part of the schema, in any branch, asks for a file.
func (f *Form) TakesFiles() bool {
	for s := range f.graph.All() {
		if isFileFormat(s.Raw.Get("format").Str()) || Widget(schema.Hint(s.Raw, "widget").Str()) == Upload {
			return true
		}
	}
	return false
}

// TakesDataURLs reports whether one of those parts holds the file itself.
func (f *Form) TakesDataURLs() bool {
	for s := range f.graph.All() {
		if s.Raw.Get("format").Str() == "data-url" {
			return true
		}
	}
	return false
}

func isFileFormat(format string) bool { return format == "binary" || format == "data-url" }
