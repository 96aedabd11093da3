package classify

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rfprint/rfprint/engine/compute"
)

// With this many prototypes, one search for many rows beats a scan for each.
const (
	manyPrototypes = 1024
	largeBatch     = 256
)

// codebook is what LVQ learns.
type codebook struct {
	prototypes compute.Matrix[float64] // perClass rows for each class in turn
	relevances []float64
}

func (c *classifier) fitLVQ(ctx context.Context, m *compute.Machine, e scaledExamples, o Options) (err error) {
	r := newRecipe(o, e.Classes)
	if o.Tune && r.epochs > 0 {
		if r, err = tune(ctx, m, e.Examples, r); err != nil {
			return err
		}
	}
	book, err := r.train(ctx, m, e.Examples)
	if err != nil {
		return err
	}
	labels := make([]int, book.prototypes.Rows)
	for p := range labels {
		labels[p] = p / r.perClass
	}
	c.setVectors(book.prototypes, labels, book.relevances, e.variances)
	return nil
}

// learner is the arithmetic of training. The trainer holds its logic.
type learner interface {
	// learn takes one step on some rows, at a share of the full rates. For each
	// row in turn it asks the trainer to judge.
	learn(ctx context.Context, rows []int, pace float64) error
	// place moves a prototype onto a row.
	place(prototype, row int)
	result() codebook
}

// trainer decides which prototypes a row moves, and how far.
type trainer struct {
	recipe
	examples  Examples
	frequency []float64 // each prototype's recent share of its class's rows
	wins      []int     // of each prototype in this epoch
	worstRow  []int     // of each class in this epoch
	worstCost []float64
	rivals    []int // of each row, if they are looked up ahead: see lookUpRivals
}

func newTrainer(r recipe, e Examples) *trainer {
	prototypes := e.Classes * r.perClass
	var rivals []int
	if _, indexed := metricOf(r.distance); indexed && prototypes >= manyPrototypes {
		rivals = make([]int, e.X.Rows)
	}
	return &trainer{
		rivals: rivals,
		recipe: r, examples: e,
		frequency: slices.Repeat([]float64{1 / float64(r.perClass)}, prototypes),
		wins:      make([]int, prototypes),
		worstRow:  make([]int, e.Classes),
		worstCost: make([]float64, e.Classes),
	}
}

func (r recipe) train(ctx context.Context, m *compute.Machine, e Examples) (codebook, error) {
	if book, done, err := r.trainOnGPU(ctx, m, e); done {
		return book, err
	}
	return r.trainBy(ctx, m, e, (*trainer).newLearner)
}

func (r recipe) trainBy(ctx context.Context, m *compute.Machine, e Examples, newLearner func(*trainer, *compute.Machine, codebook) learner) (codebook, error) {
	random := rand.New(rand.NewPCG(r.seed, 0))
	book := startingPoint(e, r.perClass, random)
	if r.epochs < 0 {
		return book, nil
	}
	t := newTrainer(r, e)
	l := newLearner(t, m, book)
	order := random.Perm(e.X.Rows)
	steps := float64(r.epochs) * float64(len(order))
	for epoch := range r.epochs {
		clear(t.wins)
		fill(t.worstCost, math.Inf(-1))
		for from, lookedUp := 0, 0; from < len(order); from += r.batch {
			to := from + min(r.batch, len(order)-from)
			if t.rivals != nil && to > lookedUp {
				lookedUp = min(max(to, from+book.prototypes.Rows), len(order))
				if err := t.lookUpRivals(ctx, m, l, order[from:lookedUp]); err != nil {
					return codebook{}, err
				}
			}
			pace := 1 - float64(epoch*len(order)+from)/steps
			if err := l.learn(ctx, order[from:to], pace); err != nil {
				return codebook{}, err
			}
		}
		if err := ctx.Err(); err != nil {
			return codebook{}, err
		}
		if r.improved && epoch < r.epochs/2 { // later, a moved prototype could not settle
			t.employIdle(l)
		}
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	book = l.result()
	if !(floats.Norm(book.prototypes.Data, 1)+floats.Sum(book.relevances) < largestStored) {
		return codebook{}, errors.New("training diverged; check the distance's gradients, or use the default settings")
	}
	return book, nil
}

// lookUpRivals finds the rivals of as many rows as there are prototypes in one
// search. By the last of those rows each prototype has moved about once, so a rival
// may no longer be quite the nearest.
func (t *trainer) lookUpRivals(ctx context.Context, m *compute.Machine, l learner, rows []int) error {
	if onCard, ok := l.(*cardLearner); ok {
		return onCard.lookUpRivals(rows)
	}
	book := l.result()
	metric, _ := metricOf(t.distance)
	k := t.perClass + 1
	nearest := make([]int, k*len(rows))
	if err := compute.NewIndex(metric, book.prototypes, book.relevances).Nearest(ctx, m, nearest, k, t.examples.X.Take(rows)); err != nil {
		return err
	}
	for i, row := range rows {
		for _, p := range slices.Backward(nearest[i*k : (i+1)*k]) {
			if p >= 0 && p/t.perClass != t.examples.Y[row] {
				t.rivals[row] = p
			}
		}
	}
	return nil
}

func (t *trainer) newLearner(m *compute.Machine, book codebook) learner {
	if t.batch == 1 && t.rivals == nil && isEuclidean(t.distance) {
		return newOnlineLearner(t, m.Kernels(), book)
	}
	return newBatchLearner(t, m, book)
}

// startingPoint puts a lone prototype on its class's mean, and several a tenth
// of the way from there to rows of the class. Equal relevances on the scaled
// features are total over within-class variance on features of unit variance.
func startingPoint(e Examples, perClass int, random *rand.Rand) codebook {
	means, _ := classMeans(e)
	book := codebook{prototypes: means, relevances: uniform(e.X.Cols)}
	if perClass == 1 {
		return book
	}
	book.prototypes = compute.NewMatrix[float64](e.Classes*perClass, e.X.Cols)
	for class, rows := range e.members() {
		order := random.Perm(len(rows))
		for k := range perClass {
			w := book.prototypes.Row(class*perClass + k)
			floats.ScaleTo(w, 0.9, means.Row(class))
			floats.AddScaled(w, 0.1, e.X.Row(rows[order[k%len(rows)]]))
		}
	}
	return book
}

// verdict says how one row changes the cost: by ownSlope for each unit of
// distance from the winner, and by rivalSlope, which is negative, from the rival.
type verdict struct {
	winner               int
	ownSlope, rivalSlope float64
	repel                bool // the rival moves too
}

// judge takes a row's distances from its own class's prototypes and from the
// nearest rival. The cost is sigmoid(β·μ), with μ = (own - rival)/(own + rival).
func (t *trainer) judge(row int, own []float64, rival float64) verdict {
	class := t.examples.Y[row]
	first := class * t.perClass
	place, nearest := t.choose(own, t.frequency[first:first+t.perClass])
	v := verdict{winner: first + place, repel: !t.improved || nearest >= rival}
	t.wins[v.winner]++

	a, b := own[place], rival
	if a+b < 1e-12 {
		return v
	}
	ownChain, rivalChain := 1.0, 1.0
	if t.squared {
		a, b, ownChain, rivalChain = a*a, b*b, 2*a, 2*b
	}
	overSum := 1 / (a + b)
	mu := (a - b) * overSum
	slope := t.steepness * overSum * overSum / onePlusCosh(t.steepness*mu) // 2β·cost·(1 - cost)/(a + b)²
	v.ownSlope, v.rivalSlope = slope*b*ownChain, -slope*a*rivalChain
	if mu > t.worstCost[class] {
		t.worstRow[class], t.worstCost[class] = row, mu
	}
	return v
}

// onePlusCosh is within 1e-9 up to ±8, the steepest sigmoid. Each step of training
// waits for it, and would wait twice as long for math.Exp.
func onePlusCosh(z float64) float64 {
	s := z * z * (1. / 64)
	ss := s * s
	c := 2 + s + ss*(1./12+s*(1./360)) + ss*ss*(1./20160+s*(1./1814400)+ss*(1./239500800)) // 2cosh(z/8)
	c = c*c - 2
	c = c*c - 2
	return c * c / 2
}

// choose returns the winner among a class's prototypes under DeSieno's conscience,
// which handicaps those that win more than their share, and the least distance.
func (t *trainer) choose(own, frequency []float64) (winner int, nearest float64) {
	// The bits of distances are in their own order, and need no branch.
	least := uint64(math.MaxUint64)
	for _, d := range own {
		least = min(least, math.Float64bits(d))
	}
	nearest = math.Float64frombits(least)
	handicap := t.conscience
	if !t.nominal {
		handicap *= nearest // which frees it of the distance's scale
	}
	least = math.MaxUint64
	for k, d := range own {
		least = min(least, math.Float64bits(d+handicap*frequency[k])&^(maxPrototypes-1)|uint64(k))
	}
	return int(least % maxPrototypes), nearest
}

// remember updates the shares of a class's prototypes, which start at first, given
// the winners of the class's rows in one step.
func (t *trainer) remember(first int, winners ...int) {
	if t.conscience == 0 {
		return
	}
	kept := 1.0
	for range winners {
		kept *= 1 - t.frequencyRate
	}
	shares := t.frequency[first : first+t.perClass]
	for k := range shares {
		shares[k] *= kept
	}
	for _, winner := range winners {
		t.frequency[winner] += (1 - kept) / float64(len(winners))
	}
}

// employIdle moves a prototype that won nothing in this epoch onto its class's
// worst-served row, if that row was misclassified.
func (t *trainer) employIdle(l learner) {
	for class, cost := range t.worstCost {
		first := class * t.perClass
		if idle := slices.Index(t.wins[first:first+t.perClass], 0); idle >= 0 && cost > 0 {
			l.place(first+idle, t.worstRow[class])
		}
	}
}

// guarded returns the factor that stops a step from overshooting: load is the
// share of the gap to its rows that the prototype would cover.
func guarded(load float64) float64 {
	if load > 0.5 {
		return 0.5 / load
	}
	return 1
}
