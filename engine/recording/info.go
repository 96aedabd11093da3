package recording

import (
	"fmt"
	"math"
)

// Hints are what the user says about recordings. They outrank a file's header,
// which outranks its name.
type Hints struct {
	Type             string // of raw and SigMF samples: cu8, ci16, cf32_be...
	RateHz, CenterHz float64
	// Channel picks among several signals in one file: a number from 0, "iq" for
	// two real channels, or the name of a variable or column.
	Channel string
	// Label names the variable that labels an array's rows, in a file that has it.
	Label    string
	Checksum bool // verify SigMF's SHA-512 sums
	// Warn hears each doubt once. It is called from whichever goroutine opens or
	// reads a recording.
	Warn func(string)
}

func (h Hints) check() error {
	if !isHertz(h.RateHz) || !isHertz(h.CenterHz) {
		return fmt.Errorf("a rate of %g Hz with a centre of %g Hz is not possible", h.RateHz, h.CenterHz)
	}
	if h.Type == "" {
		return nil
	}
	_, err := parseType(h.Type)
	return err
}

func isHertz(value float64) bool { return value >= 0 && !math.IsInf(value, 0) }

// about returns hints whose warnings name a recording.
func (h Hints) about(name string) Hints {
	if warn := h.Warn; warn != nil {
		h.Warn = func(text string) { warn(name + ": " + text) }
	}
	return h
}

func (h Hints) warnf(format string, args ...any) {
	if h.Warn != nil {
		h.Warn(fmt.Sprintf(format, args...))
	}
}

// Origin says how a fact about a recording is known. It is empty if it is not.
type Origin string

// The origins, highest rank first.
const (
	FromFlag   Origin = "flag"
	FromHeader Origin = "header"
	FromName   Origin = "name"
)

// Info describes a recording.
type Info struct {
	Name   string
	Format string // raw, sigmf, wav, npy, npz, mat, text or memory
	Type   string // as SigMF spells it, such as cu8 or ci16_le

	RateHz, CenterHz               float64 // 0 if unknown
	TypeFrom, RateFrom, CenterFrom Origin

	Samples   int64    // -1 for a stream
	Real      bool     // Q is zero
	FullScale float32  // the largest scaled value of an integer type; 0 for floats
	RowLength int64    // of a 2-D array, whose rows come back to back; otherwise 0
	Retunes   []Retune // the changes from CenterHz, in order
	// Breaks lists, in order, the samples that do not follow on from the one before:
	// some were lost there, or the receiver was retuned.
	Breaks []int64
}

// Retune is a change of centre frequency inside a recording.
type Retune struct {
	Start    int64
	CenterHz float64 // 0 if unknown
}

// Annotation is a stretch of a recording that its maker marked.
type Annotation struct {
	Start, Length int64
	Label         string
}

// settle ranks the hints, the header's facts already in info, and the name's.
func (info *Info) settle(h Hints, named nameFacts) {
	info.RateHz, info.RateFrom = rank(h.RateHz, info.RateHz, named.rateHz)
	info.CenterHz, info.CenterFrom = rank(h.CenterHz, info.CenterHz, named.centerHz)
	if info.CenterFrom == FromFlag {
		info.Retunes = nil
	}
	if info.TypeFrom == "" {
		info.TypeFrom = FromHeader
	}
}

func rank(flag, header, name float64) (float64, Origin) {
	switch {
	case flag > 0:
		return flag, FromFlag
	case header > 0 && isHertz(header):
		return header, FromHeader
	case name > 0:
		return name, FromName
	}
	return 0, ""
}
