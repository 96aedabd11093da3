package recording

import (
	"bytes"
	"cmp"
	"errors"
	"unicode/utf16"
	"unicode/utf8"
)

// startsWithText reports whether the first item of a cell array is text.
func (p *matParser) startsWithText(cell matrix) bool {
	e, err := p.next(&cell)
	if err != nil {
		return false
	}
	first, err := p.matrix(e)
	return err == nil && first.class == charClass
}

// setTexts makes v the rows of a character matrix, or the items of a cell array.
func (p *matParser) setTexts(v *variable, m matrix) {
	if m.class == charClass {
		v.shape = m.shape[:1]
	}
	find, bigEndian := p.find, p.bigEndian
	v.texts = func(c content, yield func([]byte) error) error {
		p := matParser{window: window{content: find(c)}, bigEndian: bigEndian}
		defer p.release()
		if m.class == charClass {
			return p.eachRow(m, yield)
		}
		return p.eachCell(m, yield)
	}
}

func (p *matParser) eachCell(cell matrix, yield func([]byte) error) error {
	for range cell.items {
		e, err := p.next(&cell)
		if err != nil {
			return err
		}
		item, err := p.matrix(e)
		switch {
		case err != nil:
		case item.items == 0:
			err = yield(nil)
		case item.class != charClass || item.shape[0] != 1:
			err = errors.New("one of its cells is not a line of text")
		default:
			err = p.eachRow(item, yield)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eachRow yields the rows of a character matrix, without the spaces that pad them.
func (p *matParser) eachRow(m matrix, yield func([]byte) error) error {
	units, err := p.codeUnits(m)
	if err != nil {
		return err
	}
	rows := int(m.shape[0])
	if len(units)%rows != 0 {
		return errMAT
	}
	var row []uint16
	for r := range rows {
		row = row[:0]
		for at := r; at < len(units); at += rows {
			row = append(row, units[at])
		}
		if err := yield(bytes.TrimRight([]byte(string(utf16.Decode(row))), " \x00")); err != nil {
			return err
		}
	}
	return nil
}

// codeUnits returns a character matrix in UTF-16, as MATLAB counts its length.
func (p *matParser) codeUnits(m matrix) ([]uint16, error) {
	e, err := p.next(&m)
	unit, ok := p.number(e.kind)
	if err != nil || !ok || e.size == 0 {
		return nil, cmp.Or(err, errMAT)
	}
	if e.size > maxLabelsBytes {
		return nil, errLabels
	}
	var body []byte
	if e.size <= windowBytes {
		body, err = p.bytes(e.offset, int(e.size))
	} else {
		body, err = p.peek(e.offset, e.size)
	}
	var units []uint16
	for len(body) >= unit.bytes {
		r, size := rune(unit.word(body)), unit.bytes
		if e.kind == matUTF8 {
			r, size = utf8.DecodeRune(body)
		}
		if body = body[size:]; utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else {
			units = utf16.AppendRune(units, r)
		}
	}
	return units, err
}
