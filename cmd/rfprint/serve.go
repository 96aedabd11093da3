package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/server"
)

func (a *app) serveCommand() *cobra.Command {
	var address, tokenFile string
	o := server.Options{Limits: server.DefaultLimits()}
	cmd := &cobra.Command{
		Use:   "serve MODEL",
		Short: "Answer identify and verify over HTTP",
		Long: `Answer identify and verify over HTTP, as /openapi.json describes.

  curl --data-binary @g001.cu8 'localhost:8470/v1/identify?type=cu8&rate=250000'

Any address but loopback needs TLS, and a token in RFPRINT_TOKEN or --token-file.
SIGHUP reloads the model. Ctrl-C or SIGTERM lets requests under way finish.
The log is JSON Lines on standard error; --quiet keeps only what went wrong.`,
		Example: `  rfprint serve devices.rfp
  rfprint serve devices.rfp --listen :8470 --token-file token --tls-cert cert.pem --tls-key key.pem`,
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if o.Timeout <= 0 {
				return usageError(cmd, errors.New("--timeout must be above 0, such as 30s"))
			}
			if o.Token, err = readToken(tokenFile); err != nil {
				return err
			}
			level := slog.LevelInfo
			if a.quiet {
				level = slog.LevelWarn
			}
			o.ModelPath, o.Machine, o.Log = args[0], a.machine, slog.New(slog.NewJSONHandler(a.stderr, &slog.HandlerOptions{Level: level}))
			hangups := make(chan os.Signal, 1)
			signal.Notify(hangups, syscall.SIGHUP)
			s, err := server.New(o)
			if err != nil {
				return err
			}
			go func() {
				for range hangups {
					s.Reload()
				}
			}()
			return s.Serve(cmd.Context(), address)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&address, "listen", "127.0.0.1:8470", "listen on this `HOST:PORT`")
	flags.StringVar(&tokenFile, "token-file", "", "ask every client for the bearer token in this `FILE`")
	flags.StringVar(&o.Certificate, "tls-cert", "", "serve HTTPS with the certificate in this `FILE`")
	flags.StringVar(&o.KeyFile, "tls-key", "", "that certificate's key `FILE`")
	flags.BoolVar(&o.NoTLS, "no-tls", false, "let other machines in over plain HTTP, as behind a proxy that encrypts")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	valueFlag(cmd, &o.BodyBytes, "max-body", "refuse a body of more than `BYTES` (default 64M)", parseBytes)
	countFlag(cmd, &o.Requests, "max-requests", "refuse more than `N` requests at a time (default 512)")
	flags.DurationVar(&o.Timeout, "timeout", o.Timeout, "give up on a request after this `TIME`")
	addFalseRejectFlag(cmd, &o.FalseReject, "the model's")
	return cmd
}

// readToken takes no flag's value, since any user of the machine can read those.
func readToken(path string) (string, error) {
	token := os.Getenv("RFPRINT_TOKEN")
	if path != "" {
		text, err := os.ReadFile(path)
		if token = strings.TrimPrefix(string(text), "\ufeff"); err != nil {
			return "", err
		}
	}
	const leastLength = 16
	if token = strings.TrimSpace(token); (token != "" || path != "") && (len(token) < leastLength || strings.ContainsAny(token, " \t\r\n\x00")) {
		return "", fmt.Errorf("a token is one word of %d characters or more; make one with openssl rand -hex 24", leastLength)
	}
	return token, nil
}
