//go:build gpu && emulator

package main

import (
	"os"
	"path/filepath"
	"testing"
)

// The scripts find the emulator's folder in $SHARED.
func TestGPUScripts(t *testing.T) {
	runScripts(t, filepath.Join("testdata", "gpu"), os.Getenv("LD_LIBRARY_PATH"))
}

func TestTheManualsGPUCommandsRun(t *testing.T) { runManual(t, needsGPU) }
