package recording

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
)

const matHeaderBytes, matTagBytes, matNameBytes = 128, 8, 64

// The types of element in a MAT file, besides numbers.
const (
	matMatrix     = 14
	matCompressed = 15
	matUTF8       = 16
)

// The classes of matrix.
const (
	cellClass   = 1
	structClass = 2
	charClass   = 4
	doubleClass = 6 // the first class of numbers
	uint64Class = 15
	opaqueClass = 17
)

var errMAT = errors.New("its MAT structure is damaged; copy or save it again")

// matElement is a tagged stretch of bytes.
type matElement struct {
	kind         uint64
	offset, size int64 // of its body
	next         int64 // the offset of the following element
}

// matParser lists the variables in a MAT file.
type matParser struct {
	window
	bigEndian  bool
	find       view // of the window's content in the file
	compressed bool
	variables  []variable
}

func describeMAT(c content, head []byte, h Hints) (*layout, error) {
	if len(head) < matHeaderBytes {
		return nil, errCutShort
	}
	switch string(head[124:128]) {
	case "\x00\x01IM", "\x01\x00MI":
	case "\x00\x02IM", "\x02\x00MI":
		return nil, errors.New("it is a MAT file of version 7.3, which is HDF5 and is not read; in MATLAB, load it and save it again with -v7, or see docs/formats.md")
	default:
		return nil, errMAT
	}
	file := matParser{window: window{content: c}, bigEndian: head[126] == 'M', find: whole}
	defer file.release()
	allowed := inflationLimit(c.size)
	for at, seen := int64(matHeaderBytes), 0; at < c.size; seen++ {
		if seen == maxVariables {
			return nil, errVariables
		}
		e, err := file.element(at, c.size)
		if err == nil && e.kind == matCompressed {
			err = file.addCompressed(e, &allowed)
		} else if err == nil {
			err = file.add(e, "", 0)
		}
		if err != nil {
			return nil, err
		}
		at = e.next
	}
	return describeVariables(c, "mat", file.variables, h)
}

// addCompressed lists one variable and checks its checksum, in a single pass.
func (p *matParser) addCompressed(e matElement, allowed *int64) error {
	f, stored := &inflater{codec: zlibCodec}, p.section(e.offset, e.size)
	tag, err := f.inflated(stored, matTagBytes).peek(0, matTagBytes)
	if err != nil {
		return err
	}
	size := matTagBytes + int64(p.word(tag[4:]))
	if size > *allowed {
		return errInflation
	}
	inner := matParser{bigEndian: p.bigEndian, compressed: true, variables: p.variables}
	inner.find = func(c content) content {
		return (&inflater{codec: zlibCodec}).inflated(c.section(e.offset, e.size), size)
	}
	inner.content = f.inflated(stored, size)
	defer inner.release()
	matrix, err := inner.element(0, size)
	if err == nil {
		err = inner.add(matrix, "", 0)
	}
	if err != nil {
		return err
	}
	p.variables = inner.variables
	measured, err := f.measure(stored)
	if *allowed -= measured; err == nil && measured < size {
		return errCutShort
	}
	return err
}

func (p *matParser) word(b []byte) uint64 {
	n := number{bytes: 4, bigEndian: p.bigEndian}
	return n.word(b)
}

// element reads a tag. The element must stop by end.
func (p *matParser) element(at, end int64) (matElement, error) {
	tag, err := p.bytes(at, matTagBytes)
	if err != nil {
		return matElement{}, err
	}
	e := matElement{kind: p.word(tag), offset: at + matTagBytes, size: int64(p.word(tag[4:]))}
	switch small := int64(e.kind >> 16); {
	case small > 4:
		return e, errMAT
	case small > 0: // the body is inside the tag
		e = matElement{e.kind & 0xffff, at + 4, small, at + matTagBytes}
	case e.kind == matCompressed:
		e.next = e.offset + e.size
	default:
		e.next = e.offset + (e.size+7)&^7
	}
	if e.offset+e.size > end {
		return e, errCutShort
	}
	return e, nil
}

// matrix is a variable's header, and a cursor over the elements that follow it.
type matrix struct {
	class     uint64
	isComplex bool
	shape     []int64
	items     int64
	name      string
	at, end   int64
}

func (p *matParser) next(m *matrix) (matElement, error) {
	e, err := p.element(m.at, m.end)
	m.at = e.next
	return e, err
}

// nextBytes returns a short element's body, which lasts until the next read.
func (p *matParser) nextBytes(m *matrix) ([]byte, error) {
	e, err := p.next(m)
	if err != nil {
		return nil, err
	}
	if e.size > windowBytes {
		return nil, errMAT
	}
	return p.bytes(e.offset, int(e.size))
}

func (p *matParser) matrix(e matElement) (m matrix, err error) {
	const complexFlag = 0x800
	if e.kind != matMatrix {
		return m, errMAT
	}
	if e.size == 0 { // [] in a struct or a cell
		return matrix{class: doubleClass}, nil
	}
	m = matrix{at: e.offset, end: e.offset + e.size, items: 1}
	flags, err := p.nextBytes(&m)
	if err != nil || len(flags) < 4 {
		return m, cmp.Or(err, errMAT)
	}
	m.class, m.isComplex = p.word(flags)&0xff, p.word(flags)&complexFlag != 0
	if m.class != opaqueClass {
		lengths, err := p.nextBytes(&m)
		if err != nil || len(lengths) < 4 {
			return m, cmp.Or(err, errMAT)
		}
		for ; len(lengths) >= 4; lengths = lengths[4:] {
			length := int64(p.word(lengths))
			if length > math.MaxInt32 || len(m.shape) == maxNesting {
				return m, errMAT
			}
			// No matrix that is read has more items than an element can have bytes.
			m.shape, m.items = append(m.shape, length), min(m.items*length, math.MaxUint32+1)
		}
	}
	name, err := p.nextBytes(&m)
	m.name = string(name[:min(len(name), matNameBytes)])
	return m, err
}

// add lists a matrix. A struct's field is given its name; a variable has its own.
func (p *matParser) add(e matElement, name string, depth int) error {
	m, err := p.matrix(e)
	if err != nil {
		return err
	}
	if len(p.variables) == maxVariables {
		return errVariables
	}
	if depth == 0 {
		name = m.name
	}
	v := variable{name: name, array: array{shape: m.shape, fortran: true, iView: p.find, qView: p.find, compressed: p.compressed}}
	switch {
	case name == "" || m.items == 0: // MATLAB keeps the insides of objects under no name
		return nil
	case m.class == structClass && m.items == 1:
		return p.addFields(m, name, depth+1)
	case m.class >= doubleClass && m.class <= uint64Class:
		err = p.setNumbers(&v, m)
	case m.class == charClass, m.class == cellClass && p.startsWithText(m):
		p.setTexts(&v, m)
	default:
		v.unreadBytes = e.size
		v.err = errors.New("it is not a full matrix of numbers or a cell array of text; convert it with cell2mat, table2array, full or cellstr, and save it again")
	}
	p.variables = append(p.variables, v)
	return err
}

func (p *matParser) addFields(m matrix, name string, depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("its structs are nested deeper than the limit of %d", maxNesting)
	}
	body, err := p.nextBytes(&m)
	if err != nil || len(body) != 4 {
		return cmp.Or(err, errMAT)
	}
	width := int(p.word(body))
	if body, err = p.nextBytes(&m); err != nil || width < 1 && len(body) > 0 {
		return cmp.Or(err, errMAT)
	}
	for fields := bytes.Clone(body); len(fields) >= max(width, 1); fields = fields[width:] {
		field, _, _ := bytes.Cut(fields[:min(width, matNameBytes)], []byte{0})
		e, err := p.next(&m)
		if err == nil {
			err = p.add(e, name+"."+string(field), depth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// number returns how an element of the given type stores values, if it holds any.
func (p *matParser) number(kind uint64) (n number, ok bool) {
	// By type, from miINT8 = 1 to miUTF32 = 18.
	const kinds, sizes = " iuiuiuf f  iu  uuu", "0112244408008800124"
	if kind >= uint64(len(kinds)) || kinds[kind] == ' ' {
		return n, false
	}
	return newNumber(kinds[kind], int(sizes[kind]-'0'), p.bigEndian), true
}

func (p *matParser) setNumbers(v *variable, m matrix) (err error) {
	// By class, from double to uint64.
	const kinds, sizes = "ffiuiuiuiu", "8411224488"
	v.class = newNumber(kinds[m.class-doubleClass], int(sizes[m.class-doubleClass]-'0'), p.bigEndian)
	if v.i, err = p.nextPlane(&m, v.class); err == nil && m.isComplex {
		v.q, err = p.nextPlane(&m, v.class)
	}
	return err
}

// nextPlane locates values, which MATLAB stores in the narrowest type that holds them.
func (p *matParser) nextPlane(m *matrix, class number) (plane, error) {
	e, err := p.next(m)
	stored, ok := p.number(e.kind)
	if err != nil || !ok || e.size != m.items*int64(stored.bytes) || stored.kind == floating && class.kind != floating {
		return plane{}, cmp.Or(err, errMAT)
	}
	stored.zero, stored.span = class.zero, class.span
	return plane{stored, e.offset, int64(stored.bytes)}, nil
}
