package batch_test

import (
	"context"
	"fmt"
	"os"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/batch"
	"github.com/rfprint/rfprint/internal/testenv"
)

func Example() {
	ctx, home, dir := context.Background(), testenv.Must(os.Getwd()), testenv.Must(os.MkdirTemp("", "rfprint-test-"))
	defer os.RemoveAll(dir)
	defer func() { testenv.Must(0, os.Chdir(home)) }()
	testenv.Must(0, os.Chdir(dir))

	job := testenv.Must(batch.Plan(ctx, nil, request()))
	half := testenv.Must(job.Resume(job.Shard(0, 2)))
	fmt.Println(batch.NewPool(nil, nil).Run(ctx, job, half, func(int) {}))
	fmt.Println(job.Missing(job.Shard(0, 1)))
	// Output:
	// <nil>
	// [1 3 5] <nil>
}
