package wire

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// declaredConstants returns, by the name of their type, the string constants in the files that match a pattern.
func declaredConstants(t *testing.T, pattern string) map[string][]string {
	t.Helper()
	paths, _ := filepath.Glob(pattern) // the pattern is well formed
	declared := map[string][]string{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || len(spec.Values) != 1 {
				continue
			}
			typ, typed := spec.Type.(*ast.Ident)
			literal, isLiteral := spec.Values[0].(*ast.BasicLit)
			if typed && isLiteral && literal.Kind == token.STRING {
				value, _ := strconv.Unquote(literal.Value) // it parsed
				declared[typ.Name] = append(declared[typ.Name], value)
			}
		}
	}
	return declared
}

func TestEachEnumHasAllOfItsTypesConstants(t *testing.T) {
	declared := declaredConstants(t, "*.go")
	declared["Code"] = declaredConstants(t, "../fault/*.go")["Code"]
	listed := map[string]JSON{"Policy": Components{}.define(reflect.TypeFor[Policy]()).AnyOf[0].Enum}
	for _, values := range enums() {
		listed[reflect.TypeOf(values).Elem().Name()] = Encode(values)
	}
	if len(declared) != len(listed) {
		t.Errorf("%d types have constants, and %d are listed", len(declared), len(listed))
	}
	for name, constants := range declared {
		if want := Encode(constants); string(listed[name]) != string(want) {
			t.Errorf("%s is listed with %s, and declared with %s", name, listed[name], want)
		}
	}
}

// valuesOf returns the values that a field may have, or nil if they are no closed set.
func valuesOf(t *testing.T, field reflect.StructField) (values []string) {
	t.Helper()
	enum := enumOf(field.Type)
	if enum == nil {
		return nil
	}
	if err := json.Unmarshal(enum, &values); err != nil {
		t.Fatal(err)
	}
	only := field.Tag.Get("only")
	return slices.DeleteFunc(values, func(value string) bool { return only != "" && !slices.Contains(strings.Split(only, ","), value) })
}
