package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/kernels"
)

const defaultSeed = 1

// app is what every command shares.
type app struct {
	*console
	format  output.Format
	seed    uint64
	gpu     int
	machine *compute.Machine  // set before a command runs
	scratch string            // a temporary folder, if one was needed
	streams map[string]string // what the user called each copy in it
}

func newApp() *app { return &app{console: newConsole(os.Stderr), streams: map[string]string{}} }

func (a *app) rootCommand() *cobra.Command {
	var backend string
	var threads int
	root := &cobra.Command{
		Use:   "rfprint",
		Short: "Tell which physical radio sent a signal",
		Long: `Tell which physical radio sent a signal.

Record your devices with any software-defined radio, and put each device's
recordings in a folder of its own. rfprint learns their radios' imperfections,
and then names the sender of a new recording, or says that it is unknown.

Exit status: 0 done, 1 a claim rejected, 2 an error.`,
		Example: `  rfprint demo
  rfprint train captures/ -o devices.rfp
  rfprint identify devices.rfp new_433.92M_250k.cu8`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			a.machine, err = compute.NewWithGPU(backend, threads, compute.GPU{Number: a.gpu, Warn: a.warn})
			return err
		},
	}
	root.SetFlagErrorFunc(usageError)
	flags := root.PersistentFlags()
	flags.Var(&a.format, "format", "print results as table, json (one object a line) or csv")
	flags.StringVar(&backend, "backend", "auto", "run kernels on this back end `NAME`; rfprint version lists them")
	flags.IntVar(&a.gpu, "gpu", 0, "use GPU number `N`, counted from 0, under the back ends auto and cuda")
	flags.IntVar(&threads, "threads", 0, "use `N` threads (default all cores)")
	flags.Uint64Var(&a.seed, "seed", defaultSeed, "the seed `N` of every random choice")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "show no progress, notes or warnings")
	complete(root, "format", output.FormatNames()...)
	complete(root, "backend", append([]string{"auto", compute.CUDA}, backendNames()...)...)

	cobra.EnableCommandSorting = false
	addGroup(root, "Name radios:",
		a.demoCommand(),
		a.trainCommand(),
		a.identifyCommand(),
		a.verifyCommand(),
		a.enrollCommand(),
		a.evaluateCommand(),
	)
	addGroup(root, "Score at scale:",
		a.batchCommand(),
		a.workerCommand(),
		a.serveCommand(),
	)
	addGroup(root, "Look inside:",
		a.inspectCommand(),
		a.detectCommand(),
		a.extractCommand(),
		a.compareCommand(),
	)
	addGroup(root, "Try and measure:",
		a.simulateCommand(),
		a.reproduceCommand(),
		a.benchCommand(),
		a.versionCommand(),
	)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID, cmd.Flags().SortFlags = title, false
		root.AddCommand(cmd)
	}
}

func backendNames() (names []string) {
	for _, tier := range kernels.Available() {
		names = append(names, tier.String())
	}
	return names
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// takes checks the number of arguments. A negative most is no limit.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usageError(cmd, fmt.Errorf("the usage is: rfprint %s", cmd.Use))
		}
		return nil
	}
}

// listener passes the engine's warnings and progress to the console.
func (a *app) listener() model.Listener { return model.Listener{Warn: a.warn, Progress: a.progress} }

// print returns a writer of rows on standard output. Defer its Discard, and return its Close.
func (a *app) print(columns ...output.Column) *output.Writer {
	return output.New(a.stdout(), a.format, columns)
}

// create is print, or with a path a writer on that file.
func (a *app) create(path string, columns []output.Column) (*output.Writer, error) {
	if path == "" || path == "-" {
		return a.print(columns...), nil
	}
	return output.Create(path, columns)
}

// checkOutput fails, before any work, on a path that create would refuse by its name.
func checkOutput(path string) error {
	if path == "" || path == "-" {
		return nil
	}
	return output.CheckPath(path)
}

// tell prints prose that only a reader of tables wants.
func (a *app) tell(text string) error {
	if a.format != output.Table {
		return nil
	}
	_, err := io.WriteString(a.stdout(), text)
	return err
}
