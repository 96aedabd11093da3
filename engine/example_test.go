package engine_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"log"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/simulate"
)

// record stands in for a receiver: it streams one burst from each sender, as cf32.
func record(seed uint64, senders ...string) io.Reader {
	crystalsPPM := map[string]float64{"garage": -20, "porch": 0, "shed": 20}
	protocol := simulate.ZWaveR2()
	devices := make([]simulate.Device, len(senders))
	for i, name := range senders {
		devices[i].Radio = protocol.Typical
		devices[i].Radio.CarrierPPM, devices[i].Radio.ClockPPM = crystalsPPM[name], crystalsPPM[name]
	}
	recorded := must(protocol.Scene(seed).Record(protocol, devices...))
	return bytes.NewBuffer(must(binary.Append(nil, binary.LittleEndian, recorded.Samples)))
}

var receiver = engine.Hints{Type: "cf32", RateHz: 1e6}

// labelled returns a few recordings of each device.
func labelled(devices ...string) (data engine.Data) {
	for i := range 4 * len(devices) {
		name := devices[i%len(devices)]
		r := must(engine.Spool(fmt.Sprint(name, i), record(uint64(i), name, name, name), receiver))
		r.Device = name
		data.Recordings = append(data.Recordings, r)
	}
	return data
}

func trained(devices ...string) *engine.Model {
	return must(engine.Train(context.Background(), nil, labelled(devices...), engine.Options{}))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func Example() {
	ctx := context.Background()
	data := labelled("garage", "porch") // or engine.Open("captures/")
	model := must(engine.Train(ctx, nil, data, engine.Options{}))

	stream := record(100, "porch", "shed", "garage")
	for verdict, err := range engine.Identify(ctx, nil, model, "antenna", stream, receiver) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(cmp.Or(verdict.Device, "unknown"))
	}
	// Output:
	// porch
	// unknown
	// garage
}

func ExampleLoad() {
	var file bytes.Buffer
	if err := trained("garage", "porch").Write(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(must(engine.Load("devices.rfp", &file)).Devices())
	// Output: [garage porch]
}

func ExampleVerify() {
	model := trained("garage", "porch")
	for _, sender := range []string{"garage", "shed"} {
		verdict := must(engine.Verify(context.Background(), nil, model, "garage", "antenna", record(100, sender, sender), receiver))
		fmt.Println(sender, verdict.Accepted())
	}
	// Output:
	// garage true
	// shed false
}

func ExampleEnroll() {
	change := engine.Change{Add: labelled("shed"), Remove: []string{"porch"}}
	model := must(engine.Enroll(context.Background(), nil, trained("garage", "porch"), change))
	fmt.Println(model.Devices())
	// Output: [garage shed]
}

func ExampleDetect() {
	recordings := []engine.Recording{must(engine.Spool("antenna", record(1, "garage", "shed", "shed"), receiver))}
	bursts := 0
	err := engine.Detect(context.Background(), nil, recordings, engine.Scan{}, func(engine.Burst) error {
		bursts++
		return nil
	})
	fmt.Println(bursts, err)
	// Output: 3 <nil>
}

func ExampleExtract() {
	recordings := []engine.Recording{must(engine.Spool("antenna", record(100, "garage", "shed"), receiver))}
	scan := engine.Scan{Front: trained("garage", "porch").Front()}
	err := engine.Extract(context.Background(), nil, recordings, scan, func(_ engine.Burst, values []float64) error {
		fmt.Printf("%s: %.2f radians a sample\n", scan.Front.Plan.Names()[0], values[0])
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// carrier: -0.11 radians a sample
	// carrier: 0.11 radians a sample
}

func ExampleCompare() {
	a := engine.Counts{Rows: 1, Cols: 3, Data: []uint32{1, 1, 2}}
	b := engine.Counts{Rows: 2, Cols: 3, Data: []uint32{2, 1, 1, 1, 2, 5}}
	err := engine.Compare(context.Background(), nil, a, b, func(_ int, block compute.Matrix[float32]) error {
		fmt.Printf("%.3f\n", block.Data)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [0.173 0.062]
}

func ExampleNearest() {
	library := engine.Counts{Rows: 3, Cols: 2, Data: []uint32{9, 1, 5, 5, 1, 9}}
	queries := engine.Counts{Rows: 1, Cols: 2, Data: []uint32{2, 18}}
	err := engine.Nearest(context.Background(), nil, library, queries, 2, func(query int, nearest []int) error {
		fmt.Println(query, nearest)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 0 [2 1]
}
