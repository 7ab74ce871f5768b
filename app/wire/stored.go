package wire

import "github.com/go-json-experiment/json"

// Stored returns JSON that was checked before it was stored, or nil where none was.
func Stored(text string) JSON {
	if text == "" {
		return nil
	}
	return JSON(text)
}

// StoredList reads a list as Encode wrote it. Where none was stored, it is nil.
func StoredList[T any](text string) (list []T) {
	if text != "" {
		_ = json.Unmarshal([]byte(text), &list)
	}
	return list
}
