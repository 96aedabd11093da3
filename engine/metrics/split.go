package metrics

import (
	"cmp"
	"slices"
)

// Fold is one round of cross-validation, as ascending indices of items.
type Fold struct{ Train, Test []int }

// Split is a cross-validation. Every fold trains on every class, and each item
// is tested once, unless it is alone in its class.
type Split struct {
	Folds []Fold // none if no class has two items
	// Divided lists the classes that have a group on both sides, because no
	// whole group could be spared. Their figures are optimistic: say so.
	Divided []int
}

// neverTested is the fold of an item that its class cannot spare.
const neverTested = -1

// Blocks cuts each class into at most the given number of blocks of consecutive
// groups, and tests each block in turn; with 2, the folds test the earlier and
// then the later half. Items come in time order within their class. Groups may
// have any ids, and one that several classes share stays whole too. With nil
// groups, the blocks are of consecutive items.
func Blocks(class, group []int, folds int) Split {
	folds = max(folds, 2)
	group, groups := renumber(group, len(class))
	items := itemsByClass(class)
	own := make([][]int, len(items)) // each class's groups, in time order
	lastClass := slices.Repeat([]int{-1}, groups)
	for c := range items {
		for _, i := range items[c] {
			if lastClass[group[i]] != c {
				lastClass[group[i]] = c
				own[c] = append(own[c], group[i])
			}
		}
	}
	folds = min(folds, mostBlocks(items, own))
	groupFold := placeGroups(own, groups, folds)

	var split Split
	itemFold := make([]int, len(class))
	for c := range items {
		whole := spansFolds(own[c], groupFold)
		for rank, i := range items[c] {
			switch {
			case whole:
				itemFold[i] = groupFold[group[i]]
			case len(items[c]) == 1:
				itemFold[i] = neverTested
			default:
				itemFold[i] = rank * folds / len(items[c])
			}
		}
		if !whole && len(items[c]) > 1 {
			split.Divided = append(split.Divided, c)
		}
	}
	for f := range folds {
		if fold := foldOf(itemFold, f); len(fold.Test) > 0 {
			split.Folds = append(split.Folds, fold)
		}
	}
	return split
}

// renumber returns ids from 0 in order of first use, and how many there are.
// With nil groups each of the n items is its own.
func renumber(group []int, n int) ([]int, int) {
	dense := make([]int, n)
	if group == nil {
		for i := range dense {
			dense[i] = i
		}
		return dense, n
	}
	ids := map[int]int{}
	for i := range dense {
		id, seen := ids[group[i]]
		if !seen {
			id = len(ids)
			ids[group[i]] = id
		}
		dense[i] = id
	}
	return dense, len(ids)
}

func itemsByClass(class []int) [][]int {
	var items [][]int
	for i, c := range class {
		for c >= len(items) {
			items = append(items, nil)
		}
		items[c] = append(items[c], i)
	}
	return items
}

// mostBlocks is the largest number of blocks that any class can be cut into.
func mostBlocks(items, own [][]int) int {
	most := 0
	for c := range items {
		if len(own[c]) == 1 {
			most = max(most, len(items[c]))
		}
		most = max(most, len(own[c]))
	}
	return most
}

// placeGroups gives each group a fold. Classes with the fewest groups choose
// first, since a shared group placed by another class could leave them in one fold.
func placeGroups(own [][]int, groups, folds int) []int {
	const unplaced = -1
	fold := slices.Repeat([]int{unplaced}, groups)
	for _, ids := range slices.SortedStableFunc(slices.Values(own), func(a, b []int) int { return cmp.Compare(len(a), len(b)) }) {
		if len(ids) < 2 {
			continue
		}
		free := unplaced
		for rank, g := range ids {
			if fold[g] == unplaced {
				fold[g], free = rank*folds/len(ids), g
			}
		}
		if free != unplaced && !spansFolds(ids, fold) {
			fold[free] = (fold[free] + 1) % folds
		}
	}
	return fold
}

func spansFolds(ids, fold []int) bool {
	return slices.ContainsFunc(ids, func(g int) bool { return fold[g] != fold[ids[0]] })
}

func foldOf(itemFold []int, tested int) Fold {
	var fold Fold
	for i, f := range itemFold {
		if f == tested {
			fold.Test = append(fold.Test, i)
		} else {
			fold.Train = append(fold.Train, i)
		}
	}
	return fold
}
