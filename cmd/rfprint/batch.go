package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/batch"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/queue"
	"github.com/rfprint/rfprint/internal/words"
)

// shard is every count-th piece of a job, from index.
type shard struct{ index, count int }

func (a *app) batchCommand() *cobra.Command {
	var (
		flags   scoringFlags
		request batch.Request
		nats    queue.Options
		share   = shard{0, 1}
	)
	cmd := &cobra.Command{
		Use:   "batch MODEL INPUT... -o DIR",
		Short: "Score many inputs into a folder, and resume where that stopped",
		Long: `Score many inputs into a folder, and resume where that stopped.

The verdicts are those of identify, in DIR/job-ID/*.jsonl. Each part appears
whole or not at all. However the command was stopped, running it again finishes
the job, with every verdict exactly once. An input that cannot be read is
listed, the rest are scored, and the exit status is 2.`,
		Example: `  rfprint batch devices.rfp archive/ -o verdicts/
  rfprint batch devices.rfp archive/ -o verdicts/ --parquet --shard 3/16
  rfprint batch devices.rfp /shared/archive -o /shared/verdicts --nats nats://queue:4222`,
		Args: takes(2, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.format == output.CSV {
				return errors.New("a batch writes JSON Lines, or with --parquet Parquet; for CSV, use identify")
			}
			job, err := a.plan(cmd.Context(), args, flags, request)
			if err != nil {
				return err
			}
			return a.runBatch(cmd.Context(), job, job.Shard(share.index, share.count), nats)
		},
	}
	cmd.Flags().StringVarP(&request.Output, "output", "o", "", "write into this `DIR`")
	require(cmd, "output", "a folder for the verdicts, as -o DIR")
	cmd.Flags().BoolVar(&request.Parquet, "parquet", false, "write Parquet, not JSON Lines")
	cmd.Flags().BoolVar(&request.Replace, "replace", false, "delete DIR's verdicts if they are of another model, other inputs or other flags")
	valueFlag(cmd, &share, "shard", "do only share `I/N` of the job, where I counts from 0", parseShard)
	valueFlag(cmd, &request.PieceBytes, "piece-size", "cut a new job into pieces of about `BYTES`, such as 200M (default 64M, or more in a huge job)", parseBytes)
	addQueueFlags(cmd, &nats, "have workers do the job, through the NATS server at this `URL`")
	flags.addTo(cmd)
	return cmd
}

func (a *app) plan(ctx context.Context, args []string, f scoringFlags, r batch.Request) (*batch.Job, error) {
	for _, path := range args {
		if isStream(path) {
			return nil, fmt.Errorf("%s: a batch may read an input twice, so it cannot take a stream; use identify, or save it to a file", path)
		}
	}
	f.hashed = true
	s, err := a.newScoring(ctx, args, f)
	if err == nil {
		// With no input this only checks the query, before the folder is tied to it.
		err = s.model.Identify(ctx, a.machine, nil, s.query, nil)
	}
	if err != nil {
		return nil, err
	}
	h := f.reading.Hints
	r.ModelPath, r.Model, r.Inputs = args[0], s.model, s.inputs
	r.Options = batch.Options{
		Parquet: r.Parquet, PerFile: f.PerFile, Reference: s.query.Reference, FalseReject: f.falseReject,
		Type: h.Type, RateHz: h.RateHz, CenterHz: h.CenterHz, Channel: h.Channel, Checksum: h.Checksum,
	}
	return batch.Plan(ctx, a.machine, r)
}

func (a *app) runBatch(ctx context.Context, job *batch.Job, pieces []int, nats queue.Options) error {
	run := batch.NewPool(a.machine, a.warn).Run
	if nats.URL != "" {
		q, err := queue.Connect(ctx, nats, a.warn)
		if err != nil {
			return err
		}
		defer q.Close()
		run = q.Dispatch
		a.notef("start workers with rfprint worker --nats URL FOLDER..., if none is running")
	}
	missing, err := job.Resume(pieces)
	if err == nil {
		err = run(ctx, job, missing, a.longProgress("pieces", len(missing)))
	}
	if err != nil {
		return err
	}
	failures, err := job.Failures(pieces)
	if err != nil {
		return err
	}
	for _, failure := range failures {
		a.fail(errors.New(failure))
	}
	left, err := job.Missing(job.Shard(0, 1))
	if err == nil {
		a.notef("%s has %d of its %s", job.Folder, len(job.Pieces)-len(left), words.Counted(len(job.Pieces), "part"))
	}
	return err
}

func parseShard(text string) (s shard, err error) {
	index, count, _ := strings.Cut(text, "/")
	if s.count, err = parseCount(count); err == nil {
		s.index, err = strconv.Atoi(index)
	}
	if err != nil || s.index < 0 || s.index >= s.count {
		return s, errors.New("give I/N, where I is from 0 to N-1, such as 3/16")
	}
	return s, nil
}
