package output

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"

	"github.com/parquet-go/parquet-go"
)

// A row group waits in memory until it is whole, so its size sets the memory used.
const rowGroupCells = 1 << 21

type parquetEncoder struct {
	writer  *parquet.GenericWriter[any]
	columns []Column
	// Rows go to the writer in batches, since each call visits every column.
	batch []parquet.Row
	held  int
}

// orderedGroup keeps the columns in our order, where a Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func newParquet(w io.Writer, columns []Column) (encoder, error) {
	group, places := parquet.Group{}, map[string]int{}
	for i, column := range columns {
		if _, taken := group[column.Name]; taken {
			return nil, fmt.Errorf("two columns are named %q", column.Name)
		}
		group[column.Name], places[column.Name] = parquet.Optional(parquetNode(column.Kind)), i
	}
	fields := group.Fields()
	slices.SortFunc(fields, func(a, b parquet.Field) int { return places[a.Name()] - places[b.Name()] })
	width := max(1, len(columns))
	return &parquetEncoder{
		writer: parquet.NewGenericWriter[any](w, parquet.NewSchema("rfprint", orderedGroup{group, fields}),
			parquet.Compression(&parquet.Snappy),
			parquet.PageBufferSize(max(1<<10, min(256<<10, rowGroupCells/width))),
			parquet.MaxRowsPerRowGroup(int64(max(1, rowGroupCells/width)))),
		columns: columns,
		batch:   make([]parquet.Row, 64),
	}, nil
}

func parquetNode(kind Kind) parquet.Node {
	switch kind {
	case Int:
		return parquet.Int(64)
	case Float:
		return parquet.Leaf(parquet.DoubleType)
	case Float32:
		return parquet.Leaf(parquet.FloatType)
	case Bool:
		return parquet.Leaf(parquet.BooleanType)
	}
	return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
}

func (e *parquetEncoder) encode(row []value) error {
	values := e.batch[e.held][:0]
	for i := range row {
		if row[i].null {
			values = append(values, parquet.NullValue().Level(0, 0, i))
		} else {
			values = append(values, parquetValue(e.columns[i].Kind, &row[i]).Level(0, 1, i))
		}
	}
	e.batch[e.held] = values
	if e.held++; e.held < len(e.batch) {
		return nil
	}
	return e.flush()
}

func parquetValue(kind Kind, v *value) parquet.Value {
	switch kind {
	case Int:
		return parquet.Int64Value(v.integer)
	case Float:
		return parquet.DoubleValue(v.float)
	case Float32:
		return parquet.FloatValue(float32(v.float))
	case Bool:
		return parquet.BooleanValue(v.integer != 0)
	case Array:
		return parquet.ByteArrayValue(slices.Clone(v.array))
	}
	// The writer only reads the bytes, so the string need not be copied.
	text := strings.ToValidUTF8(v.text, "\ufffd")
	return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(text), len(text)))
}

func (e *parquetEncoder) flush() error {
	_, err := e.writer.WriteRows(e.batch[:e.held])
	e.held = 0
	return err
}

func (e *parquetEncoder) finish() error {
	if err := e.flush(); err != nil {
		return err
	}
	return e.writer.Close()
}
