package sheet_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/language"

	"sayso/app/sheet"
	"sayso/app/wire"
	"sayso/render/form"
)

func file(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func optionsFor(t testing.TB, schema string) sheet.Options {
	t.Helper()
	f, err := form.Compile([]byte(schema))
	if err != nil {
		t.Fatal(err)
	}
	return sheet.Options{Form: f, MostPeople: 1000, Now: time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)}
}

func withFields(t testing.TB, properties string) sheet.Options {
	return optionsFor(t, `{"type":"object","properties":{`+properties+`}}`)
}

// outcome has a line for each person, or else the error.
func outcome(text string, options sheet.Options) string {
	list, err := sheet.Read(strings.NewReader(text), options)
	if err != nil {
		return "refused: " + err.Error()
	}
	var lines []string
	for _, p := range list.People {
		lines = append(lines, strings.TrimRight(strings.Join([]string{p.Name, p.Email, p.Locale, p.TimeZone, string(p.Prefill)}, "|"), "|"))
	}
	return strings.Join(lines, "\n")
}

func reads(t *testing.T, text string, options sheet.Options, want string) {
	t.Helper()
	if got := outcome(text, options); got != want {
		t.Errorf("%q gave\n%s\nwant\n%s", text, got, want)
	}
}

func refuses(t *testing.T, text string, options sheet.Options, want string) {
	t.Helper()
	if got := outcome(text, options); !strings.HasPrefix(got, "refused: ") || !strings.Contains(got, want) {
		t.Errorf("%.200q gave\n%s\nwant a refusal with\n%s", text, got, want)
	}
}

func TestASheetGivesTheSamePeopleHoweverItWasSaved(t *testing.T) {
	const want = `Kim Lee|kim@example.com|en|America/New_York|{"size":"s","start":"2027-03-25","budget":1250.5,"remote":true,"note":"Desk 4, by the window"}
Jürgen Müller|juergen@example.de|de|Europe/Berlin|{"size":"m","start":"2027-04-01","budget":80,"remote":false}
Zoé O'Neil|zoe@example.fr|fr|Europe/Paris|{"size":"l","start":"2027-11-13","budget":12000,"remote":true,"note":"Says \"hello\""}
山田太郎|yamada@example.jp|ja|Asia/Tokyo|{"start":"2027-01-30","budget":0.75,"note":"007"}`
	options := optionsFor(t, file(t, "testdata/form.json"))
	saved, _ := filepath.Glob("testdata/saved/*")
	if len(saved) == 0 {
		t.Fatal("there are no saved sheets")
	}
	for _, path := range append(saved, "testdata/staff.csv") {
		reads(t, file(t, path), options, want)
	}
}

func TestHeadingsAndAddressesAsPeopleWriteThem(t *testing.T) {
	for _, text := range []string{
		"Full Name,Email Address\nKim Lee,KIM@example.com",
		"first_name,last_name,E-Mail:\nKim,Lee,kim@example.com",
		"Nom;Prénom;Courriel\nLee;Kim;kim@example.com",
		"Nombre;Apellidos;Correo electrónico\nKim;Lee;kim@example.com",
		"Nome;Cognome;Indirizzo e-mail\nKim;Lee;kim@example.com",
		"Nome;Sobrenome;Endereço de e-mail\nKim;Lee;kim@example.com",
		"氏名,メールアドレス\nKim Lee,ｋｉｍ＠example.com",
		"姓名\t电子邮件\nKim\u00a0 Lee\t\u200bkim@example.com",
		"Name,First name,Email\nKim Lee,Kim,kim@example.com",
		"Email:,see below\nName,Email\nKim Lee,mailto:kim@example.com?subject=Hi",
		"Name,Email\n\"Kim Lee\" , \"kim@example.com\"\nName,Email\n",
		"Name,Email,Screen\nKim Lee,kim@example.com,27\" wide",
		"Email,,\nKim Lee <kim@example.com>,,",
		"\"Kim Lee\" <kim@example.com>;\n\n",
	} {
		reads(t, text, withFields(t, ""), "Kim Lee|kim@example.com")
	}
	reads(t, "kim@example.com\nLee, Jo <jo@example.com>\n\"Roth, Max\" <max@example.com>", sheet.Options{MostPeople: 3},
		"|kim@example.com\nLee, Jo|jo@example.com\nRoth, Max|max@example.com")
	reads(t, "Names,\nName,Team\nKim,A\nKim,B", sheet.Options{MostPeople: 3}, "Kim\nKim")
}

func TestEveryFaultIsNamedByTheRowThatASpreadsheetShows(t *testing.T) {
	const text = "sep=;\nStaff\n\nName;Email;Note\nKim;kim@example.com;\"two\n\nlines\"\n;;\nLee;lee@\n\nMax;\nKim;KIM@example.com\nJo;jo@examplecom\nAl;a@example.com, B <b@example.com>\n"
	const noAddress = "This is no email address. Write one address, such as jordan@example.com."
	reads(t, text, withFields(t, ""), `refused: row 6, column B (Email): "lee@": `+noAddress+`
row 8, column B (Email): The address is missing. Add it, or delete the row.
row 9, column B (Email): "KIM@example.com": Row 4 has this address too. List each person once.
row 10, column B (Email): "jo@examplecom": `+noAddress+`
row 11, column B (Email): "a@example.com, B <b@example.com>": `+noAddress)
}

func TestWhatCouldBeMisreadIsRefused(t *testing.T) {
	options := withFields(t, `"size":{"type":"string","title":"Shirt"},"a":{"type":"string","title":"Day"},"b":{"type":"string","title":"Day"}`)
	for text, want := range map[string]string{
		"Name,Email\nJ\xfcrgen,j@example.com":                          `line 2 is not text in UTF-8, so names could be misread: in Excel, save it as "CSV UTF-8"`,
		"E\x00m\x00a\x00i\x00l\x00":                                    "line 1 is not text in UTF-8",
		"PK\x03\x04\x14\x00":                                           "it is a workbook",
		" \n,,\n":                                                      "it is empty",
		"Email\nk@müller.example\nk@xn--mller-kva.example":             "Row 2 has this address too",
		"Name,Email\n":                                                 "nobody below them",
		"Sales,kim@example.com":                                        `no row has the heading "Email"`,
		"kim@example.com\nlee.example.com":                             `row 2: "lee.example.com": This is not one email address`,
		"Name,Boss\nKim,lee@example.com":                               `column B (Boss): This has addresses, and no column is headed "Email"`,
		"Email,E-Mail\na@example.com,b@example.com":                    "row 1, column B (E-Mail): This and column A (Email) both give the address",
		"Name,Full name,Email\nA,B,a@example.com":                      "both give the name",
		"Email,size,Shirt\na@example.com,s,m":                          "column C (Shirt): This and column B (size) both fill in /size",
		"Email,Day\na@example.com,Mon":                                 "Two fields go by this heading. Write /a or /b instead",
		"Al,al@example.com\nName,Email\nZoe,zoe@example.com":           "row 1: This has an address, and is above the headings in row 2",
		"Email,Name\nkim@example.com,Lee, Kim":                         "row 2: This has 3 cells, and the headings have 2",
		"Email,Note\na@example.com,\"open\nb@example.com,x\n":          "row 2: A quotation mark",
		"Email,Name\na@example.com,#N/A":                               `row 2, column B (Name): "#N/A": The spreadsheet shows an error`,
		"Email,Language,Time zone\na@example.com,Klingonese,Mars/Base": "This is no language. Write a tag such as de or pt-BR.\nrow 2, column C (Time zone)",
		"Email" + strings.Repeat(",", 20_000):                          "limit of 16384 columns",
	} {
		refuses(t, text, options, want)
	}
}

func TestAPersonsColumnAlsoFillsTheFieldThatAsksForTheSame(t *testing.T) {
	options := withFields(t, `"name":{"type":"string"},"email":{"type":"string","format":"email"},"boss":{"type":"object","properties":{"name":{"type":"string"}}}`)
	reads(t, "Name,Email Address\nKim,Kim Lee <kim@example.com>", options, `Kim|kim@example.com|||{"name":"Kim","email":"kim@example.com"}`)
	reads(t, "First name,Surname,Email,/email,Boss: Name\nKim,Lee,kim@example.com,home@example.org,Jo", options,
		`Kim Lee|kim@example.com|||{"email":"home@example.org","boss":{"name":"Jo"},"name":"Kim Lee"}`)

	options = withFields(t, `"language":{"enum":["Golang","Fortran"]}`)
	refuses(t, "Email,Language\nkim@example.com,Fortran", options, "If the column is only for the form's field, head it /language.")
	reads(t, "Email,/language\nkim@example.com,fortran", options, `|kim@example.com|||{"language":"Fortran"}`)
}

func TestACellBecomesTheValueThatItsFieldWants(t *testing.T) {
	const (
		number, whole = `{"type":"number"}`, `{"type":"integer"}`
		date, moment  = `{"type":"string","format":"date"}`, `{"type":"string","format":"date-time"}`
		several       = `{"type":"array","items":{"enum":["tea","milk, hot","jam"]}}`
		crossed       = `{"oneOf":[{"const":"1","title":"2"},{"const":"2","title":"Two"}]}`
	)
	for _, c := range []struct{ field, writtenIn, cell, value, refusal string }{
		{field: number, cell: "1.234", refusal: "Do you mean 1234 or 1.2340?"},
		{field: number, cell: "1,234", refusal: "Do you mean 1234 or 1.2340?"},
		{field: number, writtenIn: "de", cell: "1.234", value: "1234"},
		{field: number, writtenIn: "en", cell: "1.234", value: "1.234"},
		{field: whole, cell: "1,234", value: "1234"},
		{field: whole, cell: "2.000", refusal: "2000"},
		{field: whole, writtenIn: "en-US", cell: "2,000", value: "2000"},
		{field: whole, cell: "1.5", refusal: "whole number"},
		{field: `{"type":"integer","minimum":1,"maximum":5}`, cell: "4.0", value: "4"},
		{field: `{"type":["number","null"]}`, cell: "12,5", value: "12.5"},
		{field: date, cell: "3/4/2027", refusal: "Write 2027-04-03 or 2027-03-04."},
		{field: date, writtenIn: "en", cell: "3/4/2027", refusal: "Either number could be the month"},
		{field: date, writtenIn: "en-US", cell: "3/4/2027", value: `"2027-03-04"`},
		{field: date, writtenIn: "en-US", cell: "3.4.2027", value: `"2027-03-04"`},
		{field: date, writtenIn: "fr", cell: "3/4/2027", value: `"2027-04-03"`},
		{field: date, writtenIn: "en-US", cell: "25/3/2027", refusal: "This is no date"},
		{field: date, cell: "3/25/2027 12:00:00 AM", value: `"2027-03-25"`},
		{field: date, cell: "March 4, 2027", value: `"2027-03-04"`},
		{field: date, cell: "25.03.27", refusal: "only two digits"},
		{field: moment, cell: "25.3.2027 9:30 PM", value: `"2027-03-25T21:30"`},
		{field: moment, cell: "2027-03-25T09:30:00+02:00", value: `"2027-03-25T09:30:00+02:00"`},
		{field: `{"type":"string","format":"time"}`, cell: "9:30", value: `"09:30"`},
		{field: `{"type":"string"}`, cell: "4.91761E+11", refusal: "has rounded this"},
		{field: `{"type":"string"}`, cell: "'+49 176", value: `"+49 176"`},
		{field: `{"type":"boolean"}`, cell: "Non", value: "false"},
		{field: `{"type":"boolean"}`, cell: "maybe", refusal: `Use one of "Yes", "No"`},
		{field: `{"enum":["2027-03-25","2027-03-26"]}`, cell: "26.03.2027", value: `"2027-03-26"`},
		{field: `{"type":"string","x-sayso":{"widget":"country"}}`, cell: "Germany", value: `"DE"`},
		{field: crossed, cell: "2", refusal: `names two choices, "1" and "2"`},
		{field: several, cell: "Tea, jam; milk, hot", value: `["tea","jam","milk, hot"]`},
		{field: `{"type":"array","items":{"type":"number"}}`, cell: "1,5; 2", value: "[1.5,2]"},
		{field: `{"type":"object","properties":{"a":{"type":"number"}}}`, cell: `{"a":1}`, value: `{"a":1}`},
	} {
		options := withFields(t, `"f":`+c.field)
		options.WrittenIn = language.Make(c.writtenIn)
		text := "Name\tf\nKim\t" + c.cell
		if c.refusal != "" {
			refuses(t, text, options, c.refusal)
		} else {
			reads(t, text, options, `Kim||||{"f":`+c.value+"}")
		}
	}
	reads(t, "Name,Time zone,f\nKim,Asia/Tokyo,2027-03-25 09:30", withFields(t, `"f":`+moment), `Kim|||Asia/Tokyo|{"f":"2027-03-25T09:30:00+09:00"}`)
}

// endless is a file of any size.
type endless struct{}

func (endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat("x", len(p))), nil
}

func TestLimits(t *testing.T) {
	refuses(t, "a@example.com\nb@example.com\nc@example.com", sheet.Options{MostPeople: 2}, "limit of 2 people, from row 3 on")

	_, err := sheet.Read(endless{}, sheet.Options{MostPeople: 2})
	if !strings.Contains(fmt.Sprint(err), "larger than the limit of 20 MB") {
		t.Errorf("got %v", err)
	}

	_, err = sheet.Read(strings.NewReader("Email\n"+strings.Repeat("nobody\n", 130)), sheet.Options{MostPeople: 200})
	if faults, ok := errors.AsType[*sheet.Faults](err); !ok || len(faults.Listed) != 100 || faults.Unlisted != 30 {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	saved, _ := filepath.Glob("testdata/saved/*")
	for _, path := range saved {
		f.Add(file(f, path))
	}
	f.Add("\"Lee, Kim\" <kim@example.com>\n\"open")
	f.Add("Email,tags,at,home.city\nkim@example.com,a; b,3/4/2027 9:30 PM,Bonn")
	options := withFields(f, `"size":{"enum":["s","m","l"]},"budget":{"type":"number"},"start":{"type":"string","format":"date"},"remote":{"type":"boolean"},`+
		`"tags":{"type":"array","items":{"type":"string"}},"at":{"type":"string","format":"date-time"},"home":{"type":"object","properties":{"city":{"type":"string"}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		list, err := sheet.Read(strings.NewReader(text), options)
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for i, p := range list.People {
			_, address, _ := wire.ParseAddress(p.Email)
			if address != p.Email || address != "" && seen[address] || p.Name+p.Email == "" || p.Prefill != nil && !p.Prefill.IsValid() {
				t.Errorf("%s gave %+v", list.Place(i, ""), p)
			}
			seen[address] = true
		}
	})
}
