package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Shared returns a path inside the folder named shared beside the checkout, which
// holds other people's recordings and tables. It skips the test where there is none.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	root := filepath.Join(filepath.Dir(moduleRoot(t)), "shared")
	if _, err := os.Stat(root); err != nil {
		t.Skip("no shared folder beside the checkout")
	}
	return filepath.Join(append([]string{root}, elem...)...)
}

func moduleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test runs outside the module")
	return ""
}
