package engine_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/model"
)

func TestIdentifyEndsWithItsLoopOrAnError(t *testing.T) {
	m, unplugged := trained("garage", "porch"), errors.New("unplugged")
	for v, err := range engine.Identify(t.Context(), nil, m, "antenna", record(9, "porch", "garage"), receiver) {
		if err != nil || v.Device != "porch" {
			t.Errorf("got %+v, %v", v, err)
		}
		break
	}
	var last error
	for _, err := range engine.Identify(t.Context(), nil, m, "antenna", io.MultiReader(record(9, "porch"), iotest.ErrReader(unplugged)), receiver) {
		last = err
	}
	if !errors.Is(last, unplugged) {
		t.Errorf("the last error is %v", last)
	}
}

func TestLoadRefusesOtherFiles(t *testing.T) {
	if _, err := engine.Load("notes.txt", strings.NewReader("hello")); !errors.Is(err, model.ErrNotModel) {
		t.Errorf("got %v", err)
	}
}

func TestExtractAndDetectGoOnAfterADamagedRecording(t *testing.T) {
	good := must(engine.Spool("good", record(9, "porch"), receiver))
	notFinite := must(engine.Spool("bad", io.MultiReader(bytes.NewReader(make([]byte, 1<<16)), bytes.NewReader(bytes.Repeat([]byte{0xff}, 8))), receiver))
	var failures int
	var from []int
	scan := engine.Scan{Failed: func(error) error { failures++; return nil }}
	recordings := []engine.Recording{notFinite, good, notFinite, good}
	err := engine.Extract(t.Context(), nil, recordings, scan, func(b engine.Burst, _ []float64) error {
		from = append(from, b.Recording)
		return nil
	})
	err = errors.Join(err, engine.Detect(t.Context(), nil, recordings, scan, func(b engine.Burst) error {
		from = append(from, b.Recording)
		return nil
	}))
	if err != nil || failures != 4 || !slices.Equal(from, []int{1, 3, 1, 3}) {
		t.Errorf("bursts from %v, %d failures, %v", from, failures, err)
	}
}

func TestSpoolHoldsAStreamTooLongForMemory(t *testing.T) {
	const samples = 3 << 20
	r := must(engine.Spool("long", bytes.NewBuffer(make([]byte, 8*samples)), receiver))
	for range 2 {
		var total int64
		err := engine.Detect(t.Context(), nil, []engine.Recording{r}, engine.Scan{Cut: 1 << 20}, func(b engine.Burst) error {
			total += b.Length
			return nil
		})
		if err != nil || total != samples {
			t.Errorf("read %d samples: %v", total, err)
		}
	}
}
