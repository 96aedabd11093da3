package simulate

import (
	"context"
	"math"
	"math/cmplx"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/internal/testenv"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.6g, want %.6g within %g", what, got, want, tolerance)
	}
}

func noiseless(p Protocol) Scene {
	s := p.Scene(1)
	s.SNRdB = math.Inf(1)
	return s
}

func meanPower(x []complex64) float64 {
	sum := 0.0
	for _, z := range x {
		sum += power(complex128(z))
	}
	return sum / float64(len(x))
}

func frequencyHz(x []complex64, rateHz float64) float64 {
	sum := 0.0
	for i := 1; i < len(x); i++ {
		sum += cmplx.Phase(complex128(x[i]) * cmplx.Conj(complex128(x[i-1])))
	}
	return sum / float64(len(x)-1) * rateHz / (2 * math.Pi)
}

func (r Recording) burst(i int) []complex64 {
	return r.Samples[r.Bursts[i].Start:][:r.Bursts[i].Length]
}

// tone is an unmodulated carrier of a tenth of a second, 30 kHz above the centre.
func tone() Protocol {
	p := OOKManchester()
	p.Coding, p.Preamble, p.IDBits, p.DataBits, p.SymbolRateHz = NRZ, "1", 0, 0, 10
	return p
}

func TestEveryKindLiesWhereItsTruthSays(t *testing.T) {
	for _, p := range presets() {
		t.Run(p.Name, func(t *testing.T) {
			r := testenv.Must(noiseless(p).Record(testenv.Must(Named(p.Name)), p.Fleet(2, 1)...))
			if len(r.Bursts) != 2 || r.Bursts[1].Device != "device-2" {
				t.Fatalf("bursts %v", r.Bursts)
			}
			inside, ramp := 0.0, int(p.RampSeconds*p.RateHz)+2
			for i, b := range r.Bursts {
				x := r.burst(i)
				inside += meanPower(x) * float64(len(x))
				if b.Start != int64(math.Ceil(b.TurnOn)) || b.TurnOn == float64(b.Start) {
					t.Errorf("start %d, turn-on %g", b.Start, b.TurnOn)
				}
				if head, tail := meanPower(x[:2*ramp]), meanPower(x[len(x)-ramp:]); min(head, tail) < 0.1*nominalLevel*nominalLevel {
					t.Errorf("power %g at the start and %g at the end", head, tail)
				}
				if p.Modulation != OOK {
					near(t, "level", math.Sqrt(meanPower(x)), nominalLevel, 0.012)
				}
			}
			near(t, "share of energy inside bursts", inside/meanPower(r.Samples)/float64(len(r.Samples)), 1, 0.01)
		})
	}
}

func TestFSKCarriesItsBitsAtItsTones(t *testing.T) {
	p := ZWaveR2()
	d := Device{ID: 0xCAFEF00D42, Radio: Radio{CarrierPPM: 10, DeviationPercent: 5, ClockPPM: 2000}}
	for _, rateHz := range []float64{1e6, 733e3, 2.4e6} {
		s := noiseless(p)
		s.RateHz = rateHz
		r := testenv.Must(s.Record(p, d))
		perSymbol := rateHz / 40e3 / 1.002
		near(t, "length", float64(r.Bursts[0].Length), 272*perSymbol, 1)
		for k := range p.IDBits {
			from := r.Bursts[0].TurnOn + (float64(len(p.Preamble)+k)+0.3)*perSymbol
			want := 9084 + 21e3*(1-2*float64(d.ID>>(p.IDBits-1-k)&1))
			near(t, "tone", frequencyHz(r.Samples[int(from)+1:int(from+0.4*perSymbol)], rateHz), want, 5)
		}
	}
}

func TestCarrierFollowsRadioWeatherAndReceiver(t *testing.T) {
	p := tone()
	s := noiseless(p)
	s.WarmingC, s.ReceiverPPM = -20, 3
	x := testenv.Must(s.Record(p, Device{Radio: Radio{CarrierPPM: 10, CarrierPPMPerC: -0.25, HeatingPPMPerSecond: 10}})).burst(0)
	early, late := frequencyHz(x[:len(x)/2], s.RateHz), frequencyHz(x[len(x)/2:], s.RateHz)
	near(t, "carrier", (early+late)/2, 30e3+433.95*(10+5-3+0.5), 1)
	near(t, "heating", late-early, 433.95*0.5, 1)
}

func TestTurnOn(t *testing.T) {
	p := tone()
	p.RampSeconds = 1e-3
	x := testenv.Must(noiseless(p).Record(p, Device{Radio: Radio{OvershootPercent: 20, SettlePPM: 4}})).burst(0)
	peak := 0.0
	for _, z := range x {
		peak = max(peak, cmplx.Abs(complex128(z)))
	}
	near(t, "overshoot", peak/nominalLevel, 1.2, 1e-3)
	near(t, "error after one time constant", frequencyHz(x[124:127], p.RateHz)-30e3, 4*433.95/math.E, 10)
}

func TestPhaseNoiseHasItsStatedSize(t *testing.T) {
	p := tone()
	p.CenterHz = p.CarrierHz
	x := testenv.Must(noiseless(p).Record(p, Device{Radio: Radio{PhaseNoiseDegrees: 3}})).burst(0)[100:]
	var mean complex128
	for _, z := range x {
		mean += complex128(z) / complex(nominalLevel*float64(len(x)), 0)
	}
	near(t, "rms degrees", math.Sqrt(-2*math.Log(cmplx.Abs(mean)))*180/math.Pi, 3, 0.1)
}

func TestEveryImpairmentChangesTheSamples(t *testing.T) {
	p := ZWaveR3()
	s := noiseless(p)
	s.WarmingC = 1
	sent := func(r Radio) []complex64 { return testenv.Must(s.Cut(p, 0, 500, Device{Radio: r})).Samples }
	base := Radio{SettlePPM: 5}
	if listed, fields := len(base.Impairments()), reflect.TypeOf(base).NumField(); listed != fields {
		t.Fatalf("%d impairments listed of %d", listed, fields)
	}
	for i := range base.Impairments() {
		changed := base
		field := changed.Impairments()[i]
		if *field.Value++; slices.Equal(sent(changed), sent(base)) {
			t.Errorf("%s changes nothing", field.Name)
		}
		if reflect.ValueOf(changed).FieldByName(field.Name).Float() != *field.Value {
			t.Errorf("%s names another field", field.Name)
		}
		for _, *field.Value = range []float64{field.Least, field.Most} {
			if got := meanPower(sent(changed)); !(got < 1) {
				t.Errorf("%s = %g gives a power of %g", field.Name, *field.Value, got)
			}
		}
	}
}

func TestSNRIsAsStatedWhateverTheGainAndEchoes(t *testing.T) {
	p := tone()
	s := p.Scene(3)
	s.SNRdB, s.GainDB, s.Echoes = 7, -12, []Echo{{2e-6, -3, 170}}
	r := testenv.Must(s.Record(p, Device{}))
	noise := meanPower(r.Samples[:r.Bursts[0].Start-filterReach])
	near(t, "SNR", 10*math.Log10(meanPower(r.burst(0))/noise-1), 7, 0.15)
	near(t, "gain", 10*math.Log10((meanPower(r.burst(0))-noise)/nominalLevel/nominalLevel), -12, 0.1)
}

func TestEchoIsADelayedCopy(t *testing.T) {
	p := ZWaveR2()
	s, sent := noiseless(p), Transmission{Protocol: p, StartSeconds: 1e-4}
	direct := testenv.Must(s.Render(8000, sent)).Samples
	late := testenv.Must(s.Render(8000, Transmission{Protocol: p, StartSeconds: 1e-4 + 7.3e-6})).Samples
	s.Echoes = []Echo{{7.3e-6, 0, 90}}
	both := testenv.Must(s.Render(8000, sent)).Samples
	for i := range direct {
		direct[i] += 1i * late[i]
	}
	gain := complex(float32(math.Sqrt(meanPower(both)/meanPower(direct))), 0)
	for i := range direct {
		direct[i] = gain*direct[i] - both[i]
	}
	near(t, "relative error", math.Sqrt(meanPower(direct)/meanPower(both)), 0, 0.005)
}

func TestSignalOutsideTheBandDoesNotAlias(t *testing.T) {
	p := tone()
	s := noiseless(p)
	for offsetHz, want := range map[float64]float64{90e3: 1, 200e3: 0} {
		p.CarrierHz = p.CenterHz + offsetHz
		near(t, "level", math.Sqrt(meanPower(testenv.Must(s.Record(p, Device{})).burst(0)))/nominalLevel, want, 0.01)
	}
}

func TestBluetoothAtOneSampleABitKeepsItsBits(t *testing.T) {
	p := BluetoothLE()
	s := noiseless(p)
	s.RateHz = 1e6
	r := testenv.Must(s.Render(92, Transmission{Protocol: p, StartSeconds: 24e-6}))
	for k, bit := range p.Preamble[:55] {
		if got := frequencyHz(r.Samples[36+k:][:2], 1e6); (got > 0) != (bit == '1') {
			t.Errorf("bit %d is %c, at %.0f Hz", k, bit, got)
		}
	}
}

func TestOFDMSymbolsRepeatInTheirPrefix(t *testing.T) {
	p := GenericOFDM()
	x := testenv.Must(noiseless(p).Render(400, Transmission{Protocol: p})).Samples[160:]
	for i := 6; i < 10; i++ {
		near(t, "prefix error", cmplx.Abs(complex128(x[i]-x[i+64])), 0, 0.01)
	}
}

func TestChirpSweepsItsBand(t *testing.T) {
	p := LoRa()
	x := testenv.Must(noiseless(p).Render(3000, Transmission{Protocol: p})).Samples
	near(t, "a quarter into the second sweep", frequencyHz(x[256+60:256+69], p.RateHz), -31250, 10)
	near(t, "a quarter into the first downward sweep", frequencyHz(x[2560+60:2560+69], p.RateHz), 31250, 10)
}

func TestCodings(t *testing.T) {
	for coding, want := range map[Coding]runs{
		Manchester: {{0, 1, true}, {1, 3, false}, {3, 4, true}},
		PWM:        {{0, 1, false}, {1, 4, true}, {4, 5, false}, {5, 7, true}},
		PPM:        {{0, 1, true}, {1, 4, false}, {4, 5, true}, {5, 7, false}, {7, 8, true}},
	} {
		p := Protocol{Coding: coding, ZeroSymbols: 2, OneSymbols: 3}
		if got := p.levels([]byte{1, 0}); !slices.Equal(got, want) {
			t.Errorf("coding %d: got %v, want %v", coding, got, want)
		}
	}
	if got, want := hdlc(appendBits(nil, "0111111"), 1), appendBits(nil, "11111100"+"11111110"); !slices.Equal(got, want) {
		t.Errorf("HDLC: got %v, want %v", got, want)
	}
}

func TestConverterClipsAndQuantises(t *testing.T) {
	p := tone()
	s := p.Scene(1)
	s.GainDB, s.Bits, s.DCI = 15, 8, 0.1
	r := testenv.Must(s.Record(p, Device{}))
	peak, offset := float32(0), 0.0
	for i, z := range r.Samples {
		peak = max(peak, real(z))
		if level := float64(real(z))*127.5 + 127.5; math.Abs(level-math.Round(level)) > 1e-4 {
			t.Fatalf("sample %d is at level %g", i, level)
		}
	}
	for _, z := range r.Samples[:4000] {
		offset += float64(real(z)) / 4000
	}
	near(t, "peak", float64(peak), 1, 0)
	near(t, "offset", offset, 0.1, 0.005)
}

func TestCutRowsStartAfterTheirLead(t *testing.T) {
	p := AIS()
	r := testenv.Must(noiseless(p).Cut(p, 20, 340, p.Fleet(3, 1)...))
	for i, b := range r.Bursts {
		row := r.Rows().Row(i)
		if b.Start != int64(340*i+21) || b.Length != 319 || meanPower(row[:21]) != 0 || row[22] == 0 {
			t.Errorf("row %d: %+v", i, b)
		}
	}
	late := testenv.Must(noiseless(p).Cut(p, -1000, 340, Device{}))
	near(t, "level of a row with no turn-on", math.Sqrt(meanPower(late.Samples[:4])), nominalLevel, 1e-3)
}

func TestCampaignIsTheSameOnAnyThreads(t *testing.T) {
	record := func(seed uint64, threads int) [][]Recording {
		c := NewCampaign(BluetoothLE(), 3, seed)
		c.Recordings, c.Bursts = 2, 2
		return testenv.Must(c.Record(context.Background(), testenv.Must(compute.New("", threads))))
	}
	one := record(1, 1)
	if !reflect.DeepEqual(one, record(1, 3)) {
		t.Error("threads change the samples")
	}
	if reflect.DeepEqual(one, record(2, 1)) || one[0][0].Samples[0] == one[0][1].Samples[0] {
		t.Error("noise repeats")
	}
}

func TestRandomRadiosFillTheirTolerance(t *testing.T) {
	least, most := 0.0, 0.0
	for _, d := range ZWaveR2().Fleet(300, 1) {
		least, most = min(least, d.Radio.CarrierPPM), max(most, d.Radio.CarrierPPM)
		near(t, "clock of a shared crystal", d.Radio.ClockPPM, d.Radio.CarrierPPM, 0)
	}
	near(t, "least", least, -26.5, 0.5)
	near(t, "most", most, 26.5, 0.5)
}

func TestBadSettingsAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*Campaign){
		"RateHz":            func(c *Campaign) { c.Scene.RateHz = 0 },
		"SNRdB":             func(c *Campaign) { c.Scene.SNRdB = math.NaN() },
		"SymbolRateHz":      func(c *Campaign) { c.Protocol.SymbolRateHz = -1 },
		"preamble":          func(c *Campaign) { c.Protocol.Preamble = "0x1" },
		"RampPercent":       func(c *Campaign) { c.Devices[0].Radio.RampPercent = -100 },
		"number of bursts":  func(c *Campaign) { c.Bursts = 0 },
		"number of samples": func(c *Campaign) { c.Scene.RateHz = 1e11 },
		"tune nearer":       func(c *Campaign) { c.Scene.CenterHz = 1e11 },
	} {
		c := NewCampaign(ZWaveR2(), 1, 1)
		spoil(&c)
		if _, err := c.Record(context.Background(), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
	if _, err := Named("morse"); err == nil || !strings.Contains(err.Error(), "zwave-r1") {
		t.Errorf("got %v, want the kinds", err)
	}
}

func BenchmarkRecord(b *testing.B) {
	for _, p := range presets() {
		b.Run(p.Name, func(b *testing.B) {
			fleet, samples := p.Fleet(4, 1), 0
			for b.Loop() {
				samples += len(testenv.Must(p.Scene(1).Record(p, fleet...)).Samples)
			}
			b.ReportMetric(float64(samples)/b.Elapsed().Seconds()/1e6, "Msamples/s")
		})
	}
}
