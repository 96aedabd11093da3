package bulkjson

import (
	"bytes"
	"errors"
	"io"
)

const byteOrderMark = "\uFEFF"

// batchBytes keeps a batch under the 8 KiB at which simdjson starts a goroutine.
const batchBytes = 6 << 10

// Document reads a JSON object whose members may be very long arrays. It passes
// each item of those arrays to each, with the array's key, and returns the rest
// of the object, in which they are empty. Items may be passed before a fault
// further on is found. An error from each is returned as it is.
func (p *Parser) Document(r io.Reader, each func(key string, item Value) error) (Value, error) {
	s := splitter{parser: p, each: each}
	for block := make([]byte, 1<<10); ; {
		n, err := r.Read(block)
		if err := s.scan(block[:n]); err != nil {
			return Value{}, err
		}
		if errors.Is(err, io.EOF) {
			return p.parsePlain(bytes.TrimPrefix(s.rest, []byte(byteOrderMark)))
		} else if err != nil {
			return Value{}, err
		}
		if n == len(block) && n < 64<<10 {
			block = make([]byte, 4*n)
		}
	}
}

// splitter sorts a document's bytes into batches of items and the rest. It only
// follows strings and brackets: the parser checks every piece.
type splitter struct {
	parser *Parser
	each   func(key string, item Value) error

	rest, batch       []byte
	depth             int
	inString, escaped bool
	inArray           bool
	afterComma        bool // the batch follows another, so it cannot be empty
	keyFrom           int  // where in rest the last string at depth 1 starts
	key               string
}

var structural = [256]bool{'"': true, '{': true, '}': true, '[': true, ']': true, ',': true}

func (s *splitter) scan(block []byte) error {
	from := 0
	for i := 0; i < len(block); i++ {
		if s.inString {
			i += s.skipString(block[i:])
			continue
		}
		c := block[i]
		if !structural[c] {
			continue
		}
		switch c {
		case '"':
			if s.inString = true; s.depth == 1 {
				s.keyFrom = len(s.rest) + i - from
			}
		case '{', '[':
			if s.depth++; s.depth > maxDepth {
				return errDepth
			}
			if c == '[' && s.depth == 2 {
				s.keep(block[from : i+1])
				from = i + 1
				if err := s.startArray(); err != nil {
					return err
				}
			}
		default:
			if s.inArray && s.depth == 2 && (c != ',' || len(s.batch)+i-from >= batchBytes) {
				s.keep(block[from:i])
				if from = i; c == ',' {
					from++
				}
				if err := s.flush(c == ','); err != nil {
					return err
				}
			}
			if c != ',' {
				s.depth--
			}
		}
	}
	if s.keep(block[from:]); len(s.rest) > maxBytes || len(s.batch) > maxBytes {
		return errSize
	}
	return nil
}

// skipString returns the index of the closing quote, or the length of text.
func (s *splitter) skipString(text []byte) int {
	for i, c := range text {
		switch {
		case s.escaped:
			s.escaped = false
		case c == '"':
			s.inString = false
			return i
		case c == '\\':
			s.escaped = true
		}
	}
	return len(text)
}

func (s *splitter) keep(text []byte) {
	if s.inArray {
		s.batch = append(s.batch, text...)
	} else {
		s.rest = append(s.rest, text...)
	}
}

func (s *splitter) startArray() error {
	key, err := s.parser.parsePlain(bytes.TrimRight(s.rest[s.keyFrom:], " \t\r\n:["))
	if err != nil || key.Kind() != String {
		return errors.New("invalid JSON: an array stands where a key should")
	}
	s.key, s.inArray, s.afterComma = key.String(), true, false
	s.batch = append(s.batch[:0], '[')
	return nil
}

func (s *splitter) flush(more bool) error {
	s.batch = append(s.batch, ']')
	parse := s.parser.Parse
	if !more && !s.afterComma { // a short array does not repay simdjson's set-up
		parse = s.parser.parsePlain
	}
	items, err := parse(s.batch)
	if err != nil {
		return err
	}
	if len(items.nodes) == 1 && (more || s.afterComma) {
		return errors.New("invalid JSON: a comma has no item beside it")
	}
	for _, item := range items.All() {
		if err := s.each(s.key, item); err != nil {
			return err
		}
	}
	s.batch, s.inArray, s.afterComma = s.batch[:1], more, true
	return nil
}
