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
	"testing"
	"time"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/batch"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/internal/testenv"
)

func save(path string, content []byte) {
	stamp := time.Unix(1_700_000_000, 0)
	testenv.Must(0, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666), os.Chtimes(path, stamp, stamp)))
}

// request fills the working folder with a model and its inputs: noise, whose level is its sender.
func request() batch.Request {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(level float64, bursts int) []byte {
		values := make([]float32, 2*64*bursts)
		for i := range values {
			values[i] = float32(level * random.NormFloat64())
		}
		return testenv.Must(binary.Append(nil, binary.LittleEndian, values))
	}
	save("in/loud/1.cf32", noise(1, 8))
	save("in/loud/2.cf32", noise(1, 8))
	save("in/soft/1.cf32", noise(0.1, 8))
	save("in/soft/2.sigmf-data", noise(0.1, 64))
	save("in/soft/2.sigmf-meta", []byte(`{"global":{"core:datatype":"cf32_le","core:version":"1.0.0"},"captures":[],"annotations":[]}`))
	save("listed.csv", []byte("file,start,length\nin/loud/1.cf32,64,64\n"))
	o := model.Options{Cut: 64, Recipe: fingerprint.Recipe{Features: fingerprint.WithRFDNA, Region: fingerprint.Region{Kind: fingerprint.Whole}}}
	o.Recipe.RFDNA.Regions = 1
	testenv.Must(0, testenv.Must(model.Train(context.Background(), nil, testenv.Must(dataset.Load([]string{"in"}, dataset.Options{})), o)).Save("m.rfp"))
	return batch.Request{
		Output: "out", ModelPath: "m.rfp", Model: testenv.Must(verdicts.LoadModel("m.rfp", 0, true)), PieceBytes: 4 << 10,
		Inputs: testenv.Must(dataset.Inputs([]string{"in", "listed.csv"}, dataset.Options{})),
	}
}

func finish(j *batch.Job) error {
	return batch.NewPool(nil, nil).Run(context.Background(), j, testenv.Must(j.Resume(j.Shard(0, 1))), func(int) {})
}

// The fixture is a job that was stopped after its first part. Only its model's digest is filled in here.
func TestAJobOfFormat1Resumes(t *testing.T) {
	const folder = "out/job-0123456789ab"
	record, first := testenv.Must(os.ReadFile("testdata/format1/_record.json")), testenv.Must(os.ReadFile("testdata/format1/000000.jsonl"))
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
		testenv.WantError(t, err, why)
	}

	save(folder+"/_record.json", record)
	testenv.Must(0, finish(testenv.Must(batch.Plan(t.Context(), nil, r))))
	var lines []int
	for _, part := range testenv.Must(filepath.Glob("out/*/*.jsonl")) {
		lines = append(lines, bytes.Count(testenv.Must(os.ReadFile(part)), []byte("\n")))
	}
	if !slices.Equal(lines, []int{8, 16, 32, 32, 8}) || !bytes.Equal(testenv.Must(os.ReadFile(folder+"/000000.jsonl")), first) {
		t.Errorf("the parts have %v verdicts, or the first was written again", lines)
	}
}

func TestChangesDuringAJobAreNoticed(t *testing.T) {
	t.Chdir(t.TempDir())
	j, fence := testenv.Must(batch.Plan(t.Context(), nil, request())), testenv.Must(batch.NewFence("."))
	folder := testenv.Must(filepath.Abs(j.Folder))
	testenv.Must(0, os.Chtimes("in/soft/2.sigmf-data", time.Time{}, time.Now()))
	testenv.WantError(t, finish(j), "2.sigmf-data: it has changed")
	testenv.WantError(t, batch.NewPool(nil, nil).Score(t.Context(), testenv.Must(batch.Open(folder, fence)), 3), "2.sigmf-data: it has changed")
	if len(testenv.Must(j.Missing([]int{3}))) != 1 {
		t.Error("a changed input has a part")
	}
	testenv.Must(0, testenv.Must(testenv.Must(model.Load("m.rfp")).WithFalseReject(0.3)).Save("m.rfp"))
	_, err := batch.Open(folder, fence)
	testenv.WantError(t, err, "the model has changed")
}

func TestAFaultThatPassesIsMended(t *testing.T) {
	t.Chdir(t.TempDir())
	r := request()
	good := testenv.Must(os.ReadFile("in/loud/2.cf32"))
	save("in/loud/2.cf32", bytes.Repeat([]byte{0xff}, len(good)))
	for _, want := range []int{1, 0} {
		j := testenv.Must(batch.Plan(t.Context(), nil, r))
		if testenv.Must(0, finish(j)); len(testenv.Must(j.Failures(j.Shard(0, 1)))) != want {
			t.Errorf("got %q, want %d failures", testenv.Must(j.Failures(j.Shard(0, 1))), want)
		}
		save("in/loud/2.cf32", good)
	}
}

func TestAWorkerWritesThroughNoLink(t *testing.T) {
	t.Chdir(t.TempDir())
	j, outside := testenv.Must(batch.Plan(t.Context(), nil, request())), filepath.Join(t.TempDir(), "outside")
	testenv.Must(0, os.Symlink(outside, filepath.Join(j.Folder, "_000000.failed.json")))
	opened := testenv.Must(batch.Open(testenv.Must(filepath.Abs(j.Folder)), testenv.Must(batch.NewFence("."))))
	testenv.WantError(t, batch.NewPool(nil, nil).Score(t.Context(), opened, 0), "in the way")
	testenv.WantError(t, batch.NewPool(nil, nil).Score(t.Context(), opened, 99), "no piece 99")
}

func TestEveryNameSurvivesTheRecord(t *testing.T) {
	for _, name := range []batch.Path{"plain.cu8", `"quoted".cu8`, "caf\xe9.cu8", `C:\radio\é.cu8`} {
		var read batch.Path
		if testenv.Must(0, json.Unmarshal(testenv.Must(json.Marshal(name)), &read)); read != name {
			t.Errorf("%q became %q", name, read)
		}
	}
}

func TestAFinishedPieceIsNotSetAside(t *testing.T) {
	t.Chdir(t.TempDir())
	j := testenv.Must(batch.Plan(t.Context(), nil, request()))
	testenv.NoError(t, errors.Join(finish(j), j.SetAside(0, "its acknowledgements were lost")))
	if failures := testenv.Must(j.Failures(j.Shard(0, 1))); failures != nil {
		t.Errorf("failures: %q", failures)
	}
}
