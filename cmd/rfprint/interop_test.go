//go:build unix && interop

package main

import (
	"os"
	"regexp"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
)

// It needs curl.
func TestTheManualsCommandsRun(t *testing.T) {
	runManual(t, func(line string) bool { return !needsGPU(line) })
}

func TestNumPyOpensAModelAsTheManualSays(t *testing.T) {
	s := &site{dir: t.TempDir()}
	s.save(t, "devices.rfp", testenv.Must(os.ReadFile("../../engine/model/testdata/format1.rfp")))
	example := regexp.MustCompile("(?s)```python\n(.*?)```").FindSubmatch(testenv.Must(os.ReadFile("../../docs/model-file.md")))[1]
	s.save(t, "example.py", append(example, "assert len(devices) == len(carriers) == 2"...))
	shell(t, s.dir, "python3 example.py")
}
