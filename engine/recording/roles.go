package recording

import (
	"path/filepath"
	"strings"
)

type role int

const (
	roleRecording role = iota
	roleLitter
	roleUnknown
)

// roleOf says whether a file that the user did not name is a recording.
func roleOf(t tree, name string, h Hints) role {
	if _, ok := typeByName(name); ok {
		return roleRecording
	}
	format := extension(uncompressedName(name))
	base := strings.ToLower(stem(filepath.Base(name)))
	_, inArchive := t.(*archive)
	switch {
	case isArchive(name) && inArchive, unreadFormat(format) != nil, format == "npy" && isLabelName(base):
		return roleUnknown
	case isArchive(name), isAmong(format, "sigmf-meta sigmf-data wav rf64 npy npz mat iq bin raw dat"):
		return roleRecording
	case isTextExtension(format):
		if holdsWaveform(t.file(name)) {
			return roleRecording
		}
		return roleLitter
	case IsLitter(name), format == collectionExtension:
		return roleLitter
	case h.Type != "":
		return roleRecording
	}
	return roleUnknown
}

// IsLitter reports whether a name is that of a file that lies among recordings
// without being one: a README, a picture, a script, a system's hidden file.
func IsLitter(path string) bool {
	base := filepath.Base(path)
	format := extension(base)
	if base == "." || base == ".." {
		return false
	}
	return isHidden(base) ||
		isAmong(format, "md rst rtf json jsonl xml yaml yml toml ini cfg conf log html htm pdf doc docx xls xlsx ods"+
			" png jpg jpeg gif svg bmp fig py pyc ipynb m r sh bat grc db lnk url bak tmp part md5 sha256 sha512 rfp parquet ook") ||
		(format == "" || format == "txt") && isAmong(strings.ToLower(stem(base)), "readme license licence copying notes makefile changelog md5sums sha256sums sha512sums")
}

// isHidden reports whether a file or folder is one that systems leave behind.
func isHidden(base string) bool {
	return strings.HasPrefix(base, ".") || strings.HasSuffix(base, "~") ||
		isAmong(base, "__MACOSX __pycache__ @eaDir $RECYCLE.BIN lost+found")
}
