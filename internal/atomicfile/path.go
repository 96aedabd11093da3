package atomicfile

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const maxLinks = 40

// resolve follows symbolic links, even to a file that does not exist yet, and
// reports whether they lead to one of a process's open descriptors.
func resolve(path string) (target string, isDescriptor bool) {
	for range maxLinks {
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			folder = resolved
		}
		if folder == "/dev/fd" || strings.HasPrefix(folder, "/proc/") && filepath.Base(folder) == "fd" {
			return path, true
		}
		next, err := os.Readlink(path)
		if err != nil {
			return filepath.Join(folder, name), false
		}
		if path = next; !filepath.IsAbs(next) {
			path = filepath.Join(folder, next)
		}
	}
	return path, false
}

// checkWritable honours a read-only file, which renaming alone would replace.
func checkWritable(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return f.Close()
}

// draftName is hidden, so that no reader of the folder takes it for data.
func draftName(target string) string {
	return filepath.Join(filepath.Dir(target), fmt.Sprintf(".rfprint-%016x.tmp", rand.Uint64()))
}

// syncFolder makes a rename durable where the system can. Where it cannot, a
// power cut still leaves one whole file or the other.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}
