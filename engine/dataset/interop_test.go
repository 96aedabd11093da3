//go:build interop

package dataset

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os/exec"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
)

// keyed returns 250 kS/s of cu8 in which each id sends one packet in turn, and where each starts.
// A packet is 24 bits of on-off keying: a short pulse for 1, a long one for 0.
func keyed(ids []uint32) (samples string, starts []int64) {
	const short, gap = 100, 30_000
	random := rand.New(rand.NewPCG(1, 2))
	var iq []byte
	add := func(n int, amplitude float64) {
		for range n {
			sin, cos := math.Sincos(0.3 * float64(len(iq)/2))
			iq = append(iq, byte(128+amplitude*cos+2*random.NormFloat64()), byte(128+amplitude*sin+2*random.NormFloat64()))
		}
	}
	for _, id := range ids {
		add(gap, 0)
		starts = append(starts, int64(len(iq)/2))
		for bit := 23; bit >= 0; bit-- {
			on := short * (3 - 2*int(id>>bit&1))
			add(on, 90)
			add(4*short-on, 0)
		}
	}
	add(gap, 0)
	return string(iq), starts
}

func TestLabelsFromRTL433(t *testing.T) {
	inFolder(t)
	samples, starts := keyed([]uint32{111, 222, 111, 222, 222})
	files := list("1_433.92M_250k.cu8|2_433.92M_250k.cu8")
	for _, file := range files {
		write(t, file, samples)
	}
	for name, files := range map[string][]string{"standard output": files[:1], "with standard error": files} {
		t.Run(name, func(t *testing.T) {
			decoder := []string{"-R", "0", "-X", "n=Remote,m=OOK_PWM,s=400,l=1200,r=4000,bits=24,unique,get=@0:{24}:id", "-F", "json"}
			var printed bytes.Buffer
			command := exec.CommandContext(t.Context(), "rtl_433", append(decoder, files...)...)
			if command.Stdout = &printed; len(files) > 1 {
				command.Stderr = &printed
			}
			testenv.NoError(t, command.Run())
			write(t, "labels.json", printed.String())

			set, err := Load(files, Options{Labels: list("labels.json")})
			testenv.NoError(t, err)
			if len(set.Recordings) != len(files) {
				t.Fatalf("%d recordings from\n%s", len(set.Recordings), &printed)
			}
			for _, r := range set.Recordings {
				for i, want := range list("111|222|111|222|222") {
					if got := r.DeviceAt(starts[i], 1); got != want {
						t.Errorf("the burst at %d is %q, want %q: %s", starts[i], got, want, describe(r))
					}
				}
			}
		})
	}
}
