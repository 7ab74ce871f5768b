package form

import (
	"slices"
	"strings"
	"unicode"
)

// words splits a key at underscores, hyphens and changes of case.
func words(key string) []string {
	var spaced strings.Builder
	runes := []rune(key)
	for i, r := range runes {
		if i > 0 {
			before := runes[i-1]
			endsAcronym := unicode.IsUpper(before) && i+1 < len(runes) && unicode.IsLower(runes[i+1])
			if unicode.IsUpper(r) && (unicode.IsLower(before) || unicode.IsDigit(before) || endsAcronym) ||
				unicode.IsDigit(r) && unicode.IsLower(before) && i > 2 {
				spaced.WriteByte(' ')
			}
		}
		if r == '_' || r == '-' && !strings.Contains(key, " ") {
			r = ' '
		}
		spaced.WriteRune(r)
	}
	return strings.Fields(spaced.String())
}

// labelFor makes a key readable: shipTo becomes "Ship to".
func labelFor(key string) string {
	if strings.Contains(key, " ") { // already written for people
		return key
	}
	list := words(key)
	for i, word := range list {
		runes := []rune(word)
		if i == 0 {
			runes[0] = unicode.ToUpper(runes[0])
		} else if len(runes) > 1 && !unicode.IsUpper(runes[1]) {
			runes[0] = unicode.ToLower(runes[0])
		}
		list[i] = string(runes)
	}
	if len(list) == 0 {
		return key
	}
	return strings.Join(list, " ")
}

// purpose is what a key's name says about its field.
type purpose struct {
	autocomplete string
	long         bool // it takes several lines
}

// purposeOf recognises the usual names of personal details and of free text.
func purposeOf(key string) purpose {
	list := words(strings.ToLower(strings.Join(words(key), " ")))
	switch strings.Join(list, "") {
	case "name", "fullname", "yourname":
		return purpose{autocomplete: "name"}
	case "firstname", "givenname", "forename":
		return purpose{autocomplete: "given-name"}
	case "lastname", "familyname", "surname":
		return purpose{autocomplete: "family-name"}
	case "email", "emailaddress":
		return purpose{autocomplete: "email"}
	case "phone", "phonenumber", "telephone", "tel", "mobile":
		return purpose{autocomplete: "tel"}
	case "address", "shippingaddress", "billingaddress":
		return purpose{autocomplete: "street-address", long: true}
	case "street", "streetaddress", "address1", "addressline1", "line1":
		return purpose{autocomplete: "address-line1"}
	case "address2", "addressline2", "line2":
		return purpose{autocomplete: "address-line2"}
	case "city", "town":
		return purpose{autocomplete: "address-level2"}
	case "province", "county":
		return purpose{autocomplete: "address-level1"}
	case "postalcode", "postcode", "zip", "zipcode":
		return purpose{autocomplete: "postal-code"}
	case "country":
		return purpose{autocomplete: "country-name"}
	case "company", "organization", "organisation", "employer":
		return purpose{autocomplete: "organization"}
	case "jobtitle":
		return purpose{autocomplete: "organization-title"}
	case "text", "body", "content", "summary":
		return purpose{long: true}
	case "birthday", "birthdate", "dateofbirth", "dob":
		return purpose{autocomplete: "bday"}
	}
	if slices.Contains(list, "multiline") {
		return purpose{long: true}
	}
	if len(list) > 0 {
		switch list[len(list)-1] {
		case "comment", "comments", "notes", "note", "message", "description", "details", "feedback", "reason", "bio", "instructions":
			return purpose{long: true}
		}
	}
	return purpose{}
}
