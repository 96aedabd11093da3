package metrics

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestBlocks(t *testing.T) {
	for _, c := range []struct {
		name         string
		class, group []int
		folds        int
		tested       [][]int
		divided      []int
	}{
		{"consecutive rows", []int{0, 1, 0, 1, 0, 1, 0, 1}, nil, 2, [][]int{{0, 1, 2, 3}, {4, 5, 6, 7}}, nil},
		{"sorted rows", []int{0, 0, 0, 1, 1, 1}, nil, 3, [][]int{{0, 3}, {1, 4}, {2, 5}}, nil},
		{"consecutive groups", []int{0, 0, 0, 0, 0}, []int{9, 9, 3, 7, -1}, 2, [][]int{{0, 1, 2}, {3, 4}}, nil},
		{"shared sessions", []int{0, 0, 1, 1}, []int{5, 6, 6, 5}, 5, [][]int{{0, 3}, {1, 2}}, nil},
		{"a chain of sessions", []int{0, 0, 1, 1}, []int{5, 6, 6, 7}, 2, [][]int{{0, 3}, {1, 2}}, nil},
		{"a lone recording", []int{0, 0, 1, 1}, []int{1, 2, 3, 3}, 2, [][]int{{0, 2}, {1, 3}}, []int{1}},
		{"a lone item", []int{0, 0, 2}, nil, 5, [][]int{{0}, {1}}, nil},
		{"nothing to spare", []int{0, 1}, nil, 5, nil, nil},
		{"nothing", nil, nil, 5, nil, nil},
	} {
		split := Blocks(c.class, c.group, c.folds)
		var tested [][]int
		for _, fold := range split.Folds {
			tested = append(tested, fold.Test)
		}
		if !reflect.DeepEqual(tested, c.tested) || !slices.Equal(split.Divided, c.divided) {
			t.Errorf("%s: tested %v and divided %v, want %v and %v", c.name, tested, split.Divided, c.tested, c.divided)
		}
	}
}

func TestBlocksKeepTheirPromisesForAnyGrouping(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		n, classes, groups := 1+random.IntN(30), 1+random.IntN(5), 1+random.IntN(12)
		class, group := make([]int, n), make([]int, n)
		for i := range class {
			class[i], group[i] = random.IntN(classes), random.IntN(groups)
		}
		split, timesTested := Blocks(class, group, 2+random.IntN(5)), make([]int, n)
		for _, fold := range split.Folds {
			for _, i := range fold.Test {
				timesTested[i]++
				if !slices.ContainsFunc(fold.Train, func(j int) bool { return class[j] == class[i] }) {
					t.Fatalf("classes %v, groups %v: item %d's class is not trained", class, group, i)
				}
				leaks := func(j int) bool { return class[j] == class[i] && group[j] == group[i] }
				if slices.ContainsFunc(fold.Train, leaks) && !slices.Contains(split.Divided, class[i]) {
					t.Fatalf("classes %v, groups %v: item %d's group is on both sides", class, group, i)
				}
			}
		}
		for _, items := range itemsByClass(class) {
			for _, i := range items {
				if timesTested[i] != min(1, len(items)-1) {
					t.Fatalf("classes %v, groups %v: item %d is tested %d times", class, group, i, timesTested[i])
				}
			}
		}
	}
}
