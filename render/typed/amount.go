package typed

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/currency"
)

// amount is a number with what stands before and after it. A minus may come before the currency.
var amount = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([-+−–]?)\s*((?:\p{Sc}|\pL\.?|\s|\pZ)*)(.*?)((?:\p{Sc}|\pL\.?|\s|\pZ)*)$`)
})

// currencyWords are what people write for a currency besides its code and CLDR's signs.
var currencyWords = map[string]string{
	"EUR": "EURO EUROS ユーロ 欧元",
	"USD": "DOLLAR DOLLARS DÓLAR DÓLARES DOLLARI ドル 美元 U$S",
	"CAD": "DOLLAR DOLLARS", "AUD": "DOLLAR DOLLARS", "NZD": "DOLLAR DOLLARS",
	"GBP": "POUND POUNDS",
	"JPY": "円 YEN 日元",
	"CNY": "元 RMB YUAN 人民币",
	"CHF": "FR SFR FRANKEN FRANCS",
	"BRL": "REAL REAIS",
	"INR": "RS",
	"KRW": "원",
	"SEK": "KR", "PLN": "ZŁ", "CZK": "KČ", "HUF": "FT", "ZAR": "R",
}

// Amount takes the signs and names of a currency, given by its ISO code, off a typed amount.
// If the amount names another currency, that is returned as foreign.
func Amount(text, code string) (number, foreign string) {
	parts := amount().FindStringSubmatch(Plain(text))
	if parts == nil {
		return text, ""
	}
	sign, before, digits, after := parts[1], parts[2], parts[3], parts[4]
	own := namesOfCurrency(code)
	for word := range strings.FieldsSeq(before + " " + after) {
		switch name := strings.ToUpper(strings.ReplaceAll(word, ".", "")); {
		case slices.Contains(own, name):
		case digits != "" && isCurrency(name):
			return "", word
		default:
			return text, ""
		}
	}
	return sign + digits, ""
}

// namesOfCurrency returns the ways to write a currency, in capitals: CAD, $, CA$, C$ and so on.
func namesOfCurrency(code string) []string {
	names := append(strings.Fields(currencyWords[code]), code)
	unit, err := currency.ParseISO(code)
	if err != nil {
		return names
	}
	sign := strings.ToUpper(Plain(fmt.Sprint(currency.NarrowSymbol(unit))))
	country := code[:2]
	return append(names, sign, strings.ToUpper(fmt.Sprint(currency.Symbol(unit))),
		country+sign, sign+country, country[:1]+sign, code+sign, sign+code)
}

func isCurrency(name string) bool {
	if strings.ContainsFunc(name, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) {
		return true
	}
	for _, words := range currencyWords {
		if slices.Contains(strings.Fields(words), name) {
			return true
		}
	}
	_, err := currency.ParseISO(name)
	return err == nil
}
