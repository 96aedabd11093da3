//go:build toolkit && !gorgonia

package cuda

import (
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
)

// describeInC spells a C type as describe spells a Go one. A handle is a pointer to
// an incomplete struct in C, and a uintptr in Go.
const describeInC = `
#include <cuda.h>
#include <string>
#include <type_traits>
#include <iostream>
using namespace std;

template <class T, class = void> constexpr bool complete = false;
template <class T> constexpr bool complete<T, void_t<decltype(sizeof(T))>> = true;

template <class T> string describe() {
  using Target = remove_cv_t<remove_pointer_t<T>>;
  if constexpr (!is_pointer_v<T>) {
    static_assert(is_integral_v<T> || is_enum_v<T>);
    return "int" + to_string(8 * sizeof(T));
  } else if constexpr (is_void_v<Target> || is_same_v<Target, char>)
    return "bytes";
  else if constexpr (!complete<Target>)
    return "handle";
  else
    return "*" + describe<Target>();
}

template <class R, class... P> void print(const char *symbol, R (*)(P...)) {
  cout << symbol;
  ((cout << " " << describe<P>()), ...);
  cout << " " << describe<R>() << "\n";
}
#define TEXT(name) #name
#define PRINT(name) print(TEXT(name), decltype(&name)());
`

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Uintptr:
		return "handle"
	case reflect.UnsafePointer, reflect.String:
		return "bytes"
	case reflect.Pointer:
		if t.Elem().Kind() == reflect.Uint8 {
			return "bytes"
		}
		return "*" + describe(t.Elem())
	}
	return fmt.Sprint(strings.TrimRight(strings.TrimPrefix(t.Kind().String(), "u"), "123468"), t.Bits())
}

// The header also says which version of a function a name stands for.
func TestSignaturesAndConstantsAreThoseOfTheHeader(t *testing.T) {
	program := describeInC + fmt.Sprintf("static_assert(CUDA_SUCCESS == 0 && CUDA_ERROR_STUB_LIBRARY == %d && CUDA_ERROR_NO_DEVICE == %d && CU_STREAM_NON_BLOCKING == %d);\nint main() {\n", stubLibrary, noDevice, streamNonBlocking)
	var bound []string
	for symbol, f := range new(libcuda).symbols() {
		signature, words := reflect.TypeOf(f).Elem(), []string{symbol}
		for parameter := range signature.Ins() {
			words = append(words, describe(parameter))
		}
		bound = append(bound, strings.Join(append(words, describe(signature.Out(0))), " "))
		program += "PRINT(" + strings.TrimSuffix(symbol, "_v2") + ")\n"
	}
	binary := t.TempDir() + "/declared"
	compile := exec.Command("g++", append(strings.Fields(os.Getenv("CGO_CFLAGS")), "-std=c++17", "-o", binary, "-x", "c++", "-")...)
	compile.Stdin = strings.NewReader(program + "}")
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	output, err := exec.Command(binary).Output()
	declared := strings.Split(strings.TrimSpace(string(output)), "\n")
	if err != nil || len(declared) != len(bound) {
		t.Fatalf("%v\n%s", err, output)
	}
	for i := range bound {
		if bound[i] != declared[i] {
			t.Errorf("bound as\n\t%s\nbut declared as\n\t%s", bound[i], declared[i])
		}
	}
}
