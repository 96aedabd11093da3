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

// The shapes and sizes of exact.cuh, tile.cuh and screen.cuh.
const (
	exactLanes               = 8
	tileQueries, tileRows    = 32, 32
	screenQueries, groupRows = 128, 64
	markBytes, leadBytes     = 8, 12
	neighbourBytes           = int(unsafe.Sizeof(Neighbour{}))
)

// points are queries or stored rows on a card, with what the screen needs of them.
type points struct {
	count, columns             int
	values, coordinates, marks address
	tallies, logs              address // only histograms have these, and only queries the logs
}

func newPoints(memory func(bytes int) address, values address, count, columns int) points {
	return points{count: count, columns: columns, values: values, coordinates: memory(count * coordinateBytes(columns)), marks: memory(count * markBytes)}
}

func coordinateBytes(columns int) int { return 16 * groups(columns, 4) }

// pointBytes is the most that a stored row needs beside its values.
func pointBytes(columns int) int { return coordinateBytes(columns) + markBytes + tallyBytes }

// slice returns some of the stored rows, whose values take rowBytes each.
func (p points) slice(first, count, rowBytes int) points {
	p.count = count
	p.values += address(first * rowBytes)
	p.coordinates += address(first * coordinateBytes(p.columns))
	p.marks += address(first * markBytes)
	p.tallies += address(first * tallyBytes)
	return p
}

// ranking is a search on a lane for the k nearest rows of each query.
type ranking struct {
	lane           *lane
	k              int
	queries        points
	nearest, leads address
}

// rankingBytes is what a ranking needs for each query, among slabs of so many rows.
func rankingBytes(k, rows, columns int) int {
	return pointBytes(columns) + k*neighbourBytes + groups(rows, groupRows)*leadBytes
}

func (l *lane) newRanking(k int, queries points, rows int) ranking {
	return ranking{l, k, queries, l.scratch(queries.count * k * neighbourBytes), l.scratch(queries.count * groups(rows, groupRows) * leadBytes)}
}

// screen finds the leads of a slab.
func (r ranking) screen(rows points) {
	q := r.queries
	r.lane.launch("screen", screens(q.count, rows.count), r.leads, integer(q.count), integer(rows.count), integer(q.columns), q.coordinates, rows.coordinates, rows.marks)
}

// rank launches a kernel that calls rank of ranking.cuh, with these arguments after rank's own.
func (r ranking) rank(kernel string, first int, rows points, arguments ...address) {
	q := r.queries
	own := []address{r.nearest, integer(r.k), r.leads, q.marks, integer(q.count), integer(first), integer(rows.count), integer(q.columns)}
	r.lane.launch(kernel, threads(q.count*warpThreads), append(own, arguments...)...)
}

func (r ranking) download(dst []Neighbour) {
	r.lane.download(lists.Bytes(dst[:r.queries.count*r.k]), r.nearest)
}

// tiles and screens return the grid with a block for each tile, in float64 and in float32.
func tiles(queries, rows int) grid { return grid{groups(queries, tileQueries), groups(rows, tileRows)} }

func screens(queries, rows int) grid {
	return grid{groups(rows, groupRows), groups(queries, screenQueries)}
}
