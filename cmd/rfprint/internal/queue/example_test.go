package queue_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/batch"
	"github.com/rfprint/rfprint/cmd/rfprint/internal/queue"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A worker runs until it is told to stop, which is no error.
func ExampleQueue_Work() {
	dir := must(os.MkdirTemp("", "rfprint-test-"))
	defer os.RemoveAll(dir)
	nats := must(server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: dir, NoSigs: true}))
	nats.Start()
	defer nats.Shutdown()
	nats.ReadyForConnections(time.Minute)

	warn := func(text string) { log.Print(text) }
	q := must(queue.Connect(context.Background(), queue.Options{URL: nats.ClientURL()}, warn))
	defer q.Close()
	shift, stop := context.WithTimeout(context.Background(), 50*time.Millisecond)
	defer stop()
	fmt.Println(q.Work(shift, batch.NewPool(nil, warn), must(batch.NewFence(dir))))
	// Output: <nil>
}
