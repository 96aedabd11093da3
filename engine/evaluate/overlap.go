package evaluate

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/internal/words"
)

// checkTest refuses test data that was trained on, and says what else the two sides share.
func checkTest(train, test dataset.Set) (cautions []string, err error) {
	switch {
	case (train.Table == nil) != (test.Table == nil):
		return nil, fmt.Errorf("one of the data and --test is a table, and the other is recordings; pass one kind for both")
	case train.Table != nil:
		cautions, err = compareTables(train.Table, test.Table)
	default:
		cautions, err = compareRecordings(train.Recordings, test.Recordings)
	}
	trained := sessionsOf(train)
	if shared := where(sessionsOf(test), func(s string) bool { _, found := slices.BinarySearch(trained, s); return found }); shared != nil {
		cautions = append(cautions, fmt.Sprintf("The training and test data share sessions (%s), so the figures are optimistic.", words.List(shared)))
	}
	return cautions, err
}

func sessionsOf(set dataset.Set) []string {
	sessions := lists.Map(set.Recordings, func(r dataset.Recording) string { return r.Session })
	if set.Table != nil {
		sessions = slices.Clone(set.Table.Sessions)
	}
	slices.Sort(sessions)
	return where(slices.Compact(sessions), func(s string) bool { return s != "" })
}

func errTrainedOn(name string) error {
	return fmt.Errorf("%s: this is in both the training data and --test; take it out of one, or leave out --test to cross-validate", name)
}

func compareTables(train, test *table.Table) ([]string, error) {
	key := func(t *table.Table, row int) string { return fmt.Sprint(t.Labels[row], t.Values.Row(row)) }
	trained, repeated := map[string]bool{}, 0
	for row := range train.Labels {
		trained[key(train, row)] = true
	}
	for row := range test.Labels {
		if trained[key(test, row)] {
			repeated++
		}
	}
	switch {
	case repeated == len(test.Labels):
		return nil, errTrainedOn(test.Name)
	case repeated > 0:
		return []string{fmt.Sprintf("Test rows that are also in the training data: %d of %d. The figures are optimistic by as much.", repeated, len(test.Labels))}, nil
	}
	return nil, nil
}

func compareRecordings(train, test []dataset.Recording) ([]string, error) {
	trained := map[string][]dataset.Recording{}
	for _, r := range train {
		if name := realName(r); name != "" {
			trained[name] = append(trained[name], r)
		}
	}
	var shared []string
	for _, r := range test {
		same := trained[realName(r)]
		if slices.ContainsFunc(same, func(other dataset.Recording) bool { return shareBursts(r, other) }) {
			return nil, errTrainedOn(r.Source.Name)
		}
		if same != nil {
			shared = append(shared, r.Source.Name)
		}
	}
	if shared == nil {
		return nil, nil
	}
	return []string{fmt.Sprintf("Other parts of %s were trained on, so the figures are optimistic.", words.List(slices.Compact(shared)))}, nil
}

// realName is one name for a recording however its file is reached, or "" if it is not in a file.
func realName(r dataset.Recording) string {
	files, err := r.Source.Files()
	if r.Source.Path == "" || err != nil || len(files) == 0 {
		return ""
	}
	path, err := filepath.Abs(files[0])
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return ""
	}
	return path + strings.TrimPrefix(r.Source.Name, r.Source.Path)
}

// shareBursts reports whether two uses of one file have a burst in common.
func shareBursts(a, b dataset.Recording) bool {
	if max(a.From, b.From) >= min(cmp.Or(a.To, math.MaxInt64), cmp.Or(b.To, math.MaxInt64)) {
		return false
	}
	return len(a.Spans)+len(a.Marks) == 0 ||
		slices.ContainsFunc(a.Spans, func(s dataset.Span) bool { return b.DeviceAt(s.Start, s.Length) != "" }) ||
		slices.ContainsFunc(a.Marks, func(m dataset.Mark) bool { return b.DeviceAt(m.Sample, 1) != "" })
}
