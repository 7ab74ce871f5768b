package form

import (
	"slices"
	"strings"
)

// purpose is what a key's name says about its field.
type purpose struct {
	autocomplete string
	long         bool // it takes several lines
	code         bool // it is a reference, and no prose
	coordinate   bool // 52.520 has no thousands in any language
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
	case "latitude", "longitude", "lat", "lon", "lng":
		return purpose{coordinate: true}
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
		case "code", "id", "number", "no", "ref", "reference", "sku", "iban", "bic", "vat", "isbn", "username", "phone", "mobile", "fax", "email", "url", "website":
			return purpose{code: true}
		}
	}
	return purpose{}
}
