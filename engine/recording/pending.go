package recording

import (
	"bufio"
	"errors"
)

func describeWAV(content, Hints) (*layout, error)          { return nil, errors.New("WAV is not read yet") }
func describeMAT(content, Hints) (*layout, error)          { return nil, errors.New("MAT is not read yet") }
func describeText(content, Hints) (*layout, error)         { return nil, errors.New("text is not read yet") }
func describeLiveWAV(*bufio.Reader, []byte, Hints) *layout { return nil }
func looksLikeWaveform(content) bool                       { return false }
func holdsWaveform(blob) bool                              { return false }
