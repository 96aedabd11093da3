package bulkjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf8"
)

// Limits on what is parsed at once: a line, an item of a long array, or the rest
// of a document.
const (
	maxDepth  = 100
	maxBytes  = 16 << 20
	maxValues = 1 << 19
)

var (
	errDepth = fmt.Errorf("JSON is nested deeper than the limit of %d", maxDepth)
	errSize  = fmt.Errorf("a JSON value is over the limit of %d MiB or %d parts", maxBytes>>20, maxValues)
)

// Parser parses one text at a time, reusing its memory. The zero Parser is ready.
type Parser struct {
	nodes []node
	simd  simdParser
}

// Parse returns the one value in text. The value may share text's memory.
func (p *Parser) Parse(text []byte) (Value, error) {
	if p.parseSIMD(text) {
		return Value{p.nodes}, nil
	}
	return p.parsePlain(text)
}

func (p *Parser) parsePlain(text []byte) (Value, error) {
	if len(text) > maxBytes {
		return Value{}, errSize
	}
	if !json.Valid(text) {
		return Value{}, fmt.Errorf("invalid JSON: %w", json.Unmarshal(text, new(struct{})))
	}
	p.nodes = p.nodes[:0]
	if _, err := p.addValue(text, nil, 0); err != nil {
		return Value{}, err
	}
	return Value{p.nodes}, nil
}

// addValue adds the value that valid text starts with, and returns what follows it.
func (p *Parser) addValue(text, key []byte, depth int) (rest []byte, err error) {
	at := len(p.nodes)
	if at == maxValues {
		return nil, errSize
	}
	p.nodes = append(p.nodes, node{key: key})
	n := &p.nodes[at]
	switch text = skipSeparators(text); text[0] {
	case '{':
		n.kind = Object
		rest, err = p.addChildren(text[1:], true, depth+1)
	case '[':
		n.kind = Array
		rest, err = p.addChildren(text[1:], false, depth+1)
	case '"':
		n.kind = String
		n.text, rest = cutString(text)
	case 't':
		n.kind, n.float, rest = Bool, 1, text[len("true"):]
	case 'f':
		n.kind, rest = Bool, text[len("false"):]
	case 'n':
		rest = text[len("null"):]
	default:
		rest, err = n.setNumber(text)
	}
	p.nodes[at].size = int32(len(p.nodes) - at)
	return rest, err
}

func (p *Parser) addChildren(text []byte, keyed bool, depth int) (rest []byte, err error) {
	if depth > maxDepth {
		return nil, errDepth
	}
	for {
		if text = skipSeparators(text); text[0] == '}' || text[0] == ']' {
			return text[1:], nil
		}
		var key []byte
		if keyed {
			key, text = cutString(text)
		}
		if text, err = p.addValue(text, key, depth); err != nil {
			return nil, err
		}
	}
}

func skipSeparators(text []byte) []byte {
	for text[0] <= ' ' || text[0] == ',' || text[0] == ':' {
		text = text[1:]
	}
	return text
}

func cutString(text []byte) (value, rest []byte) {
	end, escaped := 1, false
	for ; text[end] != '"'; end++ {
		if text[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	if value = text[1:end]; escaped || !utf8.Valid(value) {
		var decoded string
		_ = json.Unmarshal(text[:end+1], &decoded) // the text is known to be valid
		value = []byte(decoded)
	}
	return value, text[end+1:]
}

func (n *node) setNumber(text []byte) (rest []byte, err error) {
	end, whole := 0, true
	for ; end < len(text) && text[end] > ' ' && text[end] != ',' && text[end] != '}' && text[end] != ']'; end++ {
		whole = whole && text[end] != '.' && text[end] <= '9'
	}
	n.kind = Number
	if whole && !bytes.HasPrefix(text, []byte("-0")) {
		if integer, err := strconv.ParseInt(string(text[:end]), 10, 64); err == nil {
			n.integer, n.float, n.isInteger = integer, float64(integer), true
			return text[end:], nil
		}
	}
	if n.float, err = strconv.ParseFloat(string(text[:end]), 64); err != nil {
		return nil, fmt.Errorf("the JSON number %.40s is out of range", text[:end])
	}
	return text[end:], nil
}
