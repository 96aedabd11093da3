package evaluate

import (
	"math"

	"github.com/rfprint/rfprint/engine/metrics"
)

// Figure is one number of a Result, with what it measures: a line of JSON or CSV.
// Text that does not apply is empty, and a number that does not is NaN.
type Figure struct {
	Method, Measure string
	// Device is empty for a figure over all devices.
	Device string
	// Detail is the nearest device of a confusion count, the feature of a relevance,
	// the baseline of a comparison, or the words of the design or of a caution.
	Detail string
	// At is the SNR of a point of a sweep, or the false-accept rate of a point of an ROC.
	At float64
	// Value lies between Low and High with 95% confidence.
	Value, Low, High float64
	// Items is how many bursts or recordings a rate is over, and otherwise 0.
	Items int
}

// rocPoints are the false-accept rates at which Figures gives each ROC.
var rocPoints = [...]float64{0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1}

// ledger lists the figures of one method.
type ledger struct {
	method  string
	figures []Figure
}

func (l *ledger) add(measure, device, detail string, value float64) *Figure {
	nan := math.NaN()
	l.figures = append(l.figures, Figure{l.method, measure, device, detail, nan, value, nan, nan, 0})
	return &l.figures[len(l.figures)-1]
}

func (l *ledger) rateAt(measure, device string, at float64, r metrics.Rate) {
	if r.Items > 0 {
		f := l.add(measure, device, "", r.Value)
		f.At, f.Low, f.High, f.Items = at, r.Low, r.High, r.Items
	}
}

func (l *ledger) rate(measure, device string, r metrics.Rate) {
	l.rateAt(measure, device, math.NaN(), r)
}

func (l *ledger) outcome(device string, o Outcome) {
	l.rate("named", device, o.Bursts.Named)
	l.rate("accepted", device, o.Bursts.Accepted)
	l.rate("recordings_named", device, o.Recordings.Named)
	l.rate("recordings_accepted", device, o.Recordings.Accepted)
	l.rate("left_out_refused", device, o.Refused)
	l.add("missed", device, "", float64(o.Missed))
	l.add("unmeasured", device, "", float64(o.Unmeasured))
}

func (l *ledger) cautions(cautions []string) {
	for _, caution := range cautions {
		l.add("caution", "", caution, math.NaN())
	}
}

// Figures lists everything that was measured.
func (r *Result) Figures() []Figure {
	var l ledger
	l.add("design", "", r.Design, math.NaN())
	l.cautions(r.Cautions)
	for _, m := range r.Methods {
		l.method = m.Name
		l.cautions(m.Cautions)
		l.outcome("", m.Outcome)
		l.rate("strangers_refused", "", m.StrangersRefused)
		if v := m.Verification; v.Devices > 0 {
			l.add("authenticated", "", "", v.Authenticated)
			l.add("auc", "", "", v.MeanAUC)
			l.add("eer", "", "", v.MeanEqualErrorRate)
		}
		l.sweep(m, r.Baseline)
		for d := range r.Devices {
			l.device(m, r.Devices, d)
		}
		for i, stranger := range r.Strangers {
			l.rate("strangers_refused", stranger, m.Strangers[i])
		}
		for j, feature := range m.Features {
			l.add("relevance", "", feature, m.Relevances[j])
		}
	}
	return l.figures
}

func (l *ledger) sweep(m Method, baseline string) {
	if c := m.Against; c != nil {
		lead := l.add("lead", "", baseline, c.Lead)
		if lead.Low, lead.High = c.Low, c.High; m.Noise != nil {
			l.add("gain_db", "", baseline, c.GainDB)
			l.add("rap", "", baseline, c.RAP)
		}
	}
	if m.Noise != nil {
		l.add("aucc", "", "", m.Sweep().AUCC())
		l.add("snr_db_at_90", "", "", m.Sweep().Reaches(metrics.GainAccuracy))
	}
	for _, p := range m.Noise {
		l.rateAt("snr_named", "", p.SNRdB, p.Named)
		l.rateAt("snr_accepted", "", p.SNRdB, p.Accepted)
		l.add("snr_noisier", "", "", p.Noisier).At = p.SNRdB
	}
}

func (l *ledger) device(m Method, devices []string, d int) {
	name, roc := devices[d], m.Devices[d].ROC
	l.outcome(name, m.Devices[d].Outcome)
	for nearest, count := range m.Confusion[d][:len(devices)] {
		if count > 0 {
			l.add("confusion", name, devices[nearest], float64(count))
		}
	}
	if len(roc.TrueAccept) == 0 {
		return
	}
	l.add("auc", name, "", roc.AUC())
	l.add("eer", name, "", roc.EqualErrorRate())
	for _, falseAccept := range rocPoints {
		l.add("roc", name, "", roc.TrueAcceptAt(falseAccept)).At = falseAccept
	}
}
