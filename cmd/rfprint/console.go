package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
)

// console is standard error: errors, warnings, notes and, on a terminal, a
// progress bar. It is safe for concurrent use.
type console struct {
	stderr   io.Writer
	terminal bool
	quiet    bool
	started  time.Time

	mutex    sync.Mutex
	failures int
	warned   map[string]bool
	bar      *progressbar.ProgressBar
	stage    string
}

const (
	// Quick work shows no bar.
	progressDelay = 300 * time.Millisecond
	// rememberedWarnings bounds the memory that keeps a warning from repeating.
	rememberedWarnings = 4096
)

func newConsole(stderr *os.File) *console {
	return &console{stderr: stderr, terminal: isTerminal(stderr), started: time.Now(), warned: map[string]bool{}}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// fail reports an error, and makes the exit status 2. Work may go on.
func (c *console) fail(err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.failures++
	c.say("rfprint: " + err.Error())
}

// skip is fail for an input that the others need not wait for.
func (c *console) skip(err error) error {
	c.fail(err)
	return nil
}

func (c *console) warn(message string) { c.notef("warning: %s", message) }

// notef says something once.
func (c *console) notef(format string, args ...any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if message := fmt.Sprintf(format, args...); !c.quiet && !c.warned[message] {
		if len(c.warned) < rememberedWarnings {
			c.warned[message] = true
		}
		c.say(message)
	}
}

func (c *console) say(message string) {
	c.clearBar()
	for line := range strings.Lines(message) {
		fmt.Fprintln(c.stderr, output.Harmless(strings.Trim(line, "\t\n")))
	}
}

// progress shows how many of a stage's steps are done.
func (c *console) progress(stage string, done, total int) {
	if !c.terminal || c.quiet || total < 1 || time.Since(c.started) < progressDelay {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bar == nil || stage != c.stage || total != c.bar.GetMax() {
		c.clearBar()
		c.stage, c.bar = stage, progressbar.NewOptions(total,
			progressbar.OptionSetWriter(c.stderr),
			progressbar.OptionSetDescription(stage),
			progressbar.OptionSetWidth(24),
			progressbar.OptionShowCount(),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish(),
			progressbar.OptionSetRenderBlankState(done == 0),
		)
	}
	_ = c.bar.Set(done) // a bar that cannot be drawn is no reason to stop
}

// longProgress is progress for work that may run for hours into a log, which gets a line now and then.
func (c *console) longProgress(stage string, total int) func(done int) {
	const every = 30 * time.Second
	began, last := time.Now(), time.Now()
	return func(done int) {
		if c.progress(stage, done, total); !c.terminal && done > 0 && time.Since(last) > every {
			last = time.Now()
			left := time.Since(began) / time.Duration(done) * time.Duration(total-done)
			c.notef("%d of %d %s done, about %s left", done, total, stage, left.Round(time.Second))
		}
	}
}

func (c *console) clearBar() {
	if c.bar != nil {
		_ = c.bar.Clear()
	}
}

func (c *console) endProgress() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.clearBar()
	c.bar = nil
}

// stdout returns where results go. They never land in the middle of the bar.
func (c *console) stdout() io.Writer {
	if c.terminal && isTerminal(os.Stdout) {
		return sharedScreen{c, os.Stdout}
	}
	return os.Stdout
}

type sharedScreen struct {
	*console
	*os.File
}

func (s sharedScreen) Write(p []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.clearBar()
	return s.File.Write(p)
}
