//go:build unix

package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
)

func writeText(path, text string) error {
	return Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "model")
	testenv.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	return path
}

func checkText(t *testing.T, path, want string) {
	t.Helper()
	if text, err := os.ReadFile(path); err != nil || string(text) != want {
		t.Errorf("got %.20q, %v; want %q", text, err, want)
	}
}

func checkAlone(t *testing.T, path string) {
	t.Helper()
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestReplacesOnlyOnCommit(t *testing.T) {
	path := oldFile(t)
	testenv.NoError(t, os.Chmod(path, 0o664))
	f, err := Create(path)
	testenv.NoError(t, err)
	defer f.Close()
	fmt.Fprint(f, "?ew")
	_, err = f.Seek(0, io.SeekStart)
	testenv.NoError(t, err)
	fmt.Fprint(f, "n")
	checkText(t, path, "old")
	testenv.NoError(t, f.Commit())
	checkText(t, path, "new")
	checkAlone(t, path)
	if info, _ := os.Stat(path); info.Mode() != 0o664 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestFollowsLinks(t *testing.T) {
	path := oldFile(t)
	for _, target := range []string{"model", "not yet"} {
		link := path + " to " + target
		testenv.NoError(t, os.Symlink(target, link))
		testenv.NoError(t, writeText(link, "new"))
		checkText(t, filepath.Join(filepath.Dir(path), target), "new")
	}
}

func TestWritesAPipeInPlace(t *testing.T) {
	in, out, err := os.Pipe()
	testenv.NoError(t, err)
	defer in.Close()
	testenv.NoError(t, writeText(fmt.Sprint("/dev/fd/", out.Fd()), "new"))
	out.Close()
	if text, _ := io.ReadAll(in); string(text) != "new" {
		t.Errorf("got %q", text)
	}
}

func TestErrorsNameTheUsersFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "model")
	if err := writeText(path, "new"); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "cannot write "+path+":") {
		t.Errorf("got %v", err)
	}
}

// A limit on the size of files fails a write partway, as a full disk does.
func TestFullDiskLeavesTheOldFile(t *testing.T) {
	path := oldFile(t)
	for _, size := range []int{bufferBytes / 2, 4 * bufferBytes} { // at Commit, and before it
		if output, err := child("fill", path, fmt.Sprint(size)).Output(); err != nil || !strings.HasPrefix(string(output), "cannot write "+path) {
			t.Errorf("got %q, %v", output, err)
		}
		checkText(t, path, "old")
		checkAlone(t, path)
	}
}

func TestKillLeavesTheOldFile(t *testing.T) {
	path := oldFile(t)
	writer := child("stall", path, fmt.Sprint(4*bufferBytes))
	_, err := writer.StdinPipe()
	testenv.NoError(t, err)
	output, err := writer.StdoutPipe()
	testenv.NoError(t, err)
	testenv.NoError(t, writer.Start())
	said, _ := bufio.NewReader(output).ReadString('\n')
	testenv.NoError(t, writer.Process.Kill())
	if err := writer.Wait(); err == nil || said != "written\n" {
		t.Fatalf("the writer said %q and ended with %v", said, err)
	}
	checkText(t, path, "old")
	if draft := openUnnamed(filepath.Dir(path), 0o600); draft != nil {
		draft.Close()
		checkAlone(t, path)
	}
}

const childVariable = "ATOMICFILE_TEST_CHILD"

func child(action, path, size string) *exec.Cmd {
	command := exec.Command(os.Args[0], path, size)
	command.Env = append(os.Environ(), childVariable+"="+action)
	return command
}

func TestMain(m *testing.M) {
	action := os.Getenv(childVariable)
	if action == "" {
		os.Exit(m.Run())
	}
	size, _ := strconv.Atoi(os.Args[2])
	fmt.Println(Write(os.Args[1], func(w io.Writer) error {
		if action == "fill" {
			if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: 1000}); err != nil {
				return err
			}
		}
		_, err := w.Write(make([]byte, size))
		if action == "stall" {
			fmt.Println("written")
			_, err = os.Stdin.Read(make([]byte, 1))
		}
		return err
	}))
	syscall.Exit(0) // before coverage is written, which the limit would fail
}
