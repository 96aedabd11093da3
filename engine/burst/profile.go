package burst

import (
	"errors"
	"math"
	"math/bits"

	"github.com/rfprint/rfprint/engine/internal/dsp"
)

// Profile is what the detector looks for. Lengths are in samples.
type Profile struct {
	// Window is the power of two that power is averaged over. A longer one hears weaker signals.
	Window int `json:"window"`
	// MinPulse is the shortest stretch above the threshold that counts.
	MinPulse int `json:"min_pulse"`
	// Gap is the longest silence inside a burst.
	Gap int `json:"gap"`
	// Short and Long bound the usual length of a burst.
	Short int `json:"short"`
	Long  int `json:"long"`
	// Packets says that a short file is one ready-cut burst.
	Packets bool `json:"packets"`
}

const (
	minWindow = 16
	maxWindow = 1024

	maxPacketLength = 1 << 21
)

// Validate reports a profile that no training gives.
func (p Profile) Validate() error {
	if p.Window < minWindow || p.Window > maxWindow || bits.OnesCount(uint(p.Window)) != 1 ||
		min(p.MinPulse, p.Gap, p.Short, p.Long) < 0 || max(p.MinPulse, p.Gap, p.Short, p.Long) > MaxLength {
		return errors.New("the detector's settings are out of range")
	}
	return nil
}

// scaled returns the profile for a recording with ratio times as many samples a second.
func (p Profile) scaled(ratio float64) Profile {
	if ratio == 1 {
		return p
	}
	for _, length := range []*int{&p.MinPulse, &p.Gap, &p.Short, &p.Long} {
		*length = int(min(float64(*length)*ratio, MaxLength))
	}
	p.Window = clampWindow(math.Sqrt2 * ratio * float64(p.Window))
	return p
}

func clampWindow(samples float64) int { return min(max(dsp.FloorPow2(samples), minWindow), maxWindow) }

// cellLength is how finely the detector places a pulse. Its edges are sharpened later.
func (p Profile) cellLength() int { return p.Window / len(windowOfCells) }

// overFloor is how far above the noise the averaged power must be: eight of its standard deviations.
func (p Profile) overFloor() float32 { return float32(1 + 8/math.Sqrt(float64(p.Window))) }

// minLength keeps the larger pieces of a burst that interference broke.
func (p Profile) minLength() int64 { return int64(p.Short / 3) }

// maxLength bounds the memory that a transmitter stuck on can take.
func (p Profile) maxLength() int64 { return min(max(8*int64(p.Long), 1<<18), MaxLength) }

// reachUnits is how far a strong pulse raises the threshold: across any gap inside its burst.
func (p Profile) reachUnits() int { return min(max(p.Gap, p.Window, 1024)/unitLength+1, 4*pageUnits) }

// aheadPages is how far the detector reads past the page that it judges.
func (p Profile) aheadPages() int { return (p.reachUnits() + pageUnits - 1) / pageUnits }

// floorPages is how far back the noise floor looks: far enough that no burst fills it.
func (p Profile) floorPages() int { return max(32, 6*p.Long/pageLength) }

// firstPages is how much is read before any is judged, since a recording may open with a burst.
func (p Profile) firstPages() int { return max(16, min(3*p.Long/2, 1<<21)/pageLength) }

// packetLength is the longest file that may be one ready-cut burst.
func (p Profile) packetLength() int64 { return min(2*int64(p.Long)+2*margin, maxPacketLength) }

// memory is how far back a sample can bear on a burst.
func (p Profile) memory() int64 { return int64(p.floorPages())*pageLength + p.maxLength() }
