package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
)

var (
	// codeLine matches a line of an indented or a shell block, or a command on a model within a sentence or a table.
	codeLine = regexp.MustCompile("(?m)^ {4}(?:\\$ )?(\\S.*)$|^(rfprint [a-z]+(?: .*)?(?:#|\\.rfp).*)$|`(rfprint [a-z]+ [^`]*\\.rfp[^`]*)`")
	// usersCommand leaves out output, and what builds, tests or times the project.
	usersCommand = regexp.MustCompile(`^(rfprint|rtl_sdr|rtl_433|sbatch|nats-server|curl|cat|mkdir) `)
	makeTarget   = regexp.MustCompile("(?m)(?:^ *|`)make ([a-z-]+) *(?:$|#|`)")
	pageLink     = regexp.MustCompile(`\]\(([^):#]+)[^):]*\)`)
)

func manual(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	top, _ := filepath.Glob("../../*.md") // the patterns are sound
	docs, _ := filepath.Glob("../../docs/*.md")
	for _, path := range append(top, docs...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	for path, text := range manual(t) {
		for _, link := range pageLink.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

// commandsIn lists what a page tells a user to type. manual_test.go runs them.
func commandsIn(page string) (lines []string) {
	for _, match := range codeLine.FindAllStringSubmatch(page, -1) {
		if line, _, _ := strings.Cut(strings.Join(match[1:], ""), " #"); usersCommand.MatchString(line) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

func TestTheManualsCommandsParse(t *testing.T) {
	makefiles := "\n" + string(testenv.Must(os.ReadFile("../../Makefile"))) + string(testenv.Must(os.ReadFile("../../wasm/web.mk")))
	parsed := 0
	for path, text := range manual(t) {
		for _, line := range commandsIn(text) {
			line, _, _ = strings.Cut(strings.NewReplacer("'", "", "$SLURM_ARRAY_TASK_ID", "0").Replace(line), "&&")
			if _, arguments, found := strings.Cut(line, "rfprint "); found {
				if err := parse(newApp().rootCommand(), strings.Fields(arguments)); err != nil {
					t.Errorf("%s: %s: %v", path, line, err)
				}
				parsed++
			}
		}
		for _, target := range makeTarget.FindAllStringSubmatch(text, -1) {
			if !strings.Contains(makefiles, "\n"+target[1]+":") {
				t.Errorf("%s: make has no target %s", path, target[1])
			}
		}
	}
	if parsed < 40 {
		t.Errorf("only %d commands were found", parsed)
	}
}
