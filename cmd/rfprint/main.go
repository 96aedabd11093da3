// Rfprint tells which physical radio sent a signal.
//
//	rfprint train captures/ -o devices.rfp
//	rfprint identify devices.rfp new_433.92M_250k.cu8
//
// Results go to standard output, and all else to standard error. The exit status
// is 0 when done, 1 if a claim was rejected, and 2 after an error.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

const (
	statusDone = iota
	statusRejected
	statusError
)

var (
	errRejected    = errors.New("a claim was rejected")
	errInterrupted = errors.New("interrupted")
)

func main() {
	delayCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait
	a := newApp()
	err := a.rootCommand().ExecuteContext(ctx)
	if err != nil && ctx.Err() != nil {
		err = errInterrupted
	}
	if err != nil && !errors.Is(err, errRejected) {
		a.fail(err)
	}
	a.endProgress()
	os.RemoveAll(a.scratch)
	switch {
	case a.failures > 0:
		os.Exit(statusError)
	case err != nil:
		os.Exit(statusRejected)
	}
	os.Exit(statusDone)
}
