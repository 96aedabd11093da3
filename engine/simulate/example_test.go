package simulate_test

import (
	"fmt"
	"log"

	"github.com/rfprint/rfprint/engine/simulate"
)

// A stranger copies an owner's id, and both are heard by an 8-bit receiver.
func Example() {
	zwave := simulate.ZWaveR2()
	owner := simulate.Device{Name: "lock", ID: 0xC0FFEE0102, Radio: zwave.RandomRadio(1)}
	stranger := simulate.Device{Name: "stranger", ID: owner.ID, Radio: simulate.Radio{CarrierPPM: 12}}

	scene := zwave.Scene(1)
	scene.SNRdB, scene.Bits = 15, 8
	recording, err := scene.Record(zwave, owner, stranger)
	if err != nil {
		log.Fatal(err)
	}
	for _, burst := range recording.Bursts {
		fmt.Printf("%s: %.1f ms\n", burst.Device, 1e3*float64(burst.Length)/recording.RateHz)
	}
	// Output:
	// lock: 6.8 ms
	// stranger: 6.8 ms
}
