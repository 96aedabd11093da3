package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
)

func TestAFailedGPUIsNotTheRequestsFault(t *testing.T) {
	if status := sendError(httptest.NewRecorder(), fmt.Errorf("GPU 0 is lost; %w", compute.ErrGPUFailed)); status != http.StatusInternalServerError {
		t.Errorf("the status is %d, want 500", status)
	}
}
