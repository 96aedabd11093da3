package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/internal/atomicfile"
	"github.com/rfprint/rfprint/internal/npy"
)

type compareFlags struct {
	out       string
	counts    bool
	pool, top int
	reading   dataset.Options
	cut       burst.Cut
	recipe    fingerprint.Recipe
}

func (a *app) compareCommand() *cobra.Command {
	f := compareFlags{pool: 1}
	cmd := &cobra.Command{
		Use:   "compare A B [-o OUT]",
		Short: "Write the Kullback-Leibler divergences between two sets of bursts",
		Long: `Write the Kullback-Leibler divergences between the histograms of two sets of
bursts. Row i and column j hold D(A_i || B_j) in nats. The matrix is written as
it is made, so it may be larger than memory.

A and B are each a recording or a folder. With --counts they are histograms, one
a row, in a .npy file or a table. As under --method kld, the default region is
the turn-on; --region whole counts every sample. A burst that has no histogram
keeps its row or column, as NaN.`,
		Example: `  rfprint compare a.npy b.npy --region whole -o kl.npy
  rfprint compare captures/garage captures/porch --bins 50 --pool 4
  rfprint compare library.npy queries.npy --counts --top 5 -o nearest.csv`,
		Args: takes(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error { return a.compare(cmd.Context(), args, f) },
	}
	cmd.Flags().StringVarP(&f.out, "output", "o", "", "write to this `FILE`: .npy, .csv, .jsonl or .parquet (default standard output)")
	cmd.Flags().BoolVar(&f.counts, "counts", false, "A and B hold histograms, not samples")
	countFlag(cmd, &f.top, "top", "list the `K` nearest of A for each of B, in place of the matrix")
	countFlag(cmd, &f.pool, "pool", "add the histograms of `N` consecutive bursts of one folder and label (default 1)")
	addHistogramFlags(cmd, &f.cut, &f.recipe)
	addRecordingFlags(cmd, &f.reading.Hints)
	return cmd
}

func (a *app) compare(ctx context.Context, paths []string, f compareFlags) (err error) {
	switch {
	case paths[0] == "-" && paths[1] == "-":
		return errors.New("standard input can be only one of A and B; pass a file for the other")
	case f.top > 0 && isArray(f.out):
		return errors.New("--top gives a list, not an array; write .csv, .jsonl or .parquet")
	case f.counts && (f.cut != burst.Auto || f.recipe != fingerprint.Recipe{}):
		return errors.New("--counts takes histograms as they are; leave out --cut, --region and --bins")
	}
	if err := cmp.Or(checkOutput(f.out), refuseOverwrite(f.out, paths, nil)); err != nil {
		return err
	}
	read := a.countBursts
	if f.counts {
		read = a.readCounts
	}
	sets, err := read(ctx, paths, f)
	switch {
	case err != nil:
		return err
	case f.top > 0:
		return a.writeNearest(ctx, f.out, sets[0], sets[1], f.top)
	case isArray(f.out):
		err = atomicfile.Write(f.out, func(file io.Writer) error { return a.writeArray(ctx, file, sets[0], sets[1]) })
	default:
		err = a.writeMatrix(ctx, f.out, sets[0], sets[1])
	}
	if err == nil && f.out != "" && f.out != "-" {
		a.notef("wrote %s: %d by %d", f.out, sets[0].Rows, sets[1].Rows)
	}
	return err
}

// countBursts measures both sets in one way, which it learns from both.
func (a *app) countBursts(ctx context.Context, paths []string, f compareFlags) (sets [2]engine.Counts, err error) {
	var sides [2][]dataset.Recording
	for i := range sides {
		if sides[i], err = a.listRecordings(ctx, paths[i:i+1], f.reading, true); err != nil {
			return sets, err
		}
	}
	if a.failures > 0 {
		return sets, errors.New("nothing was compared, since a matrix cannot show which bursts are missing; leave out what cannot be read")
	}
	f.recipe.Features, f.recipe.Region.Kind = fingerprint.WithHistogram, cmp.Or(f.recipe.Region.Kind, fingerprint.Transient)
	both, scan := slices.Concat(sides[:]...), engine.Scan{Listener: a.listener()}
	if err := refuseOverwrite(f.out, nil, both); err != nil {
		return sets, err
	}
	if scan.Front, err = model.LearnFront(ctx, a.machine, both, f.cut, f.recipe); err != nil {
		return sets, err
	}
	if f.recipe.Region.Kind == fingerprint.Transient {
		a.notef("counting %s; --region whole counts every sample", engine.DescribeRegion(&scan.Front.Plan))
	}
	var tally burstTally
	for i, recordings := range sides {
		p := pooler{size: f.pool}
		err := engine.Extract(ctx, a.machine, recordings, scan, func(b engine.Burst, counts []float64) error {
			name := recordings[b.Recording].Source.Name
			tally.add(name, b)
			return p.add(sender{filepath.Dir(name), b.Device}, counts)
		})
		if sets[i] = p.Counts; err == nil && p.Rows == 0 {
			err = model.NoBurstIn(recordings)
		}
		if err != nil {
			return sets, err
		}
	}
	tally.warn(a, "they count for nothing")
	return sets, nil
}

func (a *app) divergences(ctx context.Context, rows, columns engine.Counts, emit func(compute.Matrix[float32]) error) error {
	return engine.Compare(ctx, a.machine, rows, columns, func(first int, block compute.Matrix[float32]) error {
		a.progress("comparing", first+block.Rows, rows.Rows)
		return emit(block)
	})
}

// writeArray passes whole blocks on, where writeMatrix handles each value.
func (a *app) writeArray(ctx context.Context, file io.Writer, rows, columns engine.Counts) error {
	w, err := npy.NewRowWriter[float32](file, columns.Rows)
	if err != nil {
		return err
	}
	if err := a.divergences(ctx, rows, columns, func(block compute.Matrix[float32]) error { return w.Write(block.Data) }); err != nil {
		return err
	}
	return w.Close()
}

func (a *app) writeMatrix(ctx context.Context, out string, rows, columns engine.Counts) error {
	names := make([]output.Column, columns.Rows)
	for j := range names {
		names[j] = output.Column{Name: "b_" + strconv.Itoa(j), Kind: output.Float32, Decimals: 4}
	}
	w, err := a.create(out, names)
	if err != nil {
		return err
	}
	defer w.Discard()
	err = a.divergences(ctx, rows, columns, func(block compute.Matrix[float32]) error {
		for i := range block.Rows {
			for _, divergence := range block.Row(i) {
				w.Float(float64(divergence))
			}
			if err := w.EndRow(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.Close()
}

func (a *app) writeNearest(ctx context.Context, out string, library, queries engine.Counts, k int) error {
	w, err := a.create(out, []output.Column{
		{Name: "b", Kind: output.Int},
		{Name: "rank", Kind: output.Int},
		{Name: "a", Kind: output.Int},
		{Name: "divergence", Kind: output.Float},
	})
	if err != nil {
		return err
	}
	defer w.Discard()
	err = engine.Nearest(ctx, a.machine, library, queries, k, func(j int, nearest []int) (err error) {
		a.progress("searching", j+1, queries.Rows)
		if len(nearest) == 0 {
			w.Int(int64(j))
			w.Null()
			w.Null()
			w.Null()
			return w.EndRow()
		}
		for rank, i := range nearest {
			w.Int(int64(j))
			w.Int(int64(rank + 1))
			w.Int(int64(i))
			w.Float(classify.Divergence(library.Row(i), queries.Row(j)))
			err = w.EndRow()
		}
		return err
	})
	if err != nil {
		return err
	}
	return w.Close()
}
