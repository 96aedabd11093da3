package batch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
)

const (
	leastPieceBytes = 64 << 20
	mostPieces      = 10_000
	// openingBytes is what opening a file costs, as bytes that could be scored in that time.
	openingBytes = 16 << 10
	folderPrefix = "job-"
)

// Request describes a job.
type Request struct {
	// Output is the folder that holds the job's own.
	Output    string
	ModelPath string
	Model     verdicts.Model
	Inputs    []dataset.Input // none is a stream
	Options
	// PieceBytes is about how much input a new job puts in a piece; 0 suits the input's size.
	PieceBytes int64
	// Replace lets the verdicts of another job in Output be deleted.
	Replace bool
}

// Plan returns the job that Output holds if it is the one requested, and
// otherwise starts it. Any number of processes may do so at once.
func Plan(ctx context.Context, machine *compute.Machine, r Request) (*Job, error) {
	directory, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(r.Output, 0o777); err != nil {
		return nil, err
	}
	// A folder of tables may hold the output, whose parts are tables too.
	r.Inputs = slices.DeleteFunc(slices.Clone(r.Inputs), func(in dataset.Input) bool { return isPart(in.Table) })
	j := &Job{model: r.Model, listed: r.Inputs, record: record{
		Format: recordFormat, Version: recordVersion, Directory: Path(directory), Model: Path(r.ModelPath),
		order: order{r.Model.SHA256, r.Options, make([]input, len(r.Inputs))},
	}}
	err = machine.Each(ctx, len(r.Inputs), func(_, i int) error {
		j.Inputs[i] = j.refer(r.Inputs[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	if j.Pieces, err = j.cut(r.PieceBytes); err != nil {
		return nil, err
	}
	digest := sha256.New()
	if err := json.NewEncoder(digest).Encode([]any{j.order, j.Pieces}); err != nil {
		return nil, err
	}
	j.Folder = filepath.Join(r.Output, fmt.Sprintf("%s%x", folderPrefix, digest.Sum(nil)[:6]))
	return j, j.settle(r.Output, r.Replace)
}

func (j *Job) refer(in dataset.Input) (ref input) {
	path := cmp.Or(in.Table, in.Source.Path)
	ref.stamp, _ = j.stamp(Path(path)) // what is wrong with a file shows when it is scored
	if ref.Table = in.Table != ""; ref.Table {
		return ref
	}
	if in.Source.Name != path {
		ref.Name = Path(in.Source.Name)
	}
	if in.Source.Annotated() {
		files, _ := in.Source.Files()
		for _, file := range slices.DeleteFunc(files, func(file string) bool { return file == path }) {
			beside, _ := j.stamp(Path(file))
			ref.Beside = append(ref.Beside, beside)
		}
	}
	own, _ := dataset.FromSource(in.Source)
	if !slices.EqualFunc(in.Spans, own.Spans, func(a, b dataset.Span) bool { return a.Start == b.Start && a.Length == b.Length }) {
		ref.Spans = make([][2]int64, len(in.Spans))
		for i, span := range in.Spans {
			ref.Spans[i] = [2]int64{span.Start, span.Length}
		}
	}
	return ref
}

// weigh returns each input's bytes. An archive's are shared among its recordings.
func (j *Job) weigh() (weights []int64, total int64) {
	sharers := make(map[Path]int64, len(j.Inputs))
	for _, in := range j.Inputs {
		sharers[in.Path]++
	}
	for _, in := range j.Inputs {
		weight := openingBytes + in.Size/sharers[in.Path]
		for _, file := range in.Beside {
			weight += file.Size
		}
		weights, total = append(weights, weight), total+weight
	}
	return weights, total
}

// cut gathers small inputs into pieces, and splits long recordings.
func (j *Job) cut(pieceBytes int64) (pieces []piece, err error) {
	weights, total := j.weigh()
	pieceBytes = cmp.Or(pieceBytes, max(leastPieceBytes, total/mostPieces))
	// Only a verdict that rests on its own burst alone can be had from a stretch.
	splits := j.model.Front() != nil && !j.Options.PerFile && j.Options.Reference == "" && j.model.Pool() == 1
	var room int64
	for i, weight := range weights {
		var stretches []dataset.Recording
		if splits && !j.Inputs[i].Table && weight >= 2*pieceBytes {
			const leastSampleBytes = 2
			stretches, _ = j.model.Front().Bursts.Split(j.listed[i].Recording, pieceBytes/leastSampleBytes)
		}
		switch {
		case len(stretches) > 1:
			for _, s := range stretches {
				pieces, room = append(pieces, piece{First: i, Count: 1, From: s.From, To: s.To}), 0
			}
		case weight <= room:
			pieces[len(pieces)-1].Count++
			room -= weight
		default:
			pieces, room = append(pieces, piece{First: i, Count: 1, Large: weight/4 > pieceBytes}), pieceBytes-weight
		}
	}
	if pieces == nil {
		return nil, errors.New("the inputs hold only the output of a batch; pass recordings or tables of features")
	}
	return pieces, nil
}
