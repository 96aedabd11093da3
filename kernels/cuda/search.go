package cuda

import (
	"unsafe"

	"github.com/rfprint/rfprint/internal/lists"
)

// Neighbour is a stored row and its distance from a query. Of equal distances the
// lower row comes first. A place that no row fills, as with a NaN, has Row -1.
type Neighbour struct {
	Distance float64
	Row      int
}

const neighbourBytes = int(unsafe.Sizeof(Neighbour{}))

// The shape of a tile, as in tile.cuh.
const (
	tileQueries = 32
	tileRows    = 32
)

// fillingBlocks is enough blocks to keep a large card busy.
const fillingBlocks = 512

// search is the shape of a search for the k nearest rows of each query.
type search struct{ k, queries, rows, columns int }

// rank launches a kernel that calls rank of ranking.cuh, with these arguments after
// the search's own, and downloads the nearest rows. Few queries share out the rows
// among more blocks, while their lists stay short beside the rows that they rank.
func (l *lane) rank(dst []Neighbour, kernel string, s search, arguments ...address) {
	g := grid{x: groups(s.queries, tileQueries)}
	g.y = min(groups(fillingBlocks, g.x), groups(s.rows, tileRows*s.k))
	nearest := l.scratch(s.queries * s.k * neighbourBytes)
	rankings := nearest
	if g.y > 1 {
		rankings = l.scratch(g.y * s.queries * s.k * neighbourBytes)
	}
	l.launch(kernel, g, append([]address{rankings, integer(s.k), integer(s.queries), integer(s.rows), integer(s.columns)}, arguments...)...)
	if g.y > 1 {
		l.launch("mergeRankings", threads(s.queries), nearest, integer(s.k), rankings, integer(g.y), integer(s.queries))
	}
	l.download(lists.Bytes(dst[:s.queries*s.k]), nearest)
}

// tiles returns the grid with a block for each tile.
func tiles(queries, rows int) grid { return grid{groups(queries, tileQueries), groups(rows, tileRows)} }
