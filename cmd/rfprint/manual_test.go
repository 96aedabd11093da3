//go:build unix && (interop || (gpu && emulator))

package main

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	natsserver "github.com/nats-io/nats-server/v2/server"

	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/npy"
	"github.com/rfprint/rfprint/internal/testenv"
	"github.com/rfprint/rfprint/kernels"
)

// mocks stand in for a receiver, a cluster, and a decoder that would know the simulated radios.
var mocks = map[string]string{
	"rtl_sdr": `for last; do :; done
		if [ "$last" = - ]; then cat new_433.92M_250k.cu8; else cp new_433.92M_250k.cu8 "$last"; fi`,
	"rtl_433": `for word; do
		case $word in *.cu8) echo "Test mode active. Reading samples from file: $word" >&2; cat "$word.heard";; esac
		done`,
	"sbatch": `range=${1#--array=}
		for task in $(seq "${range%-*}" "${range#*-}"); do SLURM_ARRAY_TASK_ID=$task sh -ec "$3"; done`,
}

// desk is where a reader types one page's commands.
type desk struct {
	*testing.T
	dir string
	// places pairs the manual's hosts and folders with the test's own.
	places []string
}

// manualsHost matches what must be replaced before a line is run.
var manualsHost = regexp.MustCompile(`(?:[a-z]+://)?[a-z][a-z.]*:\d+|[a-z]+://[a-z]`)

func runManual(t *testing.T, wanted func(line string) bool) {
	files, ran := readersFiles(t), 0
	for path, text := range manual(t) {
		lines := slices.DeleteFunc(commandsIn(text), func(line string) bool { return !wanted(line) })
		if ran += len(lines); len(lines) == 0 {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			d := desk{T: t, dir: t.TempDir()}
			testenv.NoError(t, os.CopyFS(d.dir, os.DirFS(files)))
			d.places = []string{"/shared/verdicts", d.dir + "/queued", "/shared", d.dir}
			for _, line := range lines {
				d.enter(line)
			}
		})
	}
	if ran == 0 {
		t.Error("no command was found")
	}
}

// enter runs a line, and leaves a server or a worker running on loopback.
func (d *desk) enter(line string) {
	line = strings.NewReplacer(d.places...).Replace(line)
	if host := manualsHost.FindString(line); host != "" {
		d.Fatalf("%s: nothing stands in for %s", line, host)
	}
	switch command := strings.TrimPrefix(line, "rfprint "); {
	case line == "nats-server -js":
		d.places = append(d.places, "nats://queue:4222", startBroker(d, natsserver.Options{}).ClientURL())
	case strings.HasPrefix(command, "serve "):
		server := start(d, d.dir, command+" --listen 127.0.0.1:0")
		d.Cleanup(server.kill)
		d.places = append(d.places, "localhost:8470", server.await(d, `127.0.0.1:\d+`), "curl ", "curl --fail-with-body --noproxy '*' ")
	case strings.HasPrefix(command, "worker "):
		worker := start(d, d.dir, command)
		d.Cleanup(worker.kill)
		worker.await(d, "waiting for work")
	default:
		shell(d.T, d.dir, line)
	}
}

func shell(t *testing.T, dir, line string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", line)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PATH="+filepath.Join(dir, "mocks")+":"+os.Getenv("PATH"))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", line, err, output)
	}
}

// readersFiles returns a folder with the files that the manual supposes its reader to have.
func readersFiles(t *testing.T) string {
	t.Helper()
	s := &site{dir: t.TempDir()}
	c := simulate.NewCampaign(simulate.GenericFSK(10e3, 16), 3, 2)
	c.Recordings, c.Bursts, c.Scene.Bits, c.Scene.RateHz = 3, 2, 8, 250e3
	c.Devices[0].Name, c.Devices[1].Name, c.Devices[2].Name = "garage", "porch", "shed"
	for day, name := range []string{"captures", "today", "monday", "friday", "winter", "archive"} {
		c.Scene.Seed = uint64(day)
		testenv.NoError(t, c.Write(t.Context(), nil, filepath.Join(s.dir, name)))
	}
	for name, script := range mocks {
		s.save(t, "mocks/"+name, []byte("#!/bin/sh -e\n"+script+"\n"))
	}
	s.saveMixed(t, c)
	s.saveArrays(t, c)
	shell(t, s.dir, `chmod +x mocks/*
		rfprint train captures -o devices.rfp
		cp today/garage/recording-1.sigmf-data new_433.92M_250k.cu8
		cp today/porch/recording-1.sigmf-data g001_433.92M_250k.cu8
		cp g001_433.92M_250k.cu8 g001.cu8`)
	return s.dir
}

// saveMixed saves recordings of all the devices, each with what a decoder hears in it.
func (s *site) saveMixed(t *testing.T, c simulate.Campaign) {
	t.Helper()
	mixed := testenv.Must(c.Scene.Record(c.Protocol, slices.Repeat(c.Devices, 4)...))
	var cu8, heard []byte
	for _, v := range kernels.Floats(mixed.Samples) {
		cu8 = append(cu8, byte(127.5*(v+1)+0.5))
	}
	for _, b := range mixed.Bursts {
		heard = fmt.Appendf(heard, `{"time" : "@%fs", "model" : "Sensor", "id" : %q}`+"\n", float64(b.Start)/mixed.RateHz, b.Device)
	}
	for _, name := range []string{"all", "capture", "mixed/g001", "mixed/g002"} {
		s.save(t, name+"_433.92M_250k.cu8", cu8)
		s.save(t, name+"_433.92M_250k.cu8.heard", heard)
	}
}

func (s *site) saveArrays(t *testing.T, c simulate.Campaign) {
	t.Helper()
	const rounds, length = 4, 2000
	rows := testenv.Must(c.Scene.Cut(c.Protocol, 40, length, slices.Repeat(c.Devices, rounds)...)).Samples
	var bursts, labels, counts strings.Builder
	testenv.NoError(t, cmp.Or(
		npy.Write(&bursts, []int{3 * rounds, length}, rows),
		npy.Write(&labels, []int{3 * rounds}, slices.Repeat([]int32{0, 1, 2}, rounds)),
		npy.Write(&counts, []int{6, 2}, []int32{1, 9, 2, 8, 3, 7, 4, 6, 5, 5, 6, 4}),
	))
	for name, content := range map[string]*strings.Builder{"bursts": &bursts, "a": &bursts, "b": &bursts, "X": &bursts, "y": &labels, "library": &counts, "queries": &counts} {
		s.save(t, name+".npy", []byte(content.String()))
	}
	var ci16 []byte
	for _, v := range kernels.Floats(rows) {
		ci16 = binary.LittleEndian.AppendUint16(ci16, uint16(int16(32767*v)))
	}
	s.save(t, "bursts.ci16", ci16)
}

func needsGPU(line string) bool { return strings.Contains(line, "cuda") }
