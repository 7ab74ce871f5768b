// Package assets embeds the files that ship inside the binary.
package assets

import "embed"

//go:generate go run ./gen

// Messages holds a folder of catalogues for each language.
//
//go:embed messages
var Messages embed.FS

// Places holds the names of countries and languages in each language, from Unicode's CLDR.
//
//go:embed places/*.json
var Places embed.FS

// Zones lists the IANA time zones, one a line.
//
//go:embed places/zones.txt
var Zones string

// Static holds what pages load: styles, scripts and the icon.
//
//go:embed static
var Static embed.FS
