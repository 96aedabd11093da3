package cuda

import (
	"cmp"
	"context"
	"slices"

	"github.com/rfprint/rfprint/internal/lists"
)

// Training is what minibatch LVQ starts from.
type Training struct {
	Examples   []float64
	Classes    []int     // of each example
	Prototypes []float64 // PerClass of them for each class in turn
	Columns    int
	PerClass   int
	Cosine     bool // otherwise the distance is the squared Euclidean one
}

// Codebook is the prototypes of a Training, on a card. The examples stay there too if
// they fit, and otherwise go up with each batch. It is not safe for concurrent use.
type Codebook struct {
	from                 Training
	memory               store
	examples, prototypes address
	count                int // of the prototypes
}

// NewCodebook begins a training, whose examples must not change until Close.
func (c *Card) NewCodebook(ctx context.Context, t Training) (*Codebook, error) {
	b := &Codebook{from: t, memory: store{card: c}, count: len(t.Prototypes) / t.Columns}
	err := c.run(ctx, func(l *lane) {
		if b.prototypes = b.memory.put(l, lists.Bytes(t.Prototypes)); b.memory.hasRoom(l, 8*len(t.Examples)) {
			b.examples = b.memory.put(l, lists.Bytes(t.Examples))
		}
	})
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Close frees the card's memory.
func (b *Codebook) Close() { b.memory.release() }

// batch returns some of the examples, back to back.
func (b *Codebook) batch(l *lane, examples []int) address {
	n := b.from.Columns
	batch := l.scratch(8 * n * len(examples))
	if b.examples != 0 {
		l.launch("gather", grid{len(examples), 1}, batch, b.examples, l.put(lists.Bytes(examples)), integer(n))
		return batch
	}
	l.uploadFrom(batch, 8*n*len(examples), func(pinned []byte) {
		for i, example := range examples {
			copy(pinned[8*n*i:], lists.Bytes(b.from.Examples[example*n:][:n]))
		}
	})
	return batch
}

// Rivals writes, for some examples, the nearest prototype of another class.
func (b *Codebook) Rivals(ctx context.Context, dst []Neighbour, examples []int, relevances []float64) error {
	n := b.from.Columns
	return b.memory.card.inPieces(ctx, len(examples), eachNeeds(8*n+16+rankingBytes(1, b.count, n)), func(l *lane, from, to int) {
		m := metric{l.put(lists.Bytes(relevances)), n, b.from.Cosine}
		batch, prototypes := m.place(l, l.scratch, b.batch(l, examples[from:to]), to-from), m.place(l, l.scratch, b.prototypes, b.count)
		classes := lists.Map(examples[from:to], func(example int) int { return b.from.Classes[example] })
		r := l.newRanking(1, batch, b.count)
		r.screen(prototypes)
		r.rank("rankRivals", 0, prototypes, batch.values, b.prototypes, m.weights, flag(m.cosine), l.put(lists.Bytes(classes)), integer(b.from.PerClass))
		r.download(dst[from:])
	})
}

// Pair is an example, by its place in a batch, and a prototype.
type Pair struct{ Row, Prototype int }

// Distances writes that of each pair, with the bits of compute.Metric's.
func (b *Codebook) Distances(ctx context.Context, dst []float64, batch []int, pairs []Pair, relevances []float64) error {
	return b.memory.card.run(ctx, func(l *lane) {
		weights, rows, distances := l.put(lists.Bytes(relevances)), b.batch(l, batch), l.scratch(8*len(pairs))
		l.launch("pairDistances", threads(len(pairs)*exactLanes), distances, l.put(lists.Bytes(pairs)), integer(len(pairs)),
			rows, b.prototypes, integer(b.from.Columns), weights, flag(b.from.Cosine))
		l.download(lists.Bytes(dst[:len(pairs)]), distances)
	})
}

// Pull says that the cost changes by Slope for each unit of a pair's distance.
type Pull struct {
	Pair
	Slope float64
}

// Step writes the cost's gradient by the relevances, over all the pulls, and then
// moves the prototypes down the gradient of the moving ones, which it reorders.
func (b *Codebook) Step(ctx context.Context, gradient []float64, batch []int, all, moving []Pull, relevances []float64, rate float64) error {
	const shapeBytes = 32 // as in training.cu
	slices.SortStableFunc(moving, func(p, q Pull) int { return cmp.Compare(p.Prototype, q.Prototype) })
	return b.memory.card.run(ctx, func(l *lane) {
		weights, rows, columns := l.put(lists.Bytes(relevances)), b.batch(l, batch), integer(b.from.Columns)
		put := func(some []Pull) (pulls, shapes address) {
			if pulls = l.put(lists.Bytes(some)); b.from.Cosine {
				shapes = l.scratch(shapeBytes * len(some))
				l.launch("shapePulls", threads(len(some)*exactLanes), shapes, pulls, integer(len(some)), rows, b.prototypes, columns, weights)
			}
			return pulls, shapes
		}
		sums := l.scratch(8 * b.from.Columns)
		pulls, shapes := put(all)
		l.launch("relevanceGradient", threads(b.from.Columns), sums, pulls, integer(len(all)), shapes, rows, b.prototypes, columns)
		l.download(lists.Bytes(gradient), sums)
		if len(moving) > 0 {
			pulls, shapes = put(moving)
			l.launch("movePrototypes", grid{len(moving), 1}, b.prototypes, pulls, shapes, rows, columns, weights, double(rate))
		}
	})
}

// Place moves a prototype to x.
func (b *Codebook) Place(ctx context.Context, prototype int, x []float64) error {
	return b.memory.card.run(ctx, func(l *lane) { l.upload(b.row(prototype), lists.Bytes(x)) })
}

// Read writes the prototypes to dst.
func (b *Codebook) Read(ctx context.Context, dst []float64) error {
	n := b.from.Columns
	return b.memory.card.inPieces(ctx, b.count, eachNeeds(8*n), func(l *lane, from, to int) {
		l.download(lists.Bytes(dst[from*n:to*n]), b.row(from))
	})
}

func (b *Codebook) row(prototype int) address {
	return b.prototypes + address(8*prototype*b.from.Columns)
}
