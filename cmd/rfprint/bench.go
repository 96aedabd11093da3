package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/bench"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
)

func (a *app) benchCommand() *cobra.Command {
	var program bench.Program
	var keep string
	cmd := &cobra.Command{
		Use:   "bench [WORKLOAD...]",
		Short: "Time the engine on fixed workloads",
		Long: `Time the engine on fixed workloads: one row each, the best of several runs.
A name's first word, such as rfdna, stands for all that start with it.
end-to-end and pipeline time a whole run of rfprint identify, on the CPU.`,
		Example: `  rfprint bench --threads 1
  rfprint bench rfdna nearest-30 --backend go --format json`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if program.Path, err = os.Executable(); err != nil {
				return err
			}
			workloads, err := program.Workloads(args...)
			if err != nil {
				return err
			}
			w := a.print(output.Column{Name: "workload"}, output.Column{Name: "backend"}, output.Column{Name: "threads", Kind: output.Int},
				output.Column{Name: "items_per_s", Kind: output.Float}, output.Column{Name: "unit"}, output.Column{Name: "items_per_cpu_s", Kind: output.Int})
			defer w.Discard()
			for i, workload := range workloads {
				a.progress("timing", i, len(workloads))
				result, err := bench.Run(cmd.Context(), a.machine, workload.Keeping(keep))
				if err != nil {
					return err
				}
				w.Text(result.Workload)
				w.Text(result.Backend)
				w.Int(int64(result.Threads))
				w.Float(result.ItemsPerSecond)
				w.Text(result.Unit)
				w.IntOrNull(int64(result.ItemsPerCPUSecond), result.ItemsPerCPUSecond > 0)
				// A table waits, so that its columns line up.
				if err := endRow(w, a.format != output.Table); err != nil {
					return err
				}
			}
			return w.Close()
		},
	}
	cmd.Flags().StringVar(&program.Recordings, "recordings", "", "run pipeline on this labelled `DATA` (default simulated sensors)")
	cmd.Flags().StringVar(&keep, "keep", "", "leave each workload's inputs and answers in `DIR`")
	all, _ := program.Workloads() // only a name can be wrong
	for _, workload := range all {
		cmd.ValidArgs = append(cmd.ValidArgs, workload.Name)
	}
	cmd.Long += "\n\n" + strings.TrimSpace(paragraph("Workloads", strings.Join(cmd.ValidArgs, ", ")))
	return cmd
}
