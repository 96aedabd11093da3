package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/bench"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
)

func (a *app) benchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bench [WORKLOAD...]",
		Short: "Time the engine on fixed workloads",
		Long: `Time the engine on fixed workloads: one row each, the best of several runs.
A name's first word, such as rfdna, stands for all that start with it.`,
		Example: `  rfprint bench --threads 1
  rfprint bench rfdna nearest-30 --backend go --format json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			workloads, err := bench.Workloads(args...)
			if err != nil {
				return err
			}
			w := a.print(output.Column{Name: "workload"}, output.Column{Name: "backend"}, output.Column{Name: "threads", Kind: output.Int},
				output.Column{Name: "items_per_s", Kind: output.Float}, output.Column{Name: "unit"})
			defer w.Discard()
			for i, workload := range workloads {
				a.progress("timing", i, len(workloads))
				result, err := bench.Run(cmd.Context(), a.machine, workload)
				if err != nil {
					return err
				}
				w.Text(result.Workload)
				w.Text(result.Backend)
				w.Int(int64(result.Threads))
				w.Float(result.ItemsPerSecond)
				w.Text(result.Unit)
				// A table waits, so that its columns line up.
				if err := endRow(w, a.format != output.Table); err != nil {
					return err
				}
			}
			return w.Close()
		},
	}
	all, _ := bench.Workloads() // only a name can be wrong
	for _, workload := range all {
		cmd.ValidArgs = append(cmd.ValidArgs, workload.Name)
	}
	cmd.Long += "\n\n" + strings.TrimSpace(paragraph("Workloads", strings.Join(cmd.ValidArgs, ", ")))
	return cmd
}
