package cuda

import (
	"cmp"
	"context"
	"slices"

	"github.com/rfprint/rfprint/internal/lists"
)

// Codebook is the prototypes of a minibatch training under the Euclidean distance,
// on a card with the examples. It is not safe for concurrent use.
type Codebook struct {
	card                          *Card
	examples, classes, prototypes address
	count, columns                int // of the prototypes
	perClass                      int
}

// NewCodebook uploads examples with their classes, and perClass prototypes for each class in turn.
func (c *Card) NewCodebook(ctx context.Context, examples []float64, classes []int, prototypes []float64, columns, perClass int) (*Codebook, error) {
	b := &Codebook{card: c, count: len(prototypes) / columns, columns: columns, perClass: perClass}
	at, err := c.store(ctx, lists.Bytes(examples), lists.Bytes(classes), lists.Bytes(prototypes))
	if err != nil {
		return nil, err
	}
	b.examples, b.classes, b.prototypes = at[0], at[1], at[2]
	return b, nil
}

// Close frees the card's memory.
func (b *Codebook) Close() { b.card.release([]address{b.examples, b.classes, b.prototypes}) }

// Rivals writes, for some examples, the nearest prototype of another class.
func (b *Codebook) Rivals(ctx context.Context, dst []Neighbour, examples []int, relevances []float64) error {
	return b.card.inPieces(ctx, len(examples), eachNeeds(8*b.columns+2*neighbourBytes), func(l *lane, from, to int) {
		batch, rows := l.scratch(8*(to-from)*b.columns), l.put(lists.Bytes(examples[from:to]))
		l.launch("gather", grid{to - from, 1}, batch, b.examples, rows, integer(b.columns))
		l.rank(dst[from:], "rankRivals", search{1, to - from, b.count, b.columns},
			batch, b.prototypes, l.put(lists.Bytes(relevances)), rows, b.classes, integer(b.perClass))
	})
}

// Pair is an example and a prototype, by their rows.
type Pair struct{ Example, Prototype int }

// Distances writes that of each pair, with the bits of kernels.SquaredDistances.
func (b *Codebook) Distances(ctx context.Context, dst []float64, pairs []Pair, relevances []float64) error {
	return b.card.run(ctx, func(l *lane) {
		distances := l.scratch(8 * len(pairs))
		l.launch("pairDistances", threads(len(pairs)), distances, l.put(lists.Bytes(pairs)), integer(len(pairs)),
			b.examples, b.prototypes, l.put(lists.Bytes(relevances)), integer(b.columns))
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
func (b *Codebook) Step(ctx context.Context, gradient []float64, all, moving []Pull, relevances []float64, rate float64) error {
	slices.SortStableFunc(moving, func(p, q Pull) int { return cmp.Compare(p.Prototype, q.Prototype) })
	return b.card.run(ctx, func(l *lane) {
		sums := l.scratch(8 * b.columns)
		l.launch("relevanceGradient", threads(b.columns), sums, l.put(lists.Bytes(all)), integer(len(all)), b.examples, b.prototypes, integer(b.columns))
		l.download(lists.Bytes(gradient), sums)
		if len(moving) > 0 {
			l.launch("movePrototypes", grid{len(moving), 1}, b.prototypes, l.put(lists.Bytes(moving)), b.examples, l.put(lists.Bytes(relevances)), integer(b.columns), double(rate))
		}
	})
}

// Place moves a prototype to x.
func (b *Codebook) Place(ctx context.Context, prototype int, x []float64) error {
	return b.card.run(ctx, func(l *lane) { l.upload(b.row(prototype), lists.Bytes(x)) })
}

// Read writes the prototypes to dst.
func (b *Codebook) Read(ctx context.Context, dst []float64) error {
	return b.card.inPieces(ctx, b.count, eachNeeds(8*b.columns), func(l *lane, from, to int) {
		l.download(lists.Bytes(dst[from*b.columns:to*b.columns]), b.row(from))
	})
}

func (b *Codebook) row(prototype int) address { return b.prototypes + address(8*prototype*b.columns) }
