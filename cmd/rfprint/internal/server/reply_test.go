package server

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/rfprint/rfprint/engine/compute"
)

func TestAFailedGPUIsNotTheRequestsFault(t *testing.T) {
	if status := sendError(httptest.NewRecorder(), fmt.Errorf("GPU 0 is lost; %w", compute.ErrGPUFailed)); status != http.StatusInternalServerError {
		t.Errorf("the status is %d, want 500", status)
	}
}

func TestHealthFollowsTheGPU(t *testing.T) {
	s := &Server{Options: Options{Log: slog.New(slog.DiscardHandler)}, metrics: metrics.NewSet()}
	r := httptest.NewRequest(http.MethodGet, "/healthz", nil)
	for _, step := range []struct {
		verdicts int
		err      error
		want     int
	}{{0, io.ErrUnexpectedEOF, 200}, {0, compute.ErrGPUFailed, 503}, {0, nil, 503}, {1, nil, 200}} {
		w := httptest.NewRecorder()
		s.record(r, "identify", time.Now(), step.verdicts, 0, step.err)
		if s.Handler().ServeHTTP(w, r); w.Code != step.want {
			t.Errorf("after %+v the health is %d", step, w.Code)
		}
	}
}
