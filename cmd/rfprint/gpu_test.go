//go:build gpu && emulator

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	natsserver "github.com/nats-io/nats-server/v2/server"

	"github.com/rfprint/rfprint/internal/testenv"
)

// The scripts find the emulator's folder in $SHARED.
func TestGPUScripts(t *testing.T) {
	runScripts(t, filepath.Join("testdata", "gpu"), os.Getenv("LD_LIBRARY_PATH"))
}

func TestTheManualsGPUCommandsRun(t *testing.T) { runManual(t, needsGPU) }

// checkChain reads the emulator's log. Once the model is on the card, a batch must be
// one upload of integers and one of their spans, then kernels, downloads and one wait.
func checkChain(t *testing.T, s *session, bursts, integerBytes int, kernels string) {
	t.Helper()
	var events []string
	for _, line := range regexp.MustCompile(`emulated GPU 0: (.*)`).FindAllStringSubmatch(s.stderr.String(), -1) {
		events = append(events, line[1])
	}
	want := fmt.Sprintf(` wait upload %d upload %d %s download \d+ download \d+ wait$`, integerBytes, 16*(bursts+1), kernels)
	if got := strings.Join(events, " "); !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("%v: the card did\n%s\nwhich should end with\n%s", s.Args, got, want)
	}
}

func TestGPUScoresReadyCutBurstsInOneChain(t *testing.T) {
	const (
		log       = "EMULATED_GPU_LOG=1"
		underMDA  = "rfdna assemble standardize project placeVectors screen rankVectors"
		underKLD  = "histograms placeQueryHistograms screen screenInseparable rankDivergent"
		fileBytes = 6000
	)
	s, samples := &site{dir: t.TempDir()}, make([]byte, fileBytes)
	_, _ = rand.NewChaCha8([32]byte{}).Read(samples)
	s.run(t, "simulate zwave -o sim --devices 3 --recordings 3 --bursts 2 --bits 8")
	s.run(t, "train sim -o rows.rfp --cut 1000 --region whole --features rfdna --regions 2 --method mda")
	s.run(t, "train sim -o marked.rfp --region whole --features rfdna --regions 2 --method mda")
	s.run(t, "train sim -o files.rfp --cut whole --region 100:600 --method kld")
	s.save(t, "a.cu8", samples)
	s.save(t, "b.ci16", samples)
	s.save(t, "spans.csv", []byte("file,start,length\nb.ci16,10,300\nb.ci16,250,411\nb.ci16,900,77\n"))
	// auto goes by the size of the input, and this takes no room.
	testenv.Must(0, os.Truncate(filepath.Join(s.dir, "b.ci16"), 32<<30))

	for _, c := range []struct {
		line                 string
		bursts, integerBytes int
		kernels              string
	}{
		{"identify rows.rfp a.cu8 --backend cuda", 3, fileBytes, underMDA},
		{"verify rows.rfp a.cu8 --claim device-1 --backend cuda", 3, fileBytes, underMDA},
		{"batch rows.rfp a.cu8 -o out --backend cuda", 3, fileBytes, underMDA},
		{"identify files.rfp a.cu8 --backend cuda", 1, 2 * 500, underKLD},
		{"identify marked.rfp spans.csv --backend auto", 3, 4 * (300 + 411 + 77), underMDA},
	} {
		command := start(t, s.dir, c.line, log, "GOMAXPROCS=1") // many cores outrun any card
		if _ = command.Wait(); command.ProcessState.ExitCode() > 1 {
			t.Fatal(c.line, &command.stderr)
		}
		checkChain(t, command, c.bursts, c.integerBytes, c.kernels)
	}

	server := start(t, s.dir, "serve rows.rfp --listen 127.0.0.1:0 --backend cuda", log)
	t.Cleanup(server.kill)
	answer := testenv.Must(http.Post(server.await(t, `http://127.0.0.1:\d+`)+"/v1/identify?type=cu8", "", bytes.NewReader(samples)))
	defer answer.Body.Close()
	if server.interrupt(t); answer.StatusCode != http.StatusOK {
		t.Fatal(answer.Status)
	}
	checkChain(t, server, 3, fileBytes, underMDA)
}

func TestGPUFailureEndsAWorkerAndLeavesItsPieceToAnother(t *testing.T) {
	s, flag := &site{dir: t.TempDir()}, " --nats "+startBroker(t, natsserver.Options{}).ClientURL()+" "
	s.run(t, "simulate zwave -o sim --devices 3 --recordings 3 --bursts 2 --bits 8")
	s.run(t, "train sim -o m.rfp --method mda")
	batch := start(t, s.dir, "batch m.rfp sim -o out"+flag)
	s.worker(t, "--backend cuda --gpu 4"+flag+s.dir).finish(t, 2, "GPU 4 disagrees")
	s.worker(t, flag+s.dir)
	batch.finish(t, 0)
}
