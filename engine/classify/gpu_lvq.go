package classify

import (
	"cmp"
	"context"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels/cuda"
)

// trainOnGPU is train, if it reports true. A card takes minibatches under the
// built-in distances, and gives the CPU's codebook bit for bit.
func (r recipe) trainOnGPU(ctx context.Context, m *compute.Machine, e Examples) (book codebook, done bool, err error) {
	if _, builtIn := metricOf(r.distance); !builtIn || r.batch == 1 || r.epochs <= 0 || r.nominal {
		return book, false, nil
	}
	visits := float64(r.epochs) * float64(e.X.Rows)
	terms := visits * float64(e.Classes*r.perClass*e.X.Cols)
	if !m.WantsGPU(compute.Work{CoreNanos: terms * screenedTermNanos, Screened: terms, Waits: 3 * visits / float64(r.batch)}) {
		return book, false, nil
	}
	done, err = m.OnGPU(ctx, r.distance.Name()+" training", func(card *cuda.Card) (err error) {
		book, err = r.trainOnCard(ctx, m, card, e)
		return err
	}, func(card *cuda.Card) bool {
		const rows = 16 // of each of two classes
		members := e.members()
		short, few := r, e.take(slices.Concat(members[0][:min(rows, len(members[0]))], members[1][:min(rows, len(members[1]))]))
		short.epochs, few.Classes = 2, 2
		want, cpuErr := short.trainBy(ctx, m, few, (*trainer).newLearner)
		got, cardErr := short.trainOnCard(ctx, m, card, few)
		return cmp.Or(cpuErr, cardErr) == nil && slices.Equal(got.prototypes.Data, want.prototypes.Data) && slices.Equal(got.relevances, want.relevances)
	})
	return book, done, err
}

func (r recipe) trainOnCard(ctx context.Context, m *compute.Machine, card *cuda.Card, e Examples) (codebook, error) {
	l := &cardLearner{ctx: ctx}
	book, err := r.trainBy(ctx, m, e, func(t *trainer, m *compute.Machine, book codebook) learner {
		l.batchLearner = newBatchLearner(t, m, book)
		l.onCard, l.err = card.NewCodebook(ctx, cuda.Training{
			Examples: e.X.Data, Classes: e.Y, Prototypes: book.prototypes.Data, Columns: e.X.Cols, PerClass: r.perClass, Cosine: !isEuclidean(r.distance),
		})
		return l
	})
	if l.onCard != nil {
		l.onCard.Close()
	}
	return book, cmp.Or(l.err, err)
}

// cardLearner is a batchLearner whose prototypes are on a card, with the distances
// and gradients. After an error it leaves the card alone.
type cardLearner struct {
	*batchLearner
	ctx    context.Context //nolint:containedctx // it lives for one training
	onCard *cuda.Codebook
	err    error

	pairs       []cuda.Pair
	measured    []float64
	all, moving []cuda.Pull
}

func (l *cardLearner) result() codebook {
	if l.err == nil {
		l.err = l.onCard.Read(l.ctx, l.prototypes.Data)
	}
	return l.codebook
}

func (l *cardLearner) place(prototype, row int) {
	if l.err == nil {
		l.err = l.onCard.Place(l.ctx, prototype, l.examples.X.Row(row))
	}
}

// rivalsOf returns the nearest prototype of another class for each row.
func (l *cardLearner) rivalsOf(rows []int) []int {
	found, rivals := make([]cuda.Neighbour, len(rows)), make([]int, len(rows))
	if cuda.Built && l.err == nil { // the trainer calls this in every build
		l.err = l.onCard.Rivals(l.ctx, found, rows, l.relevances)
	}
	for i, n := range found {
		rivals[i] = max(n.Row, 0) // there is none only if training has diverged
	}
	return rivals
}

func (l *cardLearner) lookUpRivals(rows []int) error {
	for i, rival := range l.rivalsOf(rows) {
		l.rivals[rows[i]] = rival
	}
	return l.err
}

// measure returns each row's pairs with its class's prototypes and then with its
// rival, and their distances.
func (l *cardLearner) measure(rows []int) ([]cuda.Pair, []float64) {
	rival := func(i int) int { return l.rivals[rows[i]] }
	if l.rivals == nil {
		fresh := l.rivalsOf(rows)
		rival = func(i int) int { return fresh[i] }
	}
	l.pairs = l.pairs[:0]
	for i, row := range rows {
		for k := range l.perClass {
			l.pairs = append(l.pairs, cuda.Pair{Row: i, Prototype: l.examples.Y[row]*l.perClass + k})
		}
		l.pairs = append(l.pairs, cuda.Pair{Row: i, Prototype: rival(i)})
	}
	if l.err == nil {
		l.err = l.onCard.Distances(l.ctx, dsp.Resize(&l.measured, len(l.pairs)), rows, l.pairs, l.relevances)
	}
	return l.pairs, l.measured
}

func (l *cardLearner) learn(ctx context.Context, rows []int, pace float64) error {
	pairs, distances := l.measure(rows)
	if l.err != nil {
		return l.err
	}
	winners := dsp.Resize(&l.winners, len(rows))
	l.all, l.moving = l.all[:0], l.moving[:0]
	for i, row := range rows {
		rival := i*(l.perClass+1) + l.perClass
		v := l.judge(row, distances[rival-l.perClass:rival], distances[rival])
		l.pull(cuda.Pair{Row: i, Prototype: v.winner}, v.ownSlope, true)
		l.pull(pairs[rival], v.rivalSlope, v.repel)
		winners[i] = v.winner
	}
	l.err = l.onCard.Step(ctx, l.relevanceStep, rows, l.all, l.moving, l.relevances, pace*l.prototypeRate)
	l.endStep(winners, pace)
	return l.err
}

func (l *cardLearner) pull(pair cuda.Pair, slope float64, move bool) {
	p := cuda.Pull{Pair: pair, Slope: slope}
	if l.all = append(l.all, p); move {
		l.moving = append(l.moving, p)
	}
}
