package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/compute"
)

// Program is the rfprint command, for the workloads that time a whole process.
type Program struct {
	Path string
	// Recordings is labelled data of one tuning, which the pipeline workloads repeat
	// as cu8. If it is "", they simulate some.
	Recordings string
}

// Workloads is the package's Workloads with those of a whole process too.
func (p Program) Workloads(names ...string) ([]Workload, error) {
	return choose(append(inMemory(), p.endToEnd(), p.pipeline("pipeline-long", true), p.pipeline("pipeline-files", false)), names)
}

// What a whole process reads and writes in its folder.
const (
	modelFile    = "model.rfp"
	inputFolder  = "input"
	verdictsFile = "verdicts.csv"
)

// identifying trains a model, and returns the job of a process that names the senders in f's input.
func (p Program) identifying(ctx context.Context, f folder, items int, data engine.Data, o engine.Options) (job, error) {
	devices, err := engine.Train(ctx, nil, data, o)
	if err != nil {
		return job{}, err
	}
	return job{items: items, run: func(ctx context.Context, m *compute.Machine) error {
		verdicts, err := os.Create(f.path(verdictsFile))
		if err != nil {
			return err
		}
		var complaint bytes.Buffer
		cmd := exec.CommandContext(ctx, p.Path, "identify", f.path(modelFile), f.path(inputFolder),
			"--format", "csv", "--backend", m.Kernels().String(), "--threads", strconv.Itoa(m.Threads()))
		cmd.Stdout, cmd.Stderr = verdicts, &complaint
		if err = cmd.Run(); err != nil {
			err = fmt.Errorf("%w: %s", err, bytes.TrimSpace(complaint.Bytes()))
		}
		return errors.Join(err, verdicts.Close())
	}}, devices.Save(f.path(modelFile))
}
