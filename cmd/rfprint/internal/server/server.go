package server

import (
	"context"
	"crypto/tls"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"golang.org/x/net/netutil"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/verdicts"
	"github.com/rfprint/rfprint/engine/compute"
)

//go:embed openapi.json
var description []byte

// Options say what to serve, and to whom.
type Options struct {
	ModelPath   string
	FalseReject float64 // 0 keeps the model's
	Machine     *compute.Machine
	// Token, if set, must come with every request but those for health.
	Token string
	// Certificate and KeyFile, if set, turn on TLS.
	Certificate, KeyFile string
	// NoTLS lets other machines in without it.
	NoTLS bool
	Limits
	Log *slog.Logger
}

// Server serves one model.
type Server struct {
	Options
	model       atomic.Pointer[loaded]
	certificate atomic.Pointer[tls.Certificate]
	draining    atomic.Bool
	gpuFailed   atomic.Bool // and no verdict has been given since
	room        *room
	metrics     *metrics.Set
}

// loaded is the model in use.
type loaded struct {
	verdicts.Model
	gatherer *gatherer // nil if that would not pay
}

// New loads the model and the certificate.
func New(o Options) (*Server, error) {
	s := &Server{Options: o, room: newRoom(o.Limits, o.Machine.Threads()), metrics: metrics.NewSet()}
	s.metrics.NewGauge("rfprint_requests_in_flight", func() float64 { return float64(len(s.room.requests)) })
	return s, s.load()
}

// Reload reads the model and the certificate again, or keeps both if either
// fails. Requests under way finish with the old ones.
func (s *Server) Reload() {
	result := "ok"
	if err := s.load(); err != nil {
		result = "failed"
		s.Log.Error("reload failed; the old model stays", "error", err)
	} else {
		s.Log.Info("reloaded", "sha256", s.model.Load().SHA256)
	}
	s.metrics.GetOrCreateCounter(`rfprint_reloads_total{result="` + result + `"}`).Inc()
}

func (s *Server) load() error {
	m, err := verdicts.LoadModel(s.ModelPath, s.FalseReject, true)
	if err != nil {
		return err
	}
	if s.Certificate != "" {
		pair, err := tls.LoadX509KeyPair(s.Certificate, s.KeyFile)
		if err != nil {
			return fmt.Errorf("%s and %s are not a certificate and its key, in PEM: %w", s.Certificate, s.KeyFile, err)
		}
		s.certificate.Store(&pair)
	}
	next := &loaded{Model: m}
	if searchesSlowly(m.Model, s.Machine) {
		next.gatherer = &gatherer{model: m.Model, machine: s.Machine, threads: s.room.threads}
	}
	s.model.Store(next)
	return nil
}

// Handler returns all the routes.
func (s *Server) Handler() http.Handler {
	guarded := http.NewServeMux()
	guarded.Handle("POST /v1/identify", s.scoring("identify"))
	guarded.Handle("POST /v1/verify", s.scoring("verify"))
	guarded.HandleFunc("GET /v1/model", func(w http.ResponseWriter, _ *http.Request) {
		m := s.model.Load()
		sendJSON(w, http.StatusOK, struct {
			SHA256  string   `json:"sha256"`
			Devices []string `json:"devices"`
			Columns []string `json:"columns"`
		}{m.SHA256, m.Devices(), m.Columns()})
	})
	guarded.Handle("GET /{$}", http.RedirectHandler("/openapi.json", http.StatusFound))
	guarded.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		sendJSON(w, http.StatusOK, json.RawMessage(description))
	})
	guarded.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		s.metrics.WritePrometheus(w)
		metrics.WriteProcessMetrics(w)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		health, code := "ok", http.StatusOK
		if w.Header().Set("X-Content-Type-Options", "nosniff"); s.draining.Load() {
			w.Header().Set("Connection", "close")
			health, code = "draining", http.StatusServiceUnavailable
		} else if s.gpuFailed.Load() {
			health, code = "gpu_failed", http.StatusServiceUnavailable
		}
		if r.URL.Path == "/healthz" {
			sendJSON(w, code, map[string]string{"status": health})
		} else if err := s.admit(r); err != nil {
			s.record(r, "refused", time.Now(), 0, sendError(w, err), err)
		} else {
			guarded.ServeHTTP(w, r)
		}
	})
}

// Serve answers on an address until ctx ends, and then until every request under way has its answer.
func (s *Server) Serve(ctx context.Context, address string) error {
	local, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; give --listen a host and a port, such as 127.0.0.1:8470", err)
	}
	if err := s.checkExposure(local); err != nil {
		return err
	}
	socket, err := net.ListenTCP("tcp", local)
	if err != nil {
		return err
	}
	listener, scheme := netutil.LimitListener(socket, s.Requests+spareConnections), "http"
	if s.Certificate != "" {
		certificate := func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.certificate.Load(), nil }
		listener, scheme = tls.NewListener(listener, &tls.Config{GetCertificate: certificate}), "https"
	}
	web := &http.Server{
		Handler: s.Handler(), ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn), MaxHeaderBytes: headerBytes,
		ReadHeaderTimeout: min(s.Timeout, headerTimeout), ReadTimeout: s.Timeout, WriteTimeout: 2 * s.Timeout, IdleTimeout: idleTimeout,
	}
	m := s.model.Load()
	s.Log.Info("listening", "url", scheme+"://"+socket.Addr().String(), "model", s.ModelPath, "sha256", m.SHA256, "gathers", m.gatherer != nil)
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	if err := web.Serve(listener); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return s.drain(context.WithoutCancel(ctx), web)
}

// drain first asks busy clients to hang up. Shutdown alone would close a
// connection whose next request is already on its way.
func (s *Server) drain(ctx context.Context, web *http.Server) error {
	const grace = 500 * time.Millisecond
	s.draining.Store(true)
	s.Log.Info("draining")
	time.Sleep(grace)
	return web.Shutdown(ctx) // the timeouts bound this
}
