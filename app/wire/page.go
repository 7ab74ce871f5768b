package wire

// PageInput asks for a page of a list.
type PageInput struct {
	Input  `json:"-"`
	Cursor string `json:"cursor,omitzero"`
	Limit  *int   `json:"limit,omitzero"`
}
