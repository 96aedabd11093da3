package model_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/internal/testenv"
)

var realSets = []struct {
	name           string
	named, refused float64
}{{"tyre-sensors", 95, 90}, {"door-contacts", 95, 80}, {"thermometers", 90, 80}}

// captures returns a folder's recordings, with what rtl_433 decoded from each as the truth.
func captures(t testing.TB, set string, folder ...string) (takes []take) {
	root := testenv.Shared(t, "captures", set)
	decodes := testenv.Must(csv.NewReader(strings.NewReader(string(testenv.Must(os.ReadFile(root + ".decodes.csv"))))).ReadAll())
	for _, source := range testenv.Must(recording.Find(filepath.Join(append([]string{root}, folder...)...), recording.Hints{RateHz: 250e3})) {
		k := take{Recording: dataset.Recording{Source: source, Device: filepath.Base(filepath.Dir(source.Path))}}
		for _, row := range decodes[1:] {
			if source.Path == filepath.Join(root, row[0]) {
				device := k.Device
				if len(folder) > 0 {
					device = row[2]
				}
				k.sent = append(k.sent, sent{testenv.Must(strconv.ParseInt(row[1], 10, 64)), 2000, device})
			}
		}
		takes = append(takes, k)
	}
	return takes
}

func devicesOf(takes []take) []string { return dataset.Set{Recordings: recordingsOf(takes)}.Devices() }

// halves splits each device's recordings by time.
func halves(takes []take) (early, late []take) {
	for _, device := range devicesOf(takes) {
		own := only(takes, is(device))
		early, late = append(early, own[:len(own)/2]...), append(late, own[len(own)/2:]...)
	}
	return early, late
}

func TestRealRadiosAreNamedAndStrangersRefused(t *testing.T) {
	for _, set := range realSets {
		t.Run(set.name, func(t *testing.T) {
			all := captures(t, set.name)
			early, late := halves(all)
			owners := ask(t, train(t, recordingsOf(early), model.Options{}), late)
			atLeast(t, "named", owners.named(), set.named)
			atLeast(t, "accepted", owners.accepted(), 90)

			var leftOut, alone, others answers
			for _, device := range devicesOf(all) {
				leftOut = append(leftOut, ask(t, train(t, recordingsOf(only(early, isNot(device))), model.Options{}), only(all, is(device)))...)
				m := train(t, recordingsOf(only(early, is(device))), model.Options{})
				alone, others = append(alone, ask(t, m, only(late, is(device)))...), append(others, ask(t, m, only(late, isNot(device)))...)
			}
			atLeast(t, "a left-out device refused", leftOut.refused(), set.refused)
			atLeast(t, "enrolled alone, accepted", alone.accepted(), 85)
			atLeast(t, "enrolled alone, the others refused", others.refused(), 80)
		})
	}
}

func TestRealRecordingsAreVerifiedWhole(t *testing.T) {
	for _, set := range realSets {
		t.Run(set.name, func(t *testing.T) {
			early, late := halves(captures(t, set.name))
			m := train(t, recordingsOf(early), model.Options{})
			var named, owners, impostors answers
			for i, v := range identify(t, m, model.Query{PerFile: true}, recordingsOf(late)...) {
				named = append(named, answer{v, late[i].Device})
			}
			for _, claim := range m.Devices() {
				for i, v := range verify(t, m, claim, model.Query{PerFile: true}, recordingsOf(late)...) {
					if late[i].Device == claim {
						owners = append(owners, answer{v, claim})
					} else {
						impostors = append(impostors, answer{v, late[i].Device})
					}
				}
			}
			atLeast(t, "recordings named and accepted", named.accepted(), 90)
			atLeast(t, "true claims accepted", owners.accepted(), 80)
			atLeast(t, "false claims refused", impostors.refused(), 100)
		})
	}
}

func TestRealStrangersAndMixedRecordings(t *testing.T) {
	m := train(t, recordingsOf(captures(t, "tyre-sensors")), model.Options{})
	enrolled := func(a answer) bool { return slices.Contains(m.Devices(), a.truth) }
	strangers := slices.DeleteFunc(ask(t, m, captures(t, "awkward", "tpms-strangers")), enrolled)
	// Two of rtl_433's decoders read one of the bursts.
	strangers = slices.CompactFunc(strangers, func(a, b answer) bool { return a.File == b.File && a.Start == b.Start })
	refused := len(slices.DeleteFunc(slices.Clone(strangers), answer.Accepted))
	t.Logf("of %d decoded strangers", len(strangers))
	atLeast(t, "refused", float64(refused), float64(len(strangers)-1))

	mixed := slices.DeleteFunc(ask(t, m, captures(t, "awkward", "tpms-interleaved")), func(a answer) bool { return !enrolled(a) })
	atLeast(t, "interleaved sensors accepted", mixed.accepted(), 90)

	for _, other := range [][]take{captures(t, "door-contacts"), captures(t, "thermometers"), captures(t, "awkward", "watchman-zero-filled")} {
		for _, v := range identify(t, m, model.Query{}, recordingsOf(other)...) {
			if v.Accepted() {
				t.Errorf("another kind of signal was named: %+v", v)
			}
		}
	}
}

func TestLoRaBoardsFromCableToRoom(t *testing.T) {
	var cable, room []take
	for _, r := range testenv.Must(dataset.Load([]string{testenv.Shared(t, "captures", "lora-boards.manifest.csv")}, dataset.Options{})).Recordings {
		if k := (take{r, []sent{{0, 1, r.Device}}}); r.Session == "room" {
			room = append(room, k)
		} else {
			cable = append(cable, k)
		}
	}
	m := train(t, recordingsOf(cable), model.Options{})
	atLeast(t, "named", ask(t, m, room).named(), 62)
	atLeast(t, "accepted", ask(t, m, room).accepted(), 44)
	wantCaution(t, m, "falls back", true)
}
