package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/npy"
)

var (
	commandLine = regexp.MustCompile(`(?m)^(?: {4}(?:\$ )?((?:.*[|'] ?)?rfprint [a-z].*)|(rfprint [a-z]+ [^.]*\.rfp .*))$`)
	// onlyParsed needs hardware, a server, a decoder's output or a minute. Tests of their own run the like.
	onlyParsed = regexp.MustCompile(`rtl_sdr|sbatch|--nats|serve|cuda|--labels|reproduce|bench`)
	pageLink   = regexp.MustCompile(`\]\(([^):#]+)[^):]*\)`)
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

func TestTheManualsCommandsRun(t *testing.T) {
	files, ran := readersFiles(t), 0
	for path, text := range manual(t) {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(files)); err != nil {
			t.Fatal(err)
		}
		for _, match := range commandLine.FindAllStringSubmatch(text, -1) {
			line, _, _ := strings.Cut(match[1]+match[2], " #")
			if onlyParsed.MatchString(line) {
				_, arguments, _ := strings.Cut(strings.NewReplacer("'", "", "$SLURM_ARRAY_TASK_ID", "0").Replace(line), "rfprint ")
				if err := parse(newApp().rootCommand(), strings.Fields(arguments)); err != nil {
					t.Errorf("%s: %s: %v", path, line, err)
				}
				continue
			}
			shell(t, dir, line)
			ran++
		}
	}
	if ran < 20 {
		t.Errorf("only %d commands were found", ran)
	}
}

func shell(t *testing.T, dir, line string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", line)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", line, err, output)
	}
}

// readersFiles returns a folder with the files that the manual supposes its reader to have.
func readersFiles(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	c := simulate.NewCampaign(simulate.GenericFSK(10e3, 16), 3, 2)
	c.Recordings, c.Bursts, c.Scene.Bits = 3, 2, 8
	c.Devices[0].Name, c.Devices[1].Name, c.Devices[2].Name = "garage", "porch", "shed"
	for day, name := range []string{"captures", "today", "monday", "friday", "winter", "archive"} {
		c.Scene.Seed = uint64(day)
		if err := c.Write(t.Context(), nil, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	rows, err := c.Scene.Cut(c.Protocol, 40, 400, slices.Repeat(c.Devices, 2)...)
	var bursts, counts strings.Builder
	if err != nil || npy.Write(&bursts, []int{6, 400}, rows.Samples) != nil || npy.Write(&counts, []int{6, 2}, []int32{1, 9, 2, 8, 3, 7, 4, 6, 5, 5, 6, 4}) != nil {
		t.Fatal("cannot make the arrays", err)
	}
	for name, content := range map[string]*strings.Builder{"bursts": &bursts, "a": &bursts, "b": &bursts, "library": &counts, "queries": &counts} {
		if err := os.WriteFile(filepath.Join(dir, name+".npy"), []byte(content.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	shell(t, dir, `rfprint train captures -o devices.rfp
		cp today/garage/recording-1.sigmf-data new_433.92M_250k.cu8
		cp today/porch/recording-1.sigmf-data g001_433.92M_250k.cu8`)
	return dir
}
