//go:build planted

package cuda

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// plantedFaults are mistakes in kernels and in host code, each with a package whose
// GPU tests must fail, and what they must say.
var plantedFaults = []struct{ name, file, right, wrong, pkg, says string }{
	{"a read past the burst", "histogram.cu", "i < samples; i += blockThreads) {\n    const double v", "i <= samples; i += blockThreads) {\n    const double v", "kernels", "an access out of bounds"},
	{"a bin past the last", "histogram.cu", "bin >= 0 && bin < width", "bin >= 0", "engine/fingerprint", "out of bounds"},
	{"counters that start dirty", "histogram.cu", "sharedCounts[bin] = 0", "(void)0", "kernels", "a read of unwritten memory"},
	{"a plain add", "histogram.cu", "atomicAdd(&sharedCounts[bin], 1u)", "sharedCounts[bin]++", "kernels", "a race on shared memory"},
	{"a missing barrier", "screen.cuh", "__syncthreads(); // before the next quads are loaded", "", "engine/classify", "a race on shared memory"},
	{"a barrier that some skip", "divergence.cu", "__syncthreads_or(rowIsFilled)", "rowIsFilled", "engine/compute", "emulated GPU: a "},
	{"two blocks on one prototype", "training.cu", "blockIdx.x > 0 && pulls", "false && pulls", "engine/classify", "a race on global memory"},
	{"another order of summing", "tile.cuh", "(l[0] + l[4]) + (l[2] + l[6])", "(l[0] + l[2]) + (l[4] + l[6])", "engine/classify", "disagrees with the CPU"},
	{"a screen with no slack", "screen.cuh", "expm1((columns + 6) * 0x1p-24) * squares / 2 + 0x1p-21 * fabs(bias)", "0", "kernels/cuda", "has the bound"},
	{"a pinned buffer that is reused too soon", "lane.go", "queue()\n\tl.wait()", "queue()", "engine/classify", "disagrees with the CPU"},
	{"no wait for the stream", "lane.go", "l.driver.wait(l.stream)", "nil", "engine/fingerprint", "disagrees with the CPU"},
	{"a copy from unpinned memory", "lane.go", "upload(l.stream, to, pinned)", "upload(l.stream, to, append([]byte(nil), pinned...))", "engine/fingerprint", "invalid argument"},
	{"a short buffer", "bursts.go", "12 * min(width, 1)", "8 * min(width, 1)", "engine/fingerprint", "an access out of bounds"},
}

// The tests run with LD_LIBRARY_PATH at the emulator's folder.
func TestPlantedFaultsAreCaught(t *testing.T) {
	for _, fault := range plantedFaults {
		t.Run(fault.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			source, err := os.ReadFile(fault.file)
			if err != nil || strings.Count(string(source), fault.right) != 1 {
				t.Fatalf("%s does not have %q once: %v", fault.file, fault.right, err)
			}
			faulty := filepath.Join(dir, fault.file)
			if err := cmp.Or(os.CopyFS(dir, os.DirFS(".")), os.WriteFile(faulty, []byte(strings.Replace(string(source), fault.right, fault.wrong, 1)), 0o666)); err != nil {
				t.Fatal(err)
			}
			test := exec.Command("go", "test", "../../"+fault.pkg, "-tags=gpu", "-vet=off", "-count=1", "-failfast", "-run=GPU")
			if filepath.Ext(fault.file) == ".go" {
				overlay := filepath.Join(dir, "overlay.json")
				err = os.WriteFile(overlay, fmt.Appendf(nil, `{"Replace": {%q: %q}}`, fault.file, faulty), 0o666)
				test.Args = append(test.Args, "-overlay="+overlay)
			} else {
				emulator := os.Getenv("LD_LIBRARY_PATH")
				err = exec.Command("make", "-C", filepath.Join(dir, "emulator"), "OUT="+dir, "CARD="+emulator, "--assume-old="+emulator+"/card.o", "--assume-old="+emulator+"/driver.o").Run()
				test.Env = append(os.Environ(), "LD_LIBRARY_PATH="+dir)
			}
			if err != nil {
				t.Fatal(err)
			}
			if output, err := test.CombinedOutput(); err == nil || !strings.Contains(string(output), fault.says) {
				t.Errorf("the tests should fail with %q, but gave %v:\n%.2000s", fault.says, err, output)
			}
		})
	}
}
