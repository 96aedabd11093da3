//go:build unix

package main

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// site is a folder with a model, m.rfp, and inputs of every kind.
type site struct {
	dir      string
	samples  []byte // of one recording of device-2
	verdicts string // identify's, on siteInputs
}

const (
	siteInputs = "sim long.cu8 raw listed.csv features.csv"
	siteBatch  = "batch m.rfp " + siteInputs + " --piece-size 100k -o "
)

func newSite(t testing.TB) *site {
	t.Helper()
	s := &site{dir: t.TempDir()}
	s.run(t, "simulate fsk -o sim --devices 3 --recordings 8 --bits 8")
	s.run(t, "train sim -o m.rfp --features traits --method grlvqi")
	var err error
	if s.samples, err = os.ReadFile(filepath.Join(s.dir, "sim", "device-2", "recording-1.sigmf-data")); err != nil {
		t.Fatal(err)
	}
	s.save(t, "long.cu8", bytes.Repeat(s.samples, 1+(32<<20)/len(s.samples)))
	for _, name := range []string{"a.cu8", `"quoted" é.cu8`} {
		s.save(t, filepath.Join("raw", name), s.samples)
	}
	s.save(t, "listed.csv", []byte("file,start,length\nraw/a.cu8,100,3000\nsim/device-1/recording-2.sigmf-meta,5,4000\n"))
	s.run(t, "extract raw --model m.rfp -o features.csv")
	s.verdicts = s.run(t, "identify m.rfp --format json "+siteInputs)
	return s
}

func (s *site) save(t testing.TB, name string, content []byte) {
	t.Helper()
	path := filepath.Join(s.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
		t.Fatal(err)
	}
}

// run returns the output of a command that must succeed.
func (s *site) run(t testing.TB, line string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "rfprint", strings.Fields(line)...)
	cmd.Dir, cmd.Stderr = s.dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("rfprint %s: %v: %s", line, err, &stderr)
	}
	return string(stdout)
}

func (s *site) parts(output string) []string { return partsIn(filepath.Join(s.dir, output)) }

// awaitParts returns once an output has some number of parts.
func (s *site) awaitParts(t testing.TB, output string, count int) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); len(s.parts(output)) < count; time.Sleep(200 * time.Microsecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s never had %d parts", output, count)
		}
	}
}

func (s *site) checkVerdicts(t testing.TB, output string) {
	t.Helper()
	if got, err := joinParts(filepath.Join(s.dir, output)); err != nil || got != s.verdicts {
		t.Errorf("the %d verdicts in %s are not identify's %d (%v)", strings.Count(got, "\n"), output, strings.Count(s.verdicts, "\n"), err)
	}
}

func (s *session) kill() {
	_ = s.Process.Kill() // it may have ended
	_ = s.Wait()
}

func TestBatchFinishesAfterAnyKill(t *testing.T) {
	s := newSite(t)
	began := time.Now()
	s.run(t, siteBatch+"whole")
	whole, took := s.parts("whole"), time.Since(began)
	s.checkVerdicts(t, "whole")
	var holders int
	for _, part := range whole {
		if text, _ := os.ReadFile(part); bytes.Contains(text, []byte("long.cu8")) {
			holders++
		}
	}
	if holders < 2 {
		t.Errorf("the long recording is in %d parts, so it was not split", holders)
	}

	// The first kills fall about the planning, and the rest among the pieces.
	random := rand.New(rand.NewPCG(9, 9))
	for kill := range 12 {
		batch := start(t, s.dir, siteBatch+"killed")
		if kill >= 4 {
			s.awaitParts(t, "killed", (kill-3)*len(whole)/9)
		}
		time.Sleep(time.Duration(random.Int64N(int64(took / 16))))
		batch.kill()
		for _, part := range s.parts("killed") {
			got, _ := os.ReadFile(part)
			if want, err := os.ReadFile(filepath.Join(filepath.Dir(whole[0]), filepath.Base(part))); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("kill %d left %s unfinished (%v)", kill, part, err)
			}
		}
	}
	s.run(t, siteBatch+"killed")
	s.checkVerdicts(t, "killed")
}
