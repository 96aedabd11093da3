//go:build unix

package main

import (
	"bufio"
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rfprint/rfprint/internal/testenv"
)

// session is a command whose standard input is a pipe that stays open.
type session struct {
	*exec.Cmd
	stdin  io.WriteCloser
	stdout io.ReadCloser
	stderr transcript
}

// transcript is output that can be read while it grows.
type transcript struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.String()
}

// await returns the first match of a pattern on standard error, once there is one.
func (s *session) await(t testing.TB, pattern string) string {
	t.Helper()
	for wanted, deadline := regexp.MustCompile(pattern), time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		if match := wanted.FindString(s.stderr.String()); match != "" {
			return match
		}
	}
	t.Fatalf("%v never said %q: %s", s.Args, pattern, &s.stderr)
	return ""
}

func start(t testing.TB, dir, line string, env ...string) *session {
	t.Helper()
	s := &session{Cmd: exec.CommandContext(t.Context(), "rfprint", strings.Fields(line)...)}
	s.Dir, s.Stderr, s.Env = dir, &s.stderr, append(append(os.Environ(), "TMPDIR="+dir), env...)
	s.stdin, _ = s.StdinPipe() // these fail only after Start
	s.stdout, _ = s.StdoutPipe()
	if err := s.Start(); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *session) send(t testing.TB, samples []byte) {
	t.Helper()
	if _, err := s.stdin.Write(samples); err != nil {
		t.Fatal(err, &s.stderr)
	}
}

func (s *session) interrupt(t testing.TB) (status int) {
	t.Helper()
	if err := s.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	_ = s.Wait() // the status says it
	return s.ProcessState.ExitCode()
}

func TestLiveStreams(t *testing.T) {
	dir := t.TempDir()
	for _, line := range []string{"simulate fsk -o sim --devices 2 --recordings 4 --bits 8", "train sim -o m.rfp"} {
		if s := start(t, dir, line); s.Wait() != nil {
			t.Fatal(&s.stderr)
		}
	}
	samples, err := os.ReadFile(filepath.Join(dir, "sim", "device-2", "recording-1.sigmf-data"))
	if err != nil {
		t.Fatal(err)
	}
	samples = bytes.Repeat(samples, 4) // more than a pipe holds, so the command has begun to read

	t.Run("a verdict comes before the stream ends, and Ctrl-C is its end", func(t *testing.T) {
		s := start(t, dir, "identify m.rfp - --type cu8 --format json")
		s.send(t, samples)
		if line, err := bufio.NewReader(s.stdout).ReadString('\n'); !strings.Contains(line, `"device":"device-2"`) {
			t.Errorf("got %q, %v", line, err)
		}
		if status := s.interrupt(t); status != 0 || s.stderr.String() != "" {
			t.Errorf("status %d: %s", status, &s.stderr)
		}
	})
	t.Run("a reference does not hold a verdict back", func(t *testing.T) {
		s := start(t, dir, "identify m.rfp - --type cu8 --center 433.926M --reference device-2 --format json")
		defer time.AfterFunc(time.Minute, func() { s.stdin.Close() }).Stop()
		s.send(t, samples)
		if line, err := bufio.NewReader(s.stdout).ReadString('\n'); !strings.Contains(line, `"device":"device-2"`) {
			t.Errorf("got %q, %v", line, err)
		}
		s.send(t, samples[:2]) // the stream is still open
		s.interrupt(t)
	})
	t.Run("however the samples arrive, the verdicts are a file's, with the time", func(t *testing.T) {
		if err := os.WriteFile(filepath.Join(dir, "sim", "whole.cu8"), samples, 0o666); err != nil {
			t.Fatal(err)
		}
		want := strings.ReplaceAll((&site{dir: dir}).run(t, "identify m.rfp sim/whole.cu8 --format json"), "sim/whole.cu8", "-")
		s, random := start(t, dir, "identify m.rfp - --type cu8 --format json"), rand.New(rand.NewPCG(1, 2))
		for rest := samples; len(rest) > 0; {
			n := min(1+random.IntN(3000), len(rest))
			s.send(t, rest[:n])
			rest = rest[n:]
		}
		s.stdin.Close()
		got := string(testenv.Must(io.ReadAll(s.stdout)))
		times := regexp.MustCompile(`"time":"[^"]{24,}",`)
		if s.finish(t, 0); times.ReplaceAllString(got, "") != want || len(times.FindAllString(got, -1)) != 16 {
			t.Errorf("got %s, want %s", got, want)
		}
	})
	t.Run("a closed pipe ends it in silence", func(t *testing.T) {
		s := start(t, dir, "identify m.rfp - --type cu8")
		s.stdout.Close()
		for err := error(nil); err == nil; {
			_, err = s.stdin.Write(samples)
		}
		if _ = s.Wait(); s.stderr.String() != "" {
			t.Error(&s.stderr)
		}
	})
	for _, line := range []string{"verify m.rfp - --claim device-2", "extract - -o out.csv", "train - -o out.rfp"} {
		t.Run("Ctrl-C fails "+line, func(t *testing.T) {
			s := start(t, dir, line+" --type cu8")
			s.send(t, samples)
			if status := s.interrupt(t); status != 2 || s.stderr.String() != "rfprint: interrupted\n" {
				t.Errorf("status %d: %s", status, &s.stderr)
			}
			if left, _ := os.ReadDir(dir); len(left) != 2 {
				t.Errorf("it left %v", left)
			}
		})
	}
}
