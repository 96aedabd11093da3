package batch_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/batch"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func save(path string, content []byte) {
	stamp := time.Unix(1_700_000_000, 0)
	must(0, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666), os.Chtimes(path, stamp, stamp)))
}

// request fills the working folder with a model and its inputs: noise, whose level is its sender.
func request() batch.Request {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(level float64, bursts int) []byte {
		values := make([]float32, 2*64*bursts)
		for i := range values {
			values[i] = float32(level * random.NormFloat64())
		}
		return must(binary.Append(nil, binary.LittleEndian, values))
	}
	save("in/loud/1.cf32", noise(1, 8))
	save("in/loud/2.cf32", noise(1, 8))
	save("in/soft/1.cf32", noise(0.1, 8))
	save("in/soft/2.sigmf-data", noise(0.1, 64))
	save("in/soft/2.sigmf-meta", []byte(`{"global":{"core:datatype":"cf32_le","core:version":"1.0.0"},"captures":[],"annotations":[]}`))
	save("listed.csv", []byte("file,start,length\nin/loud/1.cf32,64,64\n"))
	o := model.Options{Cut: 64, Recipe: fingerprint.Recipe{Features: fingerprint.WithRFDNA, Region: fingerprint.Region{Kind: fingerprint.Whole}}}
	o.Recipe.RFDNA.Regions = 1
	must(0, must(model.Train(context.Background(), nil, must(dataset.Load([]string{"in"}, dataset.Options{})), o)).Save("m.rfp"))
	return batch.Request{
		Output: "out", ModelPath: "m.rfp", Model: must(verdicts.LoadModel("m.rfp", 0, true)), PieceBytes: 4 << 10,
		Inputs: must(dataset.Inputs([]string{"in", "listed.csv"}, dataset.Options{})),
	}
}

func finish(j *batch.Job) error {
	return batch.NewPool(nil, nil).Run(context.Background(), j, must(j.Resume(j.Shard(0, 1))), func(int) {})
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q", err, text)
	}
}

// The fixture is a job that was stopped after its first part. Only its model's digest is filled in here.
func TestAJobOfFormat1Resumes(t *testing.T) {
	const folder = "out/job-0123456789ab"
	record, first := must(os.ReadFile("testdata/format1/_record.json")), must(os.ReadFile("testdata/format1/000000.jsonl"))
	t.Chdir(t.TempDir())
	r := request()
	r.PieceBytes, record = 0, bytes.Replace(record, []byte("DIGEST"), []byte(r.Model.SHA256), 1)
	save(folder+"/000000.jsonl", first)

	for spoiled, why := range map[[2]string]string{
		{`"version": 1`, `"version": 2`}: "has format 2, and this rfprint reads up to 1",
		{`"first": 4`, `"first": 5`}:     "damaged",
		{`[[64, 64]]`, `[[64, -1]]`}:     "damaged",
		{`"pieces"`, `pieces`}:           "damaged; pass --replace",
	} {
		save(folder+"/_record.json", bytes.Replace(record, []byte(spoiled[0]), []byte(spoiled[1]), 1))
		_, err := batch.Plan(t.Context(), nil, r)
		wantError(t, err, why)
	}

	save(folder+"/_record.json", record)
	must(0, finish(must(batch.Plan(t.Context(), nil, r))))
	var lines []int
	for _, part := range must(filepath.Glob("out/*/*.jsonl")) {
		lines = append(lines, bytes.Count(must(os.ReadFile(part)), []byte("\n")))
	}
	if !slices.Equal(lines, []int{8, 16, 32, 32, 8}) || !bytes.Equal(must(os.ReadFile(folder+"/000000.jsonl")), first) {
		t.Errorf("the parts have %v verdicts, or the first was written again", lines)
	}
}

func TestChangesDuringAJobAreNoticed(t *testing.T) {
	t.Chdir(t.TempDir())
	j, fence := must(batch.Plan(t.Context(), nil, request())), must(batch.NewFence("."))
	folder := must(filepath.Abs(j.Folder))
	must(0, os.Chtimes("in/soft/2.sigmf-data", time.Time{}, time.Now()))
	wantError(t, finish(j), "2.sigmf-data: it has changed")
	wantError(t, batch.NewPool(nil, nil).Score(t.Context(), must(batch.Open(folder, fence)), 3), "2.sigmf-data: it has changed")
	if len(must(j.Missing([]int{3}))) != 1 {
		t.Error("a changed input has a part")
	}
	must(0, must(must(model.Load("m.rfp")).WithFalseReject(0.3)).Save("m.rfp"))
	_, err := batch.Open(folder, fence)
	wantError(t, err, "the model has changed")
}

func TestAFaultThatPassesIsMended(t *testing.T) {
	t.Chdir(t.TempDir())
	r := request()
	good := must(os.ReadFile("in/loud/2.cf32"))
	save("in/loud/2.cf32", bytes.Repeat([]byte{0xff}, len(good)))
	for _, want := range []int{1, 0} {
		j := must(batch.Plan(t.Context(), nil, r))
		if must(0, finish(j)); len(must(j.Failures(j.Shard(0, 1)))) != want {
			t.Errorf("got %q, want %d failures", must(j.Failures(j.Shard(0, 1))), want)
		}
		save("in/loud/2.cf32", good)
	}
}

func TestAWorkerWritesThroughNoLink(t *testing.T) {
	t.Chdir(t.TempDir())
	j, outside := must(batch.Plan(t.Context(), nil, request())), filepath.Join(t.TempDir(), "outside")
	must(0, os.Symlink(outside, filepath.Join(j.Folder, "_000000.failed.json")))
	opened := must(batch.Open(must(filepath.Abs(j.Folder)), must(batch.NewFence("."))))
	wantError(t, batch.NewPool(nil, nil).Score(t.Context(), opened, 0), "in the way")
	wantError(t, batch.NewPool(nil, nil).Score(t.Context(), opened, 99), "no piece 99")
}

func TestEveryNameSurvivesTheRecord(t *testing.T) {
	for _, name := range []batch.Path{"plain.cu8", `"quoted".cu8`, "caf\xe9.cu8", `C:\radio\é.cu8`} {
		var read batch.Path
		if must(0, json.Unmarshal(must(json.Marshal(name)), &read)); read != name {
			t.Errorf("%q became %q", name, read)
		}
	}
}
