package evaluate

import (
	"github.com/rfprint/rfprint/engine/metrics"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/internal/lists"
)

// Result is what an evaluation measured. Rates are shares from 0 to 1, and one
// with no items was not measured.
type Result struct {
	// Design says what was held out, such as "5-fold cross-validation by recording".
	Design string
	// Devices were trained on, and Strangers are only in the test data. Both are sorted.
	Devices, Strangers []string
	// Recordings counts those in the tested data.
	Recordings int
	Methods    []Method
	// Baseline names the method that the others are measured against, if there are several.
	Baseline string
	// Cautions say why the figures of every method may mislead.
	Cautions []string

	Seed uint64
	// Table says that the bursts were a table's rows, and its recordings sessions.
	Table bool
	// Margin and CleanTraining are as in the Options.
	Margin, CleanTraining bool

	pictures *pictures
}

// Method is how one method did.
type Method struct {
	Name string
	// Choices holds the features and method that each fold's training chose.
	Choices []model.Candidate
	// Outcome is over all the devices. Its rates are balanced, so each device weighs the same.
	Outcome
	// Devices is in the order of Result.Devices.
	Devices []Device
	// Confusion counts bursts by sender and by nearest device. A last column counts
	// those that were missed or not measured.
	Confusion [][]int
	// Faults counts the unmeasured bursts by their cause.
	Faults       map[string]int
	Verification metrics.Verification
	// Strangers is the share of each of Result.Strangers' bursts that were called
	// unknown, and StrangersRefused their balanced mean.
	Strangers        []metrics.Rate
	StrangersRefused metrics.Rate

	// Noise has a point for each SNR, ascending.
	Noise []NoisePoint
	// Against compares the method with the baseline. It is nil for the baseline, and without one.
	Against *Comparison

	// Features, their Relevances and the Cautions are those of the model that is
	// trained on all the training data.
	Features   []string
	Relevances []float64
	Cautions   []string

	ownerScores, strangerScores []float64
}

// Outcome is what became of one device's held-out data, or of all the devices'.
type Outcome struct {
	// Bursts judges each burst alone, and Recordings each device's bursts in a recording together.
	Bursts, Recordings Accuracy
	// Missed counts the marked bursts that were not found, and the recordings in
	// which none was. Unmeasured counts bursts with no fingerprint. Both are wrong in Bursts.
	Missed, Unmeasured int
	// Refused is the share of bursts called unknown by a model that was trained without their device.
	Refused metrics.Rate
}

// Accuracy is the share whose nearest device was their own, and the share that were also within the limit.
type Accuracy struct{ Named, Accepted metrics.Rate }

// Device is how one device fared.
type Device struct {
	Outcome
	// ROC sets its own bursts against all others that claim to be it.
	ROC metrics.ROC
}

// NoisePoint is balanced accuracy at one SNR.
type NoisePoint struct {
	SNRdB float64
	Accuracy
	// Noisier is the share of the tested bursts that were below this SNR already, and got no noise.
	Noisier float64
}

// Sweep returns the share of bursts named right against SNR.
func (m Method) Sweep() metrics.Sweep {
	return metrics.Sweep{
		SNRdB:    lists.Map(m.Noise, func(p NoisePoint) float64 { return p.SNRdB }),
		Accuracy: lists.Map(m.Noise, func(p NoisePoint) float64 { return p.Named.Value }),
	}
}

// Comparison sets a method against the baseline. What is undefined is NaN.
type Comparison struct {
	// Lead is how much more of the same bursts it names right, from Low to High with 95% confidence.
	Lead, Low, High float64
	// GainDB and RAP are those of metrics.Sweep.
	GainDB, RAP float64
}
