//go:build unix

package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/rfprint/rfprint/internal/testenv"
)

// broker is a real NATS server on loopback.
type broker struct {
	*natsserver.Server
	options natsserver.Options
}

func startBroker(t testing.TB, o natsserver.Options) *broker {
	t.Helper()
	o.Host, o.Port, o.JetStream, o.StoreDir, o.NoSigs = "127.0.0.1", natsserver.RANDOM_PORT, true, t.TempDir(), true
	b := &broker{options: o}
	b.start(t)
	b.options.Port = b.Addr().(*net.TCPAddr).Port
	t.Cleanup(b.stop)
	return b
}

func (b *broker) start(t testing.TB) {
	t.Helper()
	var err error
	if b.Server, err = natsserver.NewServer(b.options.Clone()); err != nil {
		t.Fatal(err)
	}
	if b.Start(); !b.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
}

func (b *broker) stop() {
	b.Shutdown()
	b.WaitForShutdown()
}

// provide makes the queue as an operator would, and quick to notice a dead worker.
func (b *broker) provide(t testing.TB, maxDeliver int) jetstream.Consumer {
	t.Helper()
	conn := testenv.Must(nats.Connect(b.ClientURL(), nats.NoReconnect()))
	t.Cleanup(conn.Close)
	stream := testenv.Must(testenv.Must(jetstream.New(conn)).CreateStream(t.Context(), jetstream.StreamConfig{
		Name: "RFPRINT", Subjects: []string{"rfprint.pieces.>"}, Retention: jetstream.WorkQueuePolicy,
	}))
	return testenv.Must(stream.CreateConsumer(t.Context(), jetstream.ConsumerConfig{Durable: "workers", AckWait: time.Second, MaxDeliver: maxDeliver}))
}

// finish waits for a command, which must end with a status and have said some things.
func (s *session) finish(t testing.TB, status int, said ...string) {
	t.Helper()
	defer time.AfterFunc(3*time.Minute, func() { _ = s.Process.Kill() }).Stop()
	_ = s.Wait() // the status says it
	if s.ProcessState.ExitCode() != status {
		t.Fatalf("%v: %v: %s", s.Args, s.ProcessState, &s.stderr)
	}
	for _, text := range said {
		if !strings.Contains(s.stderr.String(), text) {
			t.Errorf("%v did not say %q: %s", s.Args, text, &s.stderr)
		}
	}
}

// worker starts one somewhere else than the batch, as on another machine.
func (s *site) worker(t testing.TB, flags string) *session {
	t.Helper()
	w := start(t, t.TempDir(), "worker --threads 1 "+flags)
	t.Cleanup(w.kill)
	return w
}

func TestQueue(t *testing.T) {
	s := newSite(t)
	scenario := func(name string, o natsserver.Options, run func(t *testing.T, b *broker, flag string)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := startBroker(t, o)
			run(t, b, " --nats "+b.ClientURL()+" ")
		})
	}

	scenario("workers and the batch are killed, and the server restarts", natsserver.Options{}, func(t *testing.T, b *broker, flag string) {
		consumer := b.provide(t, -1)
		batch := start(t, s.dir, siteBatch+"faults"+flag)
		// Holding a piece until the server stops keeps the job from ending before that.
		held := testenv.Must(consumer.Next(jetstream.FetchMaxWait(time.Minute)))
		go func() {
			for held.InProgress() == nil {
				time.Sleep(50 * time.Millisecond)
			}
		}()
		for _, parts := range []int{1, 5, 9} {
			w := s.worker(t, flag+s.dir)
			s.awaitParts(t, "faults", parts)
			w.kill()
		}
		batch.kill()
		batch = start(t, s.dir, siteBatch+"faults"+flag)
		workers := []*session{s.worker(t, flag+s.dir), s.worker(t, flag+s.dir)}
		// A restart must not meet a command that has yet to connect, since that fails at once.
		for _, command := range append(workers, batch) {
			command.await(t, "work")
		}
		b.stop()
		b.start(t)
		batch.finish(t, 0)
		s.checkVerdicts(t, "faults")
		for _, w := range workers {
			if status := w.interrupt(t); status != 0 {
				t.Errorf("status %d: %s", status, &w.stderr)
			}
		}
	})

	scenario("what the server loses is queued again", natsserver.Options{}, func(t *testing.T, b *broker, flag string) {
		consumer := b.provide(t, -1)
		batch := start(t, s.dir, siteBatch+"lost"+flag)
		_ = testenv.Must(consumer.Next(jetstream.FetchMaxWait(time.Minute)))
		b.stop()
		b.options.StoreDir = filepath.Join(b.options.StoreDir, "empty")
		b.start(t)
		s.worker(t, flag+s.dir)
		batch.finish(t, 0)
		s.checkVerdicts(t, "lost")
	})

	scenario("a piece acknowledged without its part is queued again, and one that kills its workers is set aside", natsserver.Options{}, func(t *testing.T, b *broker, flag string) {
		consumer := b.provide(t, -1)
		batch := start(t, s.dir, "batch m.rfp raw/a.cu8 -o deadly"+flag)
		for try := range 6 {
			message := testenv.Must(consumer.Next(jetstream.FetchMaxWait(time.Minute)))
			if len(message.Data()) > 1000 {
				t.Errorf("%d bytes are more than a reference", len(message.Data()))
			}
			if try == 0 {
				_ = message.Ack()
			} else {
				_ = message.Nak() // as a death does, but at once
			}
		}
		s.worker(t, flag+s.dir)
		batch.finish(t, 2, "piece 0 (raw/a.cu8) was set aside: it was tried 5 times, and no worker lived", "has 0 of its 1 part")
		start(t, s.dir, "batch m.rfp raw/a.cu8 -o deadly"+flag).finish(t, 0, "has 1 of its 1 part")
	})

	scenario("a worker keeps to its folders", natsserver.Options{}, func(t *testing.T, _ *broker, flag string) {
		s.save(t, "fenced/m.rfp", testenv.Must(os.ReadFile(filepath.Join(s.dir, "m.rfp"))))
		s.save(t, "fenced/own.cu8", s.samples)
		s.save(t, "fenced/empty.cu8", nil)
		if err := os.Symlink("../raw/a.cu8", filepath.Join(s.dir, "fenced", "link.cu8")); err != nil {
			t.Fatal(err)
		}
		start(t, "/", "worker"+flag).finish(t, 2, "needs the folders")
		s.worker(t, flag+filepath.Join(s.dir, "fenced"))
		inputs := start(t, s.dir, "batch fenced/m.rfp fenced raw/a.cu8 -o fenced/out --piece-size 1k"+flag)
		model := start(t, s.dir, "batch m.rfp fenced/own.cu8 -o fenced/model"+flag)
		output := start(t, s.dir, "batch fenced/m.rfp fenced/own.cu8 -o unfenced"+flag)
		const outside = ": it lies outside the folders"
		inputs.finish(t, 2, "link.cu8"+outside, "a.cu8"+outside, "empty.cu8: it is empty", "has 2 of its 4 parts")
		model.finish(t, 2, "m.rfp"+outside, "has 0 of")
		output.finish(t, 2, "_record.json"+outside, "has 0 of")
	})

	scenario("a queue that could strand a piece is refused", natsserver.Options{}, func(t *testing.T, b *broker, flag string) {
		b.provide(t, 3)
		s.worker(t, flag).finish(t, 2, "must not limit deliveries")
	})

	certificate := s.certify(t)
	secured := natsserver.Options{Username: "batch", Password: "open-sesame", TLSTimeout: 60, AuthTimeout: 60, TLSConfig: &tls.Config{Certificates: []tls.Certificate{certificate}}}
	scenario("credentials and TLS", secured, func(t *testing.T, b *broker, _ string) {
		flag := func(password string) string {
			return fmt.Sprintf(" --nats tls://batch:%s@%s --nats-ca %s ", password, b.Addr(), filepath.Join(s.dir, "cert.pem"))
		}
		refused := s.worker(t, flag("not-sesame"))
		if refused.finish(t, 2, "Authorization Violation"); strings.Contains(refused.stderr.String(), "sesame") {
			t.Errorf("it showed the password: %s", &refused.stderr)
		}
		s.worker(t, flag("open-sesame")+s.dir)
		noLogin := strings.Replace(flag(""), "batch:@", "", 1)
		start(t, s.dir, siteBatch+"secured"+noLogin, "RFPRINT_NATS_LOGIN=batch:open-sesame").finish(t, 0)
		s.checkVerdicts(t, "secured")
	})
}

// certify saves a certificate for loopback as cert.pem and key.pem.
func (s *site) certify(t testing.TB) tls.Certificate {
	t.Helper()
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	c := lender.TLS.Certificates[0]
	s.save(t, "cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Certificate[0]}))
	s.save(t, "key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testenv.Must(x509.MarshalPKCS8PrivateKey(c.PrivateKey))}))
	return c
}
