package compute

import (
	"context"

	"github.com/rfprint/rfprint/kernels"
)

// blockSearch writes the k nearest rows of each of a block of queries to dst.
type blockSearch[T Element] func(t kernels.Tier, w *workspace, dst []int, k int, queries Matrix[T])

// leastBlock is as few queries as are worth a thread. It is whole tiles and whole vectors.
const leastBlock = 96

// run shares queries among threads, at most so many at a time.
func (search blockSearch[T]) run(ctx context.Context, m *Machine, most int, dst []int, k int, queries Matrix[T]) error {
	size := min(most, (queries.Rows/m.Threads()/leastBlock+1)*leastBlock)
	if queries.Rows <= size { // spares the closure's allocation
		search.block(m, dst, k, queries)
		return ctx.Err()
	}
	return m.Batches(ctx, queries.Rows, size, func(_, from, to int) error {
		search.block(m, dst[from*k:], k, queries.Slice(from, to))
		return nil
	})
}

func (search blockSearch[T]) block(m *Machine, dst []int, k int, queries Matrix[T]) {
	w := workspaces.Get().(*workspace)
	search(m.Kernels(), w, dst, k, queries)
	workspaces.Put(w)
}
