package batch_test

import (
	"context"
	"fmt"
	"os"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/batch"
)

func Example() {
	ctx, home, dir := context.Background(), must(os.Getwd()), must(os.MkdirTemp("", "rfprint-test-"))
	defer os.RemoveAll(dir)
	defer func() { must(0, os.Chdir(home)) }()
	must(0, os.Chdir(dir))

	job := must(batch.Plan(ctx, nil, request()))
	half := must(job.Resume(job.Shard(0, 2)))
	fmt.Println(batch.NewPool(nil, nil).Run(ctx, job, half, func(int) {}))
	fmt.Println(job.Missing(job.Shard(0, 1)))
	// Output:
	// <nil>
	// [1 3 5] <nil>
}
