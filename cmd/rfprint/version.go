package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/klauspost/cpuid/v2"
	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/internal/words"
	"github.com/rfprint/rfprint/kernels/cuda"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show the build, and the back ends found",
		Example: "  rfprint version --format json",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			platform, inUse := runtime.GOOS+"/"+runtime.GOARCH, a.machine.Kernels().String()
			backends, gpuText := backendNames(), ""
			if card, err := cuda.Open(a.gpu); err != nil {
				gpuText = err.Error()
			} else {
				backends, gpuText = append(backends, compute.CUDA), card.Name()
			}
			if a.format == output.Table {
				return a.tell(
					paragraph("rfprint", fmt.Sprintf("%s, built by %s for %s", version(), runtime.Version(), platform)) +
						paragraph("Processor", cmp.Or(cpuid.CPU.BrandName, runtime.GOARCH)) +
						paragraph("GPU", gpuText) +
						paragraph("Back ends", fmt.Sprintf("%s; using %s on %s", strings.Join(backends, ", "), inUse, words.Counted(a.machine.Threads(), "thread"))) +
						paragraph("Models", fmt.Sprintf("format %d", model.FormatVersion)))
			}
			w := a.print(output.Column{Name: "version"}, output.Column{Name: "go"}, output.Column{Name: "platform"},
				output.Column{Name: "backend"}, output.Column{Name: "backends"}, output.Column{Name: "model_format", Kind: output.Int})
			defer w.Discard()
			for _, text := range []string{version(), runtime.Version(), platform, inUse, strings.Join(backends, " ")} {
				w.Text(text)
			}
			w.Int(model.FormatVersion)
			return cmp.Or(w.EndRow(), w.Close())
		},
	}
}

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version
	}
	return "(devel)"
}
