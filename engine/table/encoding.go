package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func asUTF8(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// readHead reads enough lines to show the layout, and reports whether that was all.
func readHead(r io.Reader) (head []byte, whole bool, err error) {
	const step, enoughLines = 64 << 10, 16
	var buffer bytes.Buffer
	for lines := 0; lines < enoughLines && buffer.Len() < 2*maxRowBytes; {
		if _, err := io.CopyN(&buffer, r, step); errors.Is(err, io.EOF) {
			return buffer.Bytes(), true, nil
		} else if err != nil {
			return nil, false, err
		}
		added := buffer.Bytes()[buffer.Len()-step:]
		lines += max(bytes.Count(added, []byte("\n")), bytes.Count(added, []byte("\r")))
	}
	return buffer.Bytes(), false, nil
}

func refuseBinary(head []byte) error {
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return errors.New("this is a workbook or an archive; save the table as CSV")
	case bytes.HasPrefix(head, []byte("PAR1\x15")):
		return errors.New("this is Parquet, which rfprint writes but does not read; save the table as CSV or JSON Lines")
	case bytes.Count(head, []byte{0}) > len(head)/16:
		return errors.New("this is not UTF-8 text; save the table as CSV UTF-8")
	}
	return nil
}

func notUTF8(text string) error {
	return fmt.Errorf("%.40q is not UTF-8; save the table as CSV UTF-8", text)
}
