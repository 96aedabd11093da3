package queue

import (
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/rfprint/rfprint/internal/testenv"
)

func startServer(t *testing.T, limits server.JSLimitOpts) *server.Server {
	t.Helper()
	s := testenv.Must(server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, JetStreamLimits: limits, StoreDir: t.TempDir(), NoSigs: true,
	}))
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if s.Start(); !s.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	return s
}

func TestTheConsumerKeepsToTheServersLimit(t *testing.T) {
	q, err := Connect(t.Context(), Options{URL: startServer(t, server.JSLimitOpts{MaxAckPending: 100}).ClientURL()}, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	q.Close()
}

func TestAnOperatorsQueueThatWouldStrandPiecesIsRefused(t *testing.T) {
	url := startServer(t, server.JSLimitOpts{}).ClientURL()
	conn := testenv.Must(nats.Connect(url))
	defer conn.Close()
	operator := testenv.Must(jetstream.New(conn))
	for _, c := range []struct {
		subject  string
		consumer jetstream.ConsumerConfig
		fault    string
	}{
		{"rfprint.pieces.*.*", jetstream.ConsumerConfig{FilterSubject: "rfprint.pieces.>", MaxRequestExpires: time.Minute}, ""},
		{"rfprint.pieces.*", jetstream.ConsumerConfig{}, "take all of"},
		{"rfprint.pieces.>", jetstream.ConsumerConfig{FilterSubject: "rfprint.pieces.a.*"}, "take all of"},
		{"rfprint.pieces.>", jetstream.ConsumerConfig{HeadersOnly: true}, "whole messages"},
		{"rfprint.pieces.>", jetstream.ConsumerConfig{MaxRequestExpires: time.Second}, "wait 2s"},
	} {
		c.consumer.Durable = consumerName
		stream := testenv.Must(operator.CreateStream(t.Context(), jetstream.StreamConfig{Name: streamName, Subjects: []string{c.subject}, Retention: jetstream.WorkQueuePolicy}))
		testenv.Must(stream.CreateConsumer(t.Context(), c.consumer))
		if q, err := Connect(t.Context(), Options{URL: url}, func(string) {}); c.fault != "" {
			testenv.WantError(t, err, c.fault)
		} else if testenv.NoError(t, err); err == nil {
			q.Close()
		}
		testenv.NoError(t, operator.DeleteStream(t.Context(), streamName))
	}
}

func TestAServerThatFallsSilentIsNoticed(t *testing.T) {
	defer func(usual time.Duration) { pingEvery = usual }(pingEvery)
	pingEvery = 700 * time.Millisecond
	upstream := testenv.Must(net.Dial("tcp", startServer(t, server.JSLimitOpts{}).Addr().String()))
	relay := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer relay.Close()
	go func() {
		if client, err := relay.Accept(); err == nil {
			defer client.Close()
			go io.Copy(client, upstream) //nolint:errcheck // the test cuts it
			_, _ = io.Copy(upstream, client)
			_, _ = io.Copy(io.Discard, client)
		}
	}()
	warnings := make(chan string, 16)
	q := testenv.Must(Connect(t.Context(), Options{URL: relay.Addr().String()}, func(text string) { warnings <- text }))
	defer q.Close()
	upstream.Close()
	defer relay.Close() // or closing the queue would wait on its next try
	select {
	case text := <-warnings:
		if !strings.Contains(text, "was lost") {
			t.Error(text)
		}
	case <-time.After(time.Minute):
		t.Error("the silence went unnoticed")
	}
}

func TestASecretLeavesTheMachineOnlyOverTLS(t *testing.T) {
	for o, want := range map[Options]bool{
		{URL: "nats://queue.example"}:                               false,
		{URL: "nats://queue.example", Credentials: "worker.creds"}:  false,
		{URL: "nats://queue.example", Login: "token"}:               true,
		{URL: "nats://queue.example", Login: "token", NoTLS: true}:  false,
		{URL: "user:word@queue.example:4222"}:                       true,
		{URL: "nats://user:word@127.0.0.1, nats://queue.example"}:   true,
		{URL: "nats://localhost:4222,nats://[::1]", Login: "token"}: false,
	} {
		var client nats.Options
		for _, apply := range o.login() {
			_ = apply(&client) // the credentials file is not there
		}
		if client.Secure != want {
			t.Errorf("%+v: TLS is %t", o, client.Secure)
		}
	}
}
