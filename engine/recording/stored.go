package recording

// Stored is samples as a recording holds them: integers, with I and Q taking turns.
type Stored struct {
	Type  string // cu8, ci8 or ci16_le
	Bytes []byte
}

// KeepStored makes each Read also append its samples to s, for a GPU to convert. It
// leaves s alone if the recording is a stream, or holds its samples in another way.
func (r *Reader) KeepStored(s *Stored) {
	u, unpacks := r.decoder.(*unpacker)
	if !unpacks || r.layout.info.Samples < 0 || !u.interleaved() {
		return
	}
	if n := u.i.number; n == uint8Number || n == int8Number || n == int16Number {
		s.Type, u.kept = u.sampleType().String(), &s.Bytes
	}
}

// Slice returns the samples from one index up to another, or none if s has no Type.
func (s Stored) Slice(from, to int) Stored {
	size := 2
	switch s.Type {
	case "":
		size = 0
	case "ci16_le":
		size = 4
	}
	return Stored{s.Type, s.Bytes[from*size : to*size]}
}
