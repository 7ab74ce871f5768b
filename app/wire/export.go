package wire

// ExportInput asks for all of a request's responses as a file.
type ExportInput struct {
	Input `json:"-"`
	Target
	Format ExportFormat `json:"format,omitzero"`
}

// ExportFormat is an export's kind of file, and its extension.
type ExportFormat string

// The formats of an export. CSV is the default.
const (
	FormatCSV   ExportFormat = "csv"
	FormatJSONL ExportFormat = "jsonl"
)
