package e2e

import (
	"bytes"
	"os"
	"testing"
)

// One call of reflect's Method or MethodByName, as text/template makes, has the linker keep every method: 4 MB more.
func TestTheLinkerDropsUnusedMethods(t *testing.T) {
	program := must(os.ReadFile(must(binary())))
	if bytes.Contains(program, []byte("cobra.(*Command).SetUsageTemplate")) {
		t.Error("an unused method is in the binary; to find the cause, build with -ldflags=-dumpdep and look for <ReflectMethod>")
	}
}
