package evaluate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/internal/lists"
)

// item is the least that a split moves: a table's row, a device's share of a
// recording, or one burst of a device that has no other recording.
type item struct {
	device        int
	place         int // of the recording or row
	file, session origin
	label         int   // the place of its mark or span, or whole
	from, to      int64 // its stretch of a recording that has no labels
}

const whole = -1

// split is a cross-validation of labelled data.
type split struct {
	set     dataset.Set
	devices []string
	items   []item
	folds   []metrics.Fold
}

// newSplit keeps sessions whole where a device has several, or else recordings.
// The settings only find the silences where a lone recording can be cut.
func newSplit(ctx context.Context, m *compute.Machine, set dataset.Set, folds int, settings func() burst.Settings) (*split, error) {
	s := &split{set: set, devices: set.Devices()}
	if set.Table != nil {
		s.listRows()
	} else if err := s.listRecordings(ctx, m, settings()); err != nil {
		return nil, err
	}
	s.folds = metrics.Blocks(lists.Map(s.items, func(it item) int { return it.device }), s.groups(), folds).Folds
	if len(s.folds) == 0 {
		return nil, errors.New("no device has two bursts, so nothing can be held out; record more, or pass other recordings with --test")
	}
	return s, nil
}

func (s *split) listRows() {
	t := s.set.Table
	for row, device := range t.Labels {
		if device == "" {
			continue
		}
		it := item{device: lists.Place(s.devices, device), place: row, file: origin{place: row}}
		if it.session = it.file; t.Sessions != nil {
			it.session = originOf(t.Sessions[row], row)
		}
		s.items = append(s.items, it)
	}
}

func (s *split) listRecordings(ctx context.Context, m *compute.Machine, settings burst.Settings) error {
	var shares []item
	count := make([]int, len(s.devices))
	for place, r := range s.set.Recordings {
		it := item{place: place, file: fileOrigin(r, place), label: whole}
		if it.session = it.file; r.Session != "" {
			it.session = origin{session: true, name: r.Session}
		}
		for _, device := range (dataset.Set{Recordings: []dataset.Recording{r}}).Devices() {
			it.device = lists.Place(s.devices, device)
			shares = append(shares, it)
			count[it.device]++
		}
	}
	divided := make([][]item, len(shares))
	err := m.Each(ctx, len(shares), func(_, i int) (err error) {
		if divided[i] = shares[i : i+1]; count[shares[i].device] == 1 {
			divided[i], err = s.burstsOf(ctx, &burst.Cutter{Settings: settings, Tier: m.Kernels()}, shares[i])
		}
		return err
	})
	s.items = slices.Concat(divided...)
	return err
}

// burstsOf divides a device's share of a recording into its bursts.
func (s *split) burstsOf(ctx context.Context, cutter *burst.Cutter, share item) (items []item, err error) {
	r := s.set.Recordings[share.place]
	labels := labelsOf(r)
	for place, device := range labels {
		if share.label = place; device == s.devices[share.device] {
			items = append(items, share)
		}
	}
	if labels != nil {
		return items, nil
	}
	share.from, share.to = r.From, cmp.Or(r.To, math.MaxInt64)
	var end int64
	err = cutter.Each(ctx, r, func(b *burst.Burst) error {
		if len(items) > 0 {
			// In mid-silence, a detector that is learned anew still finds each burst on its side.
			share.from = min(b.Start, (end+b.Start)/2)
			items[len(items)-1].to = share.from
		}
		items, end = append(items, share), b.Start+b.Length
		return nil
	})
	return items, err
}

// groups numbers what must stay whole. A device with one session is split by its recordings.
func (s *split) groups() []int {
	first, several := make([]*origin, len(s.devices)), make([]bool, len(s.devices))
	for _, it := range s.items {
		first[it.device] = cmp.Or(first[it.device], &it.session)
		several[it.device] = several[it.device] || it.session != *first[it.device]
	}
	numbers := lists.Numbering[origin]{}
	return lists.Map(s.items, func(it item) int {
		if several[it.device] {
			return numbers.Of(it.session)
		}
		return numbers.Of(it.file)
	})
}

// take returns the data of some items, which are in ascending order.
func (s *split) take(places []int) (set dataset.Set) {
	items := lists.Map(places, func(i int) item { return s.items[i] })
	if s.set.Table != nil {
		return dataset.Set{Table: s.set.Table.Take(lists.Map(items, func(it item) int { return it.place }))}
	}
	for len(items) > 0 {
		count := slices.IndexFunc(items, func(it item) bool { return it.place != items[0].place })
		if count < 0 {
			count = len(items)
		}
		set.Recordings, items = append(set.Recordings, s.partsOf(items[:count])...), items[count:]
	}
	return set
}

// partsOf returns what some items cover of their one recording.
func (s *split) partsOf(items []item) (parts []dataset.Recording) {
	r := s.set.Recordings[items[0].place]
	if len(r.Marks)+len(r.Spans) > 0 {
		labels, devices := map[int]bool{}, map[string]bool{}
		for _, it := range items {
			if labels[it.label] = true; it.label == whole {
				devices[s.devices[it.device]] = true
			}
		}
		r, _ = withLabels(r, func(place int, device string) bool { return labels[place] || devices[device] })
		return []dataset.Recording{r}
	}
	if items[0].to == 0 {
		return []dataset.Recording{r}
	}
	// Training must not take two stretches of one recording for two recordings.
	r.Session = cmp.Or(r.Session, fmt.Sprint(items[0].file))
	for _, it := range items {
		if last := len(parts) - 1; last >= 0 && parts[last].To == it.from {
			parts[last].To = it.to
			continue
		}
		r.From, r.To = it.from, it.to
		parts = append(parts, r)
	}
	return parts
}
