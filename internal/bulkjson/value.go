package bulkjson

import (
	"iter"
	"math"
	"strconv"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds. The zero Value is Null.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// node is one value. Its children follow it.
type node struct {
	key, text []byte
	float     float64
	integer   int64
	size      int32 // counts this node and all below it
	kind      Kind
	isInteger bool
}

// Value is a JSON value. It and its bytes last until its Parser is next used.
type Value struct{ nodes []node }

var null node

func (v Value) node() *node {
	if len(v.nodes) == 0 {
		return &null
	}
	return &v.nodes[0]
}

// Kind returns the value's type.
func (v Value) Kind() Kind { return v.node().kind }

// Float returns a Number, 1 for true, and otherwise 0.
func (v Value) Float() float64 { return v.node().float }

// Int returns a Number that is exactly an integer, however it is written.
func (v Value) Int() (value int64, ok bool) {
	n := v.node()
	if n.isInteger {
		return n.integer, true
	}
	if n.kind == Number && n.float == math.Trunc(n.float) && math.Abs(n.float) <= 1<<53 {
		return int64(n.float), true
	}
	return 0, false
}

// Bytes returns a String's text, without copying it.
func (v Value) Bytes() []byte { return v.node().text }

// String returns a String, Number or Bool as text, and otherwise "".
func (v Value) String() string {
	switch n := v.node(); {
	case n.isInteger:
		return strconv.FormatInt(n.integer, 10)
	case n.kind == Number:
		return strconv.FormatFloat(n.float, 'f', -1, 64)
	case n.kind == Bool:
		return strconv.FormatBool(n.float != 0)
	default:
		return string(n.text)
	}
}

// All yields an Object's members with their keys, or an Array's items with nil, in order.
func (v Value) All() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		for at := 1; at < len(v.nodes); {
			end := at + int(v.nodes[at].size)
			if !yield(v.nodes[at].key, Value{v.nodes[at:end]}) {
				return
			}
			at = end
		}
	}
}

// Get returns an Object's last member of that name, or Null.
func (v Value) Get(name string) (member Value) {
	if v.Kind() == Object {
		for key, value := range v.All() {
			if string(key) == name {
				member = value
			}
		}
	}
	return member
}
