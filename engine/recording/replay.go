package recording

import "io"

// Spool is FromReader for a source that can be opened again. Unless r can seek
// and has ReadAt, it is first read to its end: into memory, or if it is long into
// a temporary file that lasts as long as the source.
func Spool(name string, r io.Reader, h Hints) (Source, error) {
	if err := h.check(); err != nil {
		return Source{}, err
	}
	c, ok := asContent(r)
	if !ok {
		var err error
		if c, err = spool(r); err != nil {
			return Source{}, named(name, err)
		}
	}
	return FromReader(name, io.NewSectionReader(c.ReaderAt, 0, c.size), h)
}
