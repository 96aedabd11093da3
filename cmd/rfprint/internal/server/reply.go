package server

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/rfprint/rfprint/engine/compute"
)

// refusal is an error with a status of its own. Any other, but for a GPU's, is the request's fault.
type refusal struct {
	status int
	error
}

// asParameters words the engine's advice for a client, who has no flags.
var asParameters = strings.NewReplacer("--type", "type=", "--rate", "rate=", "--center", "center=", "--channel", "channel=")

func sendError(w http.ResponseWriter, err error) (status int) {
	status = http.StatusBadRequest
	if r, ok := errors.AsType[refusal](err); ok {
		status, err = r.status, r
	} else if errors.Is(err, compute.ErrGPUFailed) {
		status = http.StatusInternalServerError
	}
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	sendJSON(w, status, map[string]string{"error": asParameters.Replace(err.Error())})
	return status
}

func sendJSON[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // only a client that has gone can fail this
}

// record logs and counts a request that has had its answer.
func (s *Server) record(r *http.Request, route string, began time.Time, verdicts, status int, err error) {
	elapsed := time.Since(began).Seconds()
	s.metrics.GetOrCreateCounter(`rfprint_requests_total{route="` + route + `",code="` + strconv.Itoa(status) + `"}`).Inc()
	if failed := errors.Is(err, compute.ErrGPUFailed); failed || verdicts > 0 && s.gpuFailed.Load() {
		s.gpuFailed.Store(failed)
	}
	level, outcome := slog.LevelInfo, slog.Int("verdicts", verdicts)
	if err != nil {
		level, outcome = slog.LevelWarn, slog.String("error", err.Error())
	} else {
		s.metrics.GetOrCreatePrometheusHistogramExt(`rfprint_request_duration_seconds{route="`+route+`"}`, durationBuckets).Update(elapsed)
	}
	s.Log.LogAttrs(r.Context(), level, "request",
		slog.String("route", route), slog.String("client", r.RemoteAddr), slog.Int("status", status), slog.Float64("seconds", elapsed), outcome)
}

var durationBuckets = []float64{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10, 60}
