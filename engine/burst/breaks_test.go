package burst_test

import (
	"slices"
	"testing"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/testenv"
)

func TestNoBurstRunsAcrossABreak(t *testing.T) {
	r := record(simulate.OOKPWM(), 25, 4)
	settings, sent := learn(t, inMemory(r.Samples)), r.Bursts
	// The silence between the first two bursts is lost, but for a little, and then the middle of the third.
	const kept, slack = 30, 20
	silence, middle := sent[0].Start+sent[0].Length+kept, sent[2].Start+sent[2].Length/2
	lost := sent[1].Start - kept - silence
	x := slices.Concat(r.Samples[:silence], r.Samples[silence+lost:middle], r.Samples[middle+1:])
	if joined := cut(t, settings, 0, inMemory(x)); len(joined) != 3 {
		t.Fatalf("with no breaks known, found %v", joined)
	}
	breaks := []int64{silence, middle - lost}
	broken := dataset.Recording{Source: recording.FromSamples(recording.Info{Name: "memory", Breaks: breaks}, x)}
	var found []burst.Burst
	list := func(b *burst.Burst) error { found = append(found, *b); return nil }
	cutter := burst.Cutter{Settings: settings}
	if testenv.Must(0, cutter.Each(t.Context(), broken, list)); len(found) != 5 {
		t.Fatalf("found %d bursts", len(found))
	}
	for i, b := range found {
		first := b.Start - int64(b.From)
		if slices.ContainsFunc(breaks, func(at int64) bool { return first < at && at < first+int64(len(b.Samples)) }) {
			t.Errorf("burst %d has samples from both sides of a break", i)
		}
		if i < 2 && (b.Truncated || max(b.Length-sent[i].Length, sent[i].Length-b.Length) > slack) {
			t.Errorf("burst %d has %d of its %d samples, and Truncated is %t", i, b.Length, sent[i].Length, b.Truncated)
		}
	}
	if !found[2].Truncated || !found[3].Truncated || found[4].Truncated {
		t.Error("the halves of the third burst, and they alone, must be Truncated")
	}

	found, broken.Spans = nil, []dataset.Span{{Start: silence - 500, Length: 500}, {Start: breaks[1] - 500, Length: 501}}
	if testenv.Must(0, cutter.Each(t.Context(), broken, list)); found[0].Truncated || !found[1].Truncated {
		t.Error("only the marked burst that runs across a break must be Truncated")
	}
}

func TestCapturesOfOnePacketEachAreNotJoined(t *testing.T) {
	r := record(simulate.GenericFSK(10e3, 16), 25, 4)
	var x []complex64
	var starts []int64
	for _, b := range r.Bursts {
		starts, x = append(starts, int64(len(x))), append(x, r.Samples[b.Start:][:b.Length]...)
	}
	packets := dataset.Recording{Source: recording.FromSamples(recording.Info{Name: "memory", Breaks: starts[1:]}, x)}
	cutter := burst.Cutter{Settings: learn(t, packets)}
	var found []int64
	for _, part := range testenv.Must(cutter.Split(packets, 1000)) {
		testenv.NoError(t, cutter.Each(t.Context(), part, func(b *burst.Burst) error { found = append(found, b.Start); return nil }))
	}
	if !slices.Equal(found, starts) {
		t.Errorf("bursts start at %v, and captures at %v", found, starts)
	}
}
