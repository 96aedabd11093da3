package evaluate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

// labelledBursts lists the bursts that training would be given, by their place and sender.
func labelledBursts(t *testing.T, settings burst.Settings, set dataset.Set) (bursts []string) {
	t.Helper()
	cutter := burst.Cutter{Settings: settings, Tier: kernels.Best()}
	for _, r := range set.Recordings {
		err := cutter.Each(t.Context(), r, func(b *burst.Burst) error {
			if b.Device != "" {
				bursts = append(bursts, fmt.Sprint(r.Source.Name, " ", b.Start, " ", b.Device))
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return bursts
}

// mixed returns one recording in which the devices take turns, marked or ready-cut.
func mixed(t *testing.T, name string, readyCut bool) dataset.Recording {
	t.Helper()
	c := campaign(3, 1, 1)
	made, err := c.Scene.Record(c.Protocol, slices.Repeat(c.Devices, 4)...)
	if err != nil {
		t.Fatal(err)
	}
	r := made.Labelled(name)
	if readyCut {
		r.Marks, r.Spans = nil, lists.Map(made.Bursts, func(b simulate.Burst) dataset.Span {
			return dataset.Span{Start: b.Start, Length: b.Length, Device: b.Device}
		})
	}
	return r
}

func inSessions(set dataset.Set, session func(place int) string) dataset.Set {
	set.Recordings = slices.Clone(set.Recordings)
	for i := range set.Recordings {
		set.Recordings[i].Session = session(i)
	}
	return set
}

func TestFoldsTestEachBurstOnceAndKeepWholeWhatTheyCan(t *testing.T) {
	folders := recorded(t, campaign(3, 4, 2))
	of := func(recordings ...dataset.Recording) dataset.Set { return dataset.Set{Recordings: recordings} }
	for name, c := range map[string]struct {
		set             dataset.Set
		design, caution string
	}{
		"recordings":       {folders, "4-fold cross-validation by recording", ""},
		"sessions":         {inSessions(folders, func(i int) string { return fmt.Sprint("day", i%2) }), "2-fold cross-validation by session", ""},
		"one session":      {inSessions(folders, func(int) string { return "day" }), "4-fold cross-validation by recording", "No whole session"},
		"mixed":            {of(mixed(t, "x", false), mixed(t, "y", false)), "2-fold cross-validation by recording", ""},
		"lone":             {recorded(t, campaign(2, 1, 6)), "5-fold cross-validation by blocks of consecutive bursts", "No whole recording"},
		"lone marked":      {of(mixed(t, "x", false)), "4-fold cross-validation by blocks of consecutive bursts", "No whole recording"},
		"lone ready-cut":   {of(mixed(t, "x", true)), "4-fold cross-validation by blocks of consecutive bursts", "No whole recording"},
		"one of them lone": {of(folders.Recordings[:9]...), "4-fold cross-validation by recording", `No whole recording of "device-3" could`},
	} {
		t.Run(name, func(t *testing.T) {
			settings, err := burst.Learn(t.Context(), nil, c.set.Recordings, burst.Auto)
			if err != nil {
				t.Fatal(err)
			}
			s, err := newSplit(t.Context(), nil, c.set, 5, func() burst.Settings { return settings })
			if err != nil {
				t.Fatal(err)
			}
			cautions := strings.Join(s.cautions(), " ")
			if s.describe() != c.design || !strings.HasPrefix(cautions, c.caution) || c.caution == "" && cautions != "" {
				t.Errorf("the design is %q, with cautions %q", s.describe(), cautions)
			}
			all := slices.Sorted(slices.Values(labelledBursts(t, settings, c.set)))
			var tested []string
			for _, fold := range s.folds {
				train, test := s.take(fold.Train), s.take(fold.Test)
				own := labelledBursts(t, settings, test)
				if both := slices.Sorted(slices.Values(append(labelledBursts(t, settings, train), own...))); !slices.Equal(both, all) {
					t.Fatalf("the two sides hold\n%q, want\n%q", both, all)
				}
				for _, r := range test.Recordings {
					leaks := slices.ContainsFunc(train.Recordings, func(other dataset.Recording) bool {
						return other.Source.Name == r.Source.Name || r.Session != "" && other.Session == r.Session
					})
					if leaks && c.caution == "" {
						t.Errorf("%s or its session is on both sides", r.Source.Name)
					}
				}
				tested = append(tested, own...)
			}
			if slices.Sort(tested); len(all) == 0 || !slices.Equal(tested, all) {
				t.Errorf("tested\n%q, want\n%q", tested, all)
			}
		})
	}
}

func TestTablesSplitBySessionOrIntoBlocks(t *testing.T) {
	rows := blobs(2, 10, 1, 1)
	s, err := newSplit(t.Context(), nil, dataset.Set{Table: rows}, 5, nil)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(s.folds[1].Test, []int{4, 5, 6, 7}) || s.describe() != "5-fold cross-validation by blocks of consecutive rows" || s.cautions() != nil {
		t.Errorf("%s tests rows %v, with cautions %q", s.describe(), s.folds[1].Test, s.cautions())
	}
	rows.Sessions = lists.Map(lists.Sequence(20), func(row int) string { return fmt.Sprint(row / 2 % 3) })
	if s, err = newSplit(t.Context(), nil, dataset.Set{Table: rows}, 5, nil); err != nil {
		t.Fatal(err)
	}
	for _, fold := range s.folds {
		sessions := map[string]bool{}
		for _, session := range s.take(fold.Test).Table.Sessions {
			sessions[session] = true
		}
		if len(sessions) != 1 || slices.ContainsFunc(s.take(fold.Train).Table.Sessions, func(name string) bool { return sessions[name] }) {
			t.Errorf("a fold tests sessions %v, and does not keep them whole", slices.Collect(maps.Keys(sessions)))
		}
	}
}

func TestALeftOutDeviceIsNotInTraining(t *testing.T) {
	for _, readyCut := range []bool{false, true} {
		set := dataset.Set{Recordings: []dataset.Recording{mixed(t, "x", readyCut)}}
		settings, err := burst.Learn(t.Context(), nil, set.Recordings, burst.Auto)
		if err != nil {
			t.Fatal(err)
		}
		want := where(labelledBursts(t, settings, set), func(b string) bool { return !strings.HasSuffix(b, "device-2") })
		got := labelledBursts(t, settings, withDevices(set, func(device string) bool { return device != "device-2" }))
		if len(want) != 8 || !slices.Equal(got, want) {
			t.Errorf("ready-cut %v: got %q, want %q", readyCut, got, want)
		}
	}
}
