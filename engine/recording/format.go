package recording

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/rfprint/rfprint/internal/npy"
)

// headBytes is how much of a file is looked at to tell what it is.
const headBytes = 1 << 10

// formatByMagic returns the extension that suits a file's first bytes, or "".
// Every mark is long enough that samples do not make it by chance.
func formatByMagic(head []byte) string {
	has := func(offset int, magic string) bool {
		return len(head) >= offset && bytes.HasPrefix(head[offset:], []byte(magic))
	}
	switch {
	case has(8, "WAVE") && (has(0, "RIFF") || has(0, "RIFX") || has(0, "RF64") || has(0, "BW64")):
		return "wav"
	case has(0, npy.Magic):
		return "npy"
	case has(0, "MATLAB ") || has(124, "\x00\x01IM") || has(124, "\x01\x00MI"):
		return "mat"
	case has(0, "PK\x03\x04"):
		return "zip"
	case has(257, "ustar"):
		return "tar"
	case has(0, "\x1f\x8b\x08\x00") || has(0, "\x1f\x8b\x08\x08"):
		return "gz"
	case has(0, "\x89HDF\r\n"):
		return "h5"
	case has(0, "\xfd7zXZ"):
		return "xz"
	case has(0, "\x28\xb5\x2f\xfd"):
		return "zst"
	case has(0, "\x89PNG"):
		return "png"
	case has(0, "%PDF-"):
		return "pdf"
	}
	return ""
}

// unreadFormat explains a format that holds samples but is not read, or returns nil.
func unreadFormat(format string) error {
	switch format {
	case "h5", "hdf5":
		return errors.New("HDF5 is not read; convert it with numpy.savez('out.npz', **h5py.File(path)), or a recipe in docs/formats.md")
	case "pkl", "pickle":
		return errors.New("a Python pickle is not read, as it can run code; convert it to .npz with a recipe in docs/formats.md")
	case "xz", "zst", "bz2", "7z", "rar":
		return fmt.Errorf(".%s compression is not read; unpack it first", format)
	}
	return nil
}

func isTextExtension(format string) bool {
	return format == "txt" || format == "csv" || format == "tsv" || format == "asc"
}

// describeFile reads any format that is one file.
func describeFile(b blob, h Hints) (*layout, content, error) {
	c, err := b.open()
	if err != nil {
		return nil, c, err
	}
	l, err := describeContent(c, b.name, h)
	if err != nil {
		c.Close()
		return nil, c, err
	}
	l.data = b
	return l, c, nil
}

func describeContent(c content, name string, h Hints) (*layout, error) {
	if c.size == 0 {
		return nil, errors.New("it is empty; record or copy it again")
	}
	head, err := c.peek(0, headBytes)
	if err != nil {
		return nil, err
	}
	claimed := extension(uncompressedName(name))
	switch format := formatByMagic(head); format {
	case "wav":
		return describeWAV(c, head, h)
	case "npy":
		return describeNPY(c, h)
	case "mat":
		return describeMAT(c, head, h)
	case "":
	default:
		if format == "zip" && claimed != "zip" {
			return describeNPZ(c, h)
		}
		if err := unreadFormat(format); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("it is a .%s file, not samples; unpack or convert it first", format)
	}
	_, hasType := typeByName(name)
	hasType = hasType || h.Type != ""
	switch {
	case unreadFormat(claimed) != nil:
		return nil, unreadFormat(claimed)
	case isTextExtension(claimed) && (h.Type == "" || isText(head)), !hasType && isText(head) && looksLikeWaveform(c):
		return describeText(c, h)
	case isText(head):
		return nil, checkSamples(number{}, head, h)
	case claimed == "mat" && h.Type == "":
		return nil, errors.New("it is not a MAT file of version 5 to 7; in MATLAB or Octave, save it again with -v7")
	case (claimed == "wav" || claimed == "npy" || claimed == "npz") && h.Type == "":
		return nil, fmt.Errorf("it does not start like a .%s file; copy it again, or pass --type if it is raw samples", claimed)
	}
	return describeRaw(c, name, head, h)
}
