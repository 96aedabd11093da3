package simulate

import (
	"slices"
	"testing"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/internal/testenv"
)

func TestTheSetInMemoryMatchesTheSavedOne(t *testing.T) {
	c, dir := smallCampaign(), t.TempDir()
	if err := c.Write(t.Context(), nil, dir); err != nil {
		t.Fatal(err)
	}
	saved, kept := testenv.Must(dataset.Load([]string{dir}, dataset.Options{})), testenv.Must(c.Set(t.Context(), nil))
	if want := []string{"device-1", "device-2"}; !slices.Equal(saved.Devices(), want) || !slices.Equal(kept.Devices(), want) {
		t.Fatalf("the devices are %v and %v", saved.Devices(), kept.Devices())
	}
	for i, r := range saved.Recordings {
		_, fromDisk, _ := readAll(t, r.Source)
		info, fromMemory, _ := readAll(t, kept.Recordings[i].Source)
		if !slices.Equal(fromDisk, fromMemory) || kept.Recordings[i].Device != r.Spans[0].Device || info.RateHz != c.Scene.RateHz {
			t.Errorf("%s differs from %s", info.Name, r.Source.Name)
		}
	}
}

func TestLabelsNameEachBurstsSender(t *testing.T) {
	p := BluetoothLE()
	fleet, scene := p.Fleet(3, 1), p.Scene(1)
	for _, r := range []Recording{testenv.Must(scene.Record(p, fleet[0])), testenv.Must(scene.Record(p, fleet...)), testenv.Must(scene.Cut(p, 10, 300, fleet...))} {
		for _, b := range r.Bursts {
			if got := r.Labelled("test").DeviceAt(b.Start+2, b.Length-4); got != b.Device {
				t.Errorf("%v is labelled %q", b, got)
			}
		}
	}
}
