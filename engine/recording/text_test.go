package recording

import (
	"strings"
	"testing"
	"unicode/utf16"
)

func textReadings() []reading {
	volts := []complex64{0.5, -1.25, 2, 0.25}
	const rows = "0,0.5\n1e-6,-1.25\n2e-6,2\n3e-6,0.25\n"
	const twoChannels = "Time (ns),CH1,CH2\n0,9,0.5\n2,9,-1.25\n4,9,2\n6,9,0.25\n"
	csv := func(text string) files { return files{"x.csv": text} }
	return []reading{
		{about: "one column", files: files{"x.txt": "0.5\n-1.25\n2\n0.25"}, want: volts},
		{about: "times with no unit", files: csv(rows), want: volts},
		{about: "PicoScope", want: volts, rateHz: 1e9,
			files: files{"x.txt": "Time\tChannel A\r\n(us)\t(V)\r\n\r\n-0.001\t0.5\r\n0\t-1.25\r\n0.001\t2\r\n0.002\t0.25\r\n"}},
		{about: "decimal commas", files: csv("Zeit;Kanal A\n(ms);(V)\n\n0,0;0,5\n0,1;-1,25\n0,2;2\n0,3;0,25\n"), want: volts, rateHz: 1e4},
		{about: "quoted decimal commas", files: csv(`"0","0,5"` + "\n" + `"1","-1,25"` + "\n" + `"2","2"` + "\n" + `"3","0,25"`), want: volts},
		{about: "one column of decimal commas", files: csv("0,5\n-1,25\n2,00\n0,25\n"), want: volts},
		{about: "Keysight", files: csv("x-axis,1\nsecond,Volt\n" + rows), want: volts, rateHz: 1e6},
		{about: "LeCroy", files: csv("LECROY,1,Waveform\nSegments,1,SegmentSize,4\nSegment,TrigTime,TimeSinceSegment1\n#1,1-Jan-2024,0\nTime,Ampl\n" + rows), want: volts, rateHz: 1e6},
		{about: "Rigol", files: csv("X,CH1,Start,Increment,\nSequence,Volt,-1e-3,2e-7\n0,0.5,\n1,-1.25,\n2,2,\n3,0.25,\n"), want: volts, rateHz: 5e6},
		{about: "Tektronix", want: volts, rateHz: 1e6,
			files: csv("Record Length,4,,0,0.5,\nSample Interval,1e-6,,1e-6,-1.25,\n,,,2e-6,2,\n,,,3e-6,0.25,\n")},
		{about: "pandas", files: csv(",time_us,v\n0,0,0.5\n1,2,-1.25\n2,4,2\n3,6,0.25\n"), want: volts, rateHz: 5e5},
		{about: "UTF-16", files: csv(le(utf16.Encode([]rune("\uFEFFTime,V\n" + rows)))), want: volts, rateHz: 1e6},
		{about: "carriage returns", files: csv(strings.ReplaceAll(rows, "\n", "\r")), want: volts},
		{about: "gzip", files: files{"x.csv.gz": gzipped(rows)}, want: volts},
		{about: "I and Q", files: files{"x.txt": "  1  -0.5\n  -2  3\n  0  1\n"}, want: []complex64{1 - 0.5i, -2 + 3i, 1i}},
		{about: "I and Q by name", files: csv("t,I,Q\n0,1,2\n1,3,4\n2,5,6\n"), want: []complex64{1 + 2i, 3 + 4i, 5 + 6i}, rateHz: 1},
		{about: "I and Q spelled out", files: csv("In-phase,Quadrature\n1,2\n-3,4\n"), want: []complex64{1 + 2i, -3 + 4i}},
		{about: "a rising I", files: files{"x.txt": "# re im\n1 2\n3 4\n5 6\n"}, want: []complex64{1 + 2i, 3 + 4i, 5 + 6i}},
		{about: "NumPy's complex numbers", files: files{"x.txt": " (1e+00+2e+00j)\n (3e+00-4e+00j)\n"}, want: []complex64{1 + 2i, 3 - 4i}},
		{about: "MATLAB's complex numbers", files: csv("1+2i\n3\n-4i\n"), want: []complex64{1 + 2i, 3, -4i}},
		{about: "a burst a row", files: csv("1,0,0,0,0,0,0,0,0\n2,0,0,0,0,0,0,0,0\n3,0,0,0,0,0,0,0,4\n"), want: []complex64{1, 9: 2, 18: 3, 26: 4}, rowLength: 9},
		{about: "one row", files: csv("1,2,3,4,5,6,7,8,9"), want: []complex64{1, 2, 3, 4, 5, 6, 7, 8, 9}},
		{about: "the first channel", files: csv(twoChannels), want: []complex64{9, 9, 9, 9}, rateHz: 5e8, warning: "first of 2"},
		{about: "a channel by number", files: csv(twoChannels), hints: Hints{Channel: "1"}, want: volts, rateHz: 5e8},
		{about: "a channel by name", files: csv(twoChannels), hints: Hints{Channel: "ch2"}, want: volts, rateHz: 5e8},
		{about: "a gap in time", files: csv("time,v\n0,0.5\n1,-1.25\n2,2\n9,0.25\n"), want: volts, warning: "not evenly spaced"},

		{about: "a cut row", files: csv(rows + "4e-6"), fault: "line 5"},
		{about: "a word among the rows", files: csv("Time,V\n\n" + rows + "4e-6,∞\n"), fault: "line 7"},
		{about: "a damaged second row", files: csv("0,1\n1,x\n" + rows), fault: "line 2"},
		{about: "a damaged first row", files: csv("time,v\n-1e-6,∞\n" + rows), fault: "line 2"},
		{about: "a damaged first time", files: csv("Time,V\n#REF!,1\n" + rows), fault: "line 2"},
		{about: "NaN", files: csv(rows + "4e-6,NaN\n"), fault: "line 5"},
		{about: "no such channel", files: csv(twoChannels), hints: Hints{Channel: "CH3"}, fault: "no channel"},
		{about: "notes", files: files{"x.txt": "recorded on\n12\ndays\n"}, fault: "no rows of numbers"},
	}
}

func TestText(t *testing.T) { checkReadings(t, textReadings()) }

func TestLinePastTheLimit(t *testing.T) {
	reading{files: files{"x.csv": strings.Repeat("1", maxLineBytes+1)}, fault: "limit of 16 MiB"}.check(t)
}
