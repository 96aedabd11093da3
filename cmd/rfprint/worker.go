package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/batch"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/queue"
)

func (a *app) workerCommand() *cobra.Command {
	var nats queue.Options
	cmd := &cobra.Command{
		Use:   "worker --nats URL [FOLDER...]",
		Short: "Score pieces of the batches on a NATS queue",
		Long: `Score pieces of the batches on a NATS queue, until stopped.

A job's model, inputs and output must lie inside the folders, by default the
working one, and have the same paths here as where the batch was started.
Ctrl-C or SIGTERM lets the worker finish the pieces in hand.
RFPRINT_NATS_LOGIN may hold USER:PASSWORD or a token for NATS.`,
		Example: `  rfprint worker --nats nats://queue:4222 /shared
  rfprint worker --nats tls://queue:4222 --nats-creds worker.creds /shared/archive /shared/verdicts`,
		RunE: func(cmd *cobra.Command, folders []string) error {
			if len(folders) == 0 {
				// Services and containers start at the root, which would let a job touch every file.
				if here, _ := os.Getwd(); here == filepath.Dir(here) {
					return usageError(cmd, errors.New("a worker started in the root folder needs the folders that jobs may use, such as /shared"))
				}
				folders = []string{"."}
			}
			fence, err := batch.NewFence(folders...)
			if err != nil {
				return err
			}
			q, err := queue.Connect(cmd.Context(), nats, a.warn)
			if err != nil {
				return err
			}
			defer q.Close()
			a.notef("waiting for work in %s", strings.Join(fence, ", "))
			return q.Work(cmd.Context(), batch.NewPool(a.machine, a.warn), fence)
		},
	}
	addQueueFlags(cmd, &nats, "take work from the NATS server at this `URL`")
	require(cmd, "nats", "a NATS server, as --nats nats://host:4222")
	return cmd
}

func addQueueFlags(cmd *cobra.Command, o *queue.Options, usage string) {
	flags := cmd.Flags()
	o.Login = os.Getenv("RFPRINT_NATS_LOGIN") // any user of the machine can read a flag
	flags.StringVar(&o.URL, "nats", "", usage)
	flags.BoolVar(&o.NoTLS, "nats-no-tls", false, "send a password or a token to NATS on another machine without TLS")
	flags.StringVar(&o.Credentials, "nats-creds", "", "log in to NATS with this credentials `FILE`")
	flags.StringVar(&o.Authority, "nats-ca", "", "use TLS, and trust the certificates in this `FILE`")
	flags.StringVar(&o.Certificate, "nats-cert", "", "show NATS the certificate in this `FILE`")
	flags.StringVar(&o.KeyFile, "nats-key", "", "that certificate's key `FILE`")
}
