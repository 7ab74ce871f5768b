package sheet

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// part is what a column says of a person.
type part uint8

const (
	noPart part = iota
	emailPart
	fullNamePart
	// namePart is the whole name or, as "Nom" is beside "Prénom", the half that no other column has.
	namePart
	givenNamePart
	familyNamePart
	localePart
	timeZonePart
)

func (p part) identifies() bool { return p >= emailPart && p <= familyNamePart }

func (p part) String() string {
	return [...]string{"nothing", "the address", "the name", "the name", "the first name", "the last name", "the language", "the time zone"}[p]
}

// parts has the usual headings in Sayso's languages, folded.
var parts = sync.OnceValue(func() map[string]part {
	byHeading := map[string]part{}
	for p, headings := range map[part]string{
		emailPart: "email, emails, mail, email address, email addresses, mail address, email id, work email, business email, primary email, " +
			"primary email address, email 1 value, E-Mail-Adresse, E-Mail-Adressen, Mailadresse, " +
			"correo, correo electrónico, dirección de correo, dirección de correo electrónico, " +
			"courriel, mél, adresse e-mail, adresse mail, adresse courriel, adresse électronique, adresse de messagerie, " +
			"indirizzo e-mail, indirizzo mail, posta elettronica, indirizzo di posta elettronica, " +
			"endereço de e-mail, correio eletrônico, correio electrónico, endereço eletrônico, " +
			"メール, メールアドレス, Eメール, Eメールアドレス, 電子メール, 電子メールアドレス, 邮箱, 邮箱地址, 电子邮箱, 电子邮件, 电子邮件地址, 邮件, 邮件地址, 電子郵件",
		fullNamePart: "full name, display name, employee name, recipient name, vollständiger Name, Anzeigename, Vor- und Nachname, " +
			"nombre completo, nombre y apellidos, nom complet, nom et prénom, nome completo, nome e cognome, 氏名, 姓名",
		namePart:      "name, names, nombre, nom, nome, 名前, お名前, 名字",
		givenNamePart: "first name, given name, forename, Vorname, nombre de pila, prénom, primeiro nome, nome próprio, 名",
		familyNamePart: "last name, family name, surname, Nachname, Familienname, apellido, apellidos, nom de famille, cognome, " +
			"sobrenome, apelido, último nome, 姓, 苗字, 姓氏",
		localePart:   "locale, language, lang, preferred language, Sprache, idioma, langue, lingua, 言語, 语言, 語言",
		timeZonePart: "time zone, tz, Zeitzone, zona horaria, huso horario, fuseau horaire, fuso orario, fuso horário, タイムゾーン, 时区, 時區",
	} {
		for heading := range strings.SplitSeq(headings, ",") {
			byHeading[fold(heading)] = p
		}
	}
	return byHeading
})

// partOf is noPart for a heading such as /email, which is for the form's field alone.
func partOf(heading string) part {
	if strings.HasPrefix(heading, "/") {
		return noPart
	}
	return parts()[fold(heading)]
}

// fold keeps a text's letters and digits, without capitals and accents.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}
