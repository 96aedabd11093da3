package recording

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/internal/words"
)

// variable is a named array in an .npz or MAT file.
type variable struct {
	name string // a struct's field comes after its struct and a dot
	array
	// texts yields the items of an array of strings. It is nil for numbers.
	texts func(c content, yield func([]byte) error) error

	err         error // why it cannot be read
	unreadBytes int64 // its size, if so
}

var errVariables = fmt.Errorf("it is over the limit of %d variables; save the samples on their own", maxVariables)

func (v variable) items() int64 {
	items := int64(1)
	for _, length := range v.shape {
		items *= length
	}
	return items
}

func (v variable) isNumeric() bool { return v.err == nil && v.texts == nil }

// isList reports whether v could be labels: one row or column, and not complex.
func (v variable) isList() bool { return v.q.bytes == 0 && slices.Contains(v.shape, v.items()) }

// key returns a name without its struct, case and underscores.
func key(name string) string {
	return strings.ToLower(strings.ReplaceAll(name[strings.LastIndexByte(name, '.')+1:], "_", ""))
}

// describeVariables finds the samples, their labels, and the rate and centre
// frequency among a file's variables.
func describeVariables(c content, format string, variables []variable, h Hints) (*layout, error) {
	samples, err := chooseSamples(variables, &h)
	if err != nil {
		return nil, err
	}
	if format == "mat" && len(samples.shape) == 2 && samples.shape[0] == 1 { // MATLAB has no 1-D arrays
		samples.shape = samples.shape[1:]
	}
	labels, err := chooseLabels(variables, samples, h)
	if err != nil {
		return nil, err
	}
	var labelCount int64
	if labels != nil {
		labelCount = labels.items()
	}
	l, err := samples.layout(format, labelCount, h)
	if err != nil {
		return nil, fmt.Errorf("%.80q: %w", samples.name, err)
	}
	if labels != nil && l.info.RowLength > 0 {
		if l.annotations, err = labelRows(c, *labels, l.info); err != nil {
			return nil, fmt.Errorf("%.80q: %w", labels.name, err)
		}
	}
	if l.sessions, err = readSessions(c, variables, l.info, h); err != nil {
		return nil, err
	}
	return l, addScalars(c, variables, &l.info)
}

// chooseSamples returns the variable that the hints name, which uses up their
// Channel, or else the one that is plainly the signal.
func chooseSamples(variables []variable, h *Hints) (variable, error) {
	var candidates []variable
	for _, v := range variables {
		if v.name == h.Channel && v.name != "" {
			if h.Channel = ""; v.err == nil && v.texts != nil {
				v.err = fmt.Errorf("%.80q holds text, not samples", v.name)
			}
			return v, v.err
		}
		if v.isNumeric() && v.items() > 1 && !isAmong(key(v.name), "t ts time times timestamps") {
			candidates = append(candidates, v)
		}
	}
	if len(candidates) == 0 {
		if i := slices.IndexFunc(variables, func(v variable) bool { return v.err != nil }); i >= 0 {
			return variable{}, fmt.Errorf("%.80q: %w", variables[i].name, variables[i].err)
		}
		return variable{}, errors.New("it holds no array of numbers")
	}
	all := joinPlanes(candidates)
	var most int64
	for _, v := range all {
		most = max(most, v.items())
	}
	candidates = slices.Clone(all)
	for _, prefer := range []func(variable) bool{
		func(v variable) bool { return !isLabelName(v.name) && !isSessionName(v.name) || v.q.bytes != 0 },
		func(v variable) bool { return v.items() > most/16 },
		func(v variable) bool { return v.q.bytes != 0 },
		func(v variable) bool { return isAmong(key(v.name), "x iq iqdata samples data signal bursts arr0") },
	} {
		if slices.ContainsFunc(candidates, prefer) {
			candidates = slices.DeleteFunc(candidates, func(v variable) bool { return !prefer(v) })
		}
	}
	_, notNumber := strconv.Atoi(h.Channel)
	if h.Channel != "" && notNumber != nil && !strings.EqualFold(h.Channel, "iq") {
		return variable{}, fmt.Errorf("it has no variable %.80q; --channel takes one of %s", h.Channel, listNames(all))
	}
	if len(candidates) > 1 {
		return variable{}, fmt.Errorf("several of its variables could be the samples; pass --channel with one of %s", listNames(candidates))
	}
	const largestItemBytes = 16
	// Labels or settings must not pass for samples that are in a form that is not read.
	for _, v := range variables {
		if chosen := candidates[0]; v.unreadBytes > chosen.items()*largestItemBytes || v.err != nil && isLabelName(chosen.name) {
			return variable{}, fmt.Errorf("%.80q: %w", v.name, v.err)
		}
	}
	return candidates[0], nil
}

func listNames(variables []variable) string {
	return words.List(lists.Map(variables, func(v variable) string { return v.name }))
}

// isPair reports whether two names stand for I and Q.
func isPair(i, q string) bool {
	return isAmong(i+"/"+q, "i/q re/im real/imag real/imaginary idata/qdata in/quadrature inphase/quadrature")
}

// joinPlanes makes one complex variable of two named like I and Q.
func joinPlanes(variables []variable) []variable {
	at := slices.IndexFunc(variables, func(v variable) bool { return isAmong(key(v.name), "i re real idata inphase") })
	if at < 0 {
		return variables
	}
	i := &variables[at]
	for n, q := range variables {
		if isPair(key(i.name), key(q.name)) && i.q.bytes+q.q.bytes == 0 && i.class == q.class &&
			i.fortran == q.fortran && slices.Equal(i.shape, q.shape) {
			i.q, i.qView = q.i, q.iView
			return slices.Delete(variables, n, n+1)
		}
	}
	return variables
}

// addScalars takes the rate and the centre frequency from variables with their usual names.
func addScalars(c content, variables []variable, info *Info) error {
	for _, v := range variables {
		if !v.isNumeric() || v.items() != 1 {
			continue
		}
		var value float64
		read := func() error {
			return v.eachItem(c, 1, func(item []byte) error { value = v.i.stored(item); return nil })
		}
		var err error
		switch name := strings.TrimSuffix(key(v.name), "hz"); {
		case isAmong(name, "fs sr rate samplerate samprate samplingrate samplingfrequency basebandsamplerate"):
			err = read()
			info.RateHz = value
		case isAmong(name, "dt tinterval xinc xdelta sampleinterval") && info.RateHz == 0:
			err = read()
			info.RateHz = roundRate(1 / value)
		case isAmong(name, "fc center centre centerfreq centerfrequency centrefrequency inputcenter"):
			err = read()
			info.CenterHz = value
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// roundRate drops the noise from a rate that was worked out from times.
func roundRate(rateHz float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(rateHz, 'g', 7, 64), 64)
	return rounded
}
