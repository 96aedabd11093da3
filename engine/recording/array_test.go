package recording

import (
	"archive/zip"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/kernels"
)

// byColumns returns the items of a matrix in Fortran order.
func byColumns(items []complex64, rows int) []complex64 {
	length := len(items) / rows
	columns := make([]complex64, len(items))
	for i, item := range items {
		columns[i%length*rows+i/length] = item
	}
	return columns
}

func planes(samples []complex64) (i, q []float32) {
	for _, z := range samples {
		i, q = append(i, real(z)), append(q, imag(z))
	}
	return i, q
}

func rowsOfFour(labels ...string) (rows []Annotation) {
	for i, label := range labels {
		rows = append(rows, Annotation{4 * int64(i), 4, label})
	}
	return rows
}

func numpyReadings() []reading {
	twelve := ramp(12)
	i, q := planes(twelve)
	iColumns, qColumns := planes(byColumns(twelve, 3))
	x, y := npyFile("<c8", "3, 4", twelve), npyFile("<i8", "3,", []int64{7, -1, 7})
	pickled := npyFile("|O", "3,", strings.Repeat("\x80", 200))
	npy := func(descr, shape string, data ...any) files { return files{"x.npy": npyFile(descr, shape, data...)} }
	npz := func(members files) files { return files{"x.npz": members.zip(zip.Deflate)} }
	return []reading{
		{about: "complex", files: npy("<c8", "12,", twelve), want: twelve},
		{about: "big-endian doubles", files: npy(">c16", "1,", be(1.0, 2.0)), want: []complex64{1 + 2i}},
		{about: "real integers", files: npy("<i2", "3,", []int16{1 << 14, 0, -1 << 15}), want: []complex64{0.5, 0, -1}},
		{about: "half floats", files: npy("<f2", "3,", []uint16{0x3c00, 0xc000, 1}), want: []complex64{1, -2, 0x1p-24}},
		{about: "records", files: npy("[('re', '<f4'), ('im', '<f4')]", "12,", twelve), want: twelve},
		{about: "I and Q last", files: npy("<f4", "12, 2", twelve), want: twelve},
		{about: "I and Q last, in Fortran order", files: npy("<f4", "12, 2F", i, q), want: twelve},
		{about: "I and Q first", files: npy("<f4", "2, 12", i, q), hints: Hints{Channel: "iq"}, want: twelve},
		{about: "a column", files: npy("<c8", "12, 1", twelve), want: twelve},
		{about: "rows", files: files{"x.npy": x}, want: twelve, rowLength: 4},
		{about: "rows in Fortran order", files: npy("<c8", "3, 4F", byColumns(twelve, 3)), want: twelve, rowLength: 4},
		{about: "rows of pairs", files: npy("<f4", "3, 4, 2", twelve), want: twelve, rowLength: 4},
		{about: "rows of pairs in Fortran order", files: npy("<f4", "3, 4, 2F", iColumns, qColumns), want: twelve, rowLength: 4},
		{about: "rows of planes", files: npy("<f4", "3, 1, 2, 4", i[:4], q[:4], i[4:8], q[4:8], i[8:], q[8:]), want: twelve, rowLength: 4},
		{about: "number labels", files: npz(files{"X.npy": x, "y.npy": y}), want: twelve, rowLength: 4, annotations: rowsOfFour("7", "-1", "7")},
		{about: "unnamed arrays", files: npz(files{"arr_0.npy": x, "arr_1.npy": y}), want: twelve, rowLength: 4, annotations: rowsOfFour("7", "-1", "7")},
		{about: "text labels", want: twelve, rowLength: 4, annotations: rowsOfFour("007", "é", ""),
			files: npz(files{"iq.npy": x, "labels.npy": npyFile("<U3", "3,", []rune("007é\x00\x00\x00\x00\x00"))})},
		{about: "float labels", want: twelve, rowLength: 4, annotations: rowsOfFour("3", "0.1", ""),
			files: npz(files{"iq.npy": x, "label.npy": npyFile("<f4", "3, 1", []float32{3, 0.1, float32(math.NaN())})})},
		{about: "labels that do not fit", files: npz(files{"X.npy": x, "y.npy": npyFile("|u1", "2,", "ab")}), want: twelve, rowLength: 4, warning: "left out"},
		{about: "planes, a rate and a centre", want: twelve, rateHz: 2e6, centerHz: 868e6, files: npz(files{"I.npy": npyFile("<f4", "12,", i),
			"Q.npy": npyFile("<f4", "12,", q), "fs.npy": npyFile("<f8", "", 2e6), "center_freq.npy": npyFile("<i8", "", int64(868e6))})},
		{about: "a named variable", files: npz(files{"a.npy": npyFile("<c8", "12,", make([]byte, 96)), "b.npy": x}), hints: Hints{Channel: "b"}, want: twelve, rowLength: 4},

		{about: "two candidates", files: npz(files{"a.npy": x, "b.npy": x}), fault: `--channel with one of "a", "b"`},
		{about: "objects", files: files{"x.npy": pickled}, fault: "pickled"},
		{about: "pickled samples beside labels", files: npz(files{"X.npy": pickled, "y.npy": y}), fault: "pickled"},
		{about: "pickled samples beside settings", files: npz(files{"X.npy": pickled, "snr.npy": y}), fault: "pickled"},
		{about: "pickled labels", files: npz(files{"X.npy": x, "y.npy": pickled}), fault: "astype(str)"},
		{about: "text", files: npy("|S1", "2,", "ab"), fault: "text"},
		{about: "cut short", files: files{"x.npy": x[:len(x)-1]}, fault: "cut short"},
		{about: "empty", files: npy("<c8", "0, 4"), fault: "no samples"},
		{about: "three axes", files: npy("<c8", "2, 2, 3", twelve), fault: "reshape"},
		{about: "a shape that overflows", files: npy("<c8", "4294967296, 4294967296"), fault: "damaged"},
	}
}

func TestNumPy(t *testing.T) { checkReadings(t, numpyReadings()) }

func TestFortranOrderInSeveralBlocks(t *testing.T) {
	const rows, length = 2100, 1000
	samples := ramp(rows * length)
	stored := lists.Bytes(kernels.Floats(byColumns(samples, rows)))
	reading{files: files{"x.npy": npyFile("<c8", fmt.Sprintf("%d, %dF", rows, length)) + string(stored)}, want: samples, rowLength: length}.check(t)
}

func matSamples(name string, rows int, samples []complex64) string {
	i, q := planes(byColumns(samples, rows))
	return matVariable(name, doubleClass+1, []int32{int32(rows), int32(len(samples) / rows)}, matTagged(miSingle, i), matTagged(miSingle, q))
}

func matReadings() []reading {
	const int16Class = 10
	twelve := ramp(12)
	x := matSamples("x", 3, twelve)
	mat := func(variables ...string) files { return files{"x.mat": matFile(variables...)} }
	numbers := func(name string) string {
		return matVariable(name, doubleClass, []int32{1, 3}, matTagged(miUint8, []byte{1, 2, 200}))
	}
	nested := matSamples("", 1, twelve)
	for range maxNesting + 1 {
		nested = matStruct("s", "a", nested)
	}
	zipped := matFile(matZipped(matSamples("x", 1, ramp(500))))
	object := func(name string) string {
		return matTagged(matMatrix, matTagged(miUint32, uint32(opaqueClass), uint32(0)), matTagged(miInt8, name), matTagged(miInt8, "MCOS"))
	}
	bigEndian := fmt.Sprintf("%-124s\x01\x00MI", "MATLAB 5.0") +
		be([]uint32{matMatrix, 56, miUint32, 8, doubleClass, 0, miInt32, 8, 1, 3, 1<<16 | miInt8}, "x\x00\x00\x00", []uint32{miInt16, 6}, []int16{1, -2, 3, 0})
	return []reading{
		{about: "a row", files: mat(matSamples("x", 1, twelve)), want: twelve},
		{about: "a column", files: mat(matSamples("x", 12, twelve)), want: twelve},
		{about: "big-endian", files: files{"x.mat": bigEndian}, want: []complex64{1, -2, 3}},
		{about: "compressed", files: mat(matZipped(matSamples("x", 1, ramp(40_000))), matZipped(matScalar("Fs", 1e6))), want: ramp(40_000), rateHz: 1e6},
		{about: "doubles stored as integers", want: []complex64{200 - 300i, 1 + 2i},
			files: mat(matVariable("x", doubleClass, []int32{1, 2}, matTagged(miUint8, []byte{200, 1}), matTagged(miInt16, []int16{-300, 2})))},
		{about: "integers", files: mat(matVariable("x", int16Class, []int32{2, 1}, matTagged(miInt16, []int16{1 << 14, -1 << 15}))), want: []complex64{0.5, -1}},
		{about: "structs", want: twelve, rateHz: 1e9, centerHz: 5, files: mat(matStruct("rx", "note", matText("hello"), "none", matTagged(matMatrix),
			"iq", matSamples("", 1, twelve), "settings", matStruct("", "Tinterval", matScalar("", 1e-9), "fc", matScalar("", 5))))},
		{about: "an object beside the samples", files: mat(object("when"), x, numbers("")), want: twelve, rowLength: 4},
		{about: "number labels", files: mat(matZipped(x), numbers("labels")), want: twelve, rowLength: 4, annotations: rowsOfFour("1", "2", "200")},
		{about: "a burst in each column", files: mat(matSamples("x", 4, byColumns(twelve, 3)), numbers("y")), want: twelve, rowLength: 4, annotations: rowsOfFour("1", "2", "200")},
		{about: "labels in cells", want: twelve, rowLength: 4, annotations: rowsOfFour("door", "é", ""),
			files: mat(x, matZipped(matVariable("labels", cellClass, []int32{3, 1}, matText("door"), matText("é"), matText(""))))},
		{about: "labels in a character matrix", want: twelve, rowLength: 4, annotations: rowsOfFour("ab", "c", "é"),
			files: mat(x, matVariable("labels", charClass, []int32{3, 2}, matTagged(miUint16, []uint16{'a', 'c', 'é', 'b', ' ', ' '})))},

		{about: "version 7.3", files: files{"x.mat": fmt.Sprintf("%-124s\x00\x02IM%384s\x89HDF", "MATLAB 7.3 MAT-file", "")}, fault: "7.3, which is HDF5 and is not read; in MATLAB, load it and save it again with -v7"},
		{about: "version 4", files: files{"x.mat": le([]int32{0, 1, 1, 0, 2}, "x\x00", 1.0)}, fault: "-v7"},
		{about: "bursts in cells", files: mat(matVariable("x", cellClass, []int32{1, 2}, x, x), numbers("snr")), fault: "cell2mat"},
		{about: "labels in an object", files: mat(x, object("labels")), fault: "cellstr"},
		{about: "cut short", files: files{"x.mat": matFile(x)[:250]}, fault: "cut short"},
		{about: "a changed checksum", files: files{"x.mat": flipped(zipped, len(zipped)-1)}, fault: "damaged"},
		{about: "too few values", files: mat(matVariable("x", doubleClass, []int32{1, 9}, matTagged(miDouble, 1.0))), fault: "damaged"},
		{about: "a claim of gigabytes", files: mat(matZipped(le(uint32(matMatrix), uint32(1<<31)))), fault: "expands past the limit"},
		{about: "deep structs", files: mat(nested), fault: "limit of 32"},
	}
}

func TestMAT(t *testing.T) { checkReadings(t, matReadings()) }
