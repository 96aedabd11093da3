package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/internal/npy"
	"github.com/rfprint/rfprint/internal/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"rfprint": main}) }

func TestScripts(t *testing.T) { runScripts(t, "testdata", "") }

func TestScriptsOnRealRecordings(t *testing.T) {
	runScripts(t, filepath.Join("testdata", "real"), testenv.Shared(t))
}

func runScripts(t *testing.T, dir, shared string) {
	t.Helper()
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("SHARED", shared)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return os.Geteuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": checkStatus, "keys": checkKeys, "array": checkArray, "save": saveArray, "noise": saveNoise, "join": joinFiles, "truncate": truncateFile,
			"parts": printParts,
		},
	})
}

// status N COMMAND... runs a command that must exit with status N.
func checkStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	if ts.Check(err); status != number(ts, args[0]) {
		ts.Fatalf("the exit status is %d, not %s", status, args[0])
	}
}

// keys KEY... checks that standard output is JSON Lines, and that every object has these keys.
func checkKeys(ts *testscript.TestScript, _ bool, keys []string) {
	for line := range strings.SplitSeq(strings.TrimSuffix(ts.ReadFile("stdout"), "\n"), "\n") {
		var object map[string]json.RawMessage
		ts.Check(json.Unmarshal([]byte(line), &object))
		for _, key := range keys {
			if _, found := object[key]; !found {
				ts.Fatalf("%s has no key %q", line, key)
			}
		}
	}
}

// array FILE prints a .npy file of floats: its shape, then its rows.
func checkArray(ts *testscript.TestScript, _ bool, args []string) {
	r := strings.NewReader(ts.ReadFile(args[0]))
	h, err := npy.ReadHeader(r)
	ts.Check(err)
	if h.DType == npy.TypeOf[float32]() {
		printArray[float32](ts, r, h)
	} else {
		printArray[float64](ts, r, h)
	}
}

func printArray[T float32 | float64](ts *testscript.TestScript, r io.Reader, h npy.Header) {
	shape, values, err := npy.ReadItems[T](r, h, 1<<30)
	ts.Check(err)
	fmt.Fprintln(ts.Stdout(), "shape", shape)
	for row := range slices.Chunk(values, shape[1]) {
		fmt.Fprintf(ts.Stdout(), "%.4g\n", row)
	}
}

// save FILE ROW... writes a .npy file whose rows are lists of numbers with commas.
func saveArray(ts *testscript.TestScript, _ bool, args []string) {
	var values []float64
	ts.Check(json.Unmarshal([]byte("["+strings.Join(args[1:], ",")+"]"), &values))
	var file strings.Builder
	ts.Check(npy.Write(&file, []int{len(args) - 1, len(values) / (len(args) - 1)}, values))
	write(ts, args[0], file.String())
}

// noise FILE writes cu8 samples that hold no burst.
func saveNoise(ts *testscript.TestScript, _ bool, args []string) {
	random, samples := rand.New(rand.NewPCG(1, 2)), make([]byte, 400_000)
	for i := range samples {
		samples[i] = byte(128 + 2*random.NormFloat64())
	}
	write(ts, args[0], string(samples))
}

// join FILE PART... writes the parts end to end.
func joinFiles(ts *testscript.TestScript, _ bool, args []string) {
	var whole strings.Builder
	for _, part := range args[1:] {
		whole.WriteString(ts.ReadFile(part))
	}
	write(ts, args[0], whole.String())
}

// truncate FILE BYTES cuts a file short.
func truncateFile(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.Truncate(ts.MkAbs(args[0]), int64(number(ts, args[1]))))
}

// parts DIR prints a batch's parts, end to end.
func printParts(ts *testscript.TestScript, _ bool, args []string) {
	text, err := joinParts(ts.MkAbs(args[0]))
	ts.Check(err)
	fmt.Fprint(ts.Stdout(), text)
}

func partsIn(output string) []string {
	parts, _ := filepath.Glob(filepath.Join(output, "*", "[0-9]*")) // the pattern is sound
	return parts
}

func joinParts(output string) (string, error) {
	var whole strings.Builder
	for _, part := range partsIn(output) {
		text, err := os.ReadFile(part)
		if whole.Write(text); err != nil {
			return "", err
		}
	}
	return whole.String(), nil
}

func write(ts *testscript.TestScript, name, content string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(content), 0o666))
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, cmd := range newApp().rootCommand().Commands() {
		if !strings.Contains(cmd.Example, "rfprint "+cmd.Name()) {
			t.Errorf("%s has no example", cmd.Name())
		}
		for line := range strings.Lines(cmd.Example) {
			_, line, _ = strings.Cut(line, "rfprint ")
			line, _, _ = strings.Cut(line, "&&")
			if err := parse(newApp().rootCommand(), strings.Fields(line)); err != nil {
				t.Errorf("rfprint %s: %v", line, err)
			}
		}
	}
}

func parse(root *cobra.Command, words []string) error {
	cmd, rest, err := root.Find(words)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	if err != nil {
		return err
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}
