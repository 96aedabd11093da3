package report

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"
)

// Confusion shows how each device's bursts were named, in percent. Of many
// devices, those in the most mistakes are shown.
type Confusion struct {
	Title, Caption string
	Devices        []string
	// Counts has a row for each true device and a column for each named one. A
	// further column counts unknowns, as in metrics.Verdicts.Confusion.
	Counts [][]int
}

const (
	mostConfusedDevices = 24
	narrowDevices       = 10 // so many fit in half a page
	phoneColumns        = 7  // so many stay legible when shrunk to a phone; more scroll
	labelRunes          = 14
	runePixels          = 7
)

func (c Confusion) count(truth, named int) int {
	if truth >= len(c.Counts) || named >= len(c.Counts[truth]) {
		return 0
	}
	return c.Counts[truth][named]
}

// shown returns the devices to draw, in their given order: those most often
// named wrongly, each with the one that it is most often taken for.
func (c Confusion) shown() []int {
	type sender struct{ device, mistakes, rival int }
	senders := make([]sender, len(c.Devices))
	for truth := range senders {
		s, most := sender{truth, c.count(truth, len(c.Devices)), truth}, 0
		for named := range c.Devices {
			if count := c.count(truth, named); named != truth {
				if s.mistakes += count; count > most {
					s.rival, most = named, count
				}
			}
		}
		senders[truth] = s
	}
	slices.SortStableFunc(senders, func(a, b sender) int { return cmp.Compare(b.mistakes, a.mistakes) })
	var devices []int
	for _, s := range senders {
		for _, device := range []int{s.device, s.rival} {
			if len(devices) < mostConfusedDevices && !slices.Contains(devices, device) {
				devices = append(devices, device)
			}
		}
	}
	slices.Sort(devices)
	return devices
}

// table returns the columns' names and the counts of the given devices. A column
// for the other devices, and one for unknowns, follow if they hold anything.
func (c Confusion) table(devices []int) (names []string, rows [][]int) {
	rows = make([][]int, len(devices))
	others, unknown := make([]int, len(devices)), make([]int, len(devices))
	for i, truth := range devices {
		names, unknown[i] = append(names, c.Devices[truth]), c.count(truth, len(c.Devices))
		for named := range c.Devices {
			if slices.Contains(devices, named) {
				rows[i] = append(rows[i], c.count(truth, named))
			} else {
				others[i] += c.count(truth, named)
			}
		}
	}
	for k, column := range [][]int{others, unknown} {
		if sum(column) > 0 {
			names = append(names, []string{"(others)", "(unknown)"}[k])
			for i := range rows {
				rows[i] = append(rows[i], column[i])
			}
		}
	}
	return names, rows
}

func sum(counts []int) int {
	total := 0
	for _, count := range counts {
		total += count
	}
	return total
}

func (c Confusion) write(m *markup) {
	names, rows := c.table(c.shown())
	longest := 0
	for _, name := range names {
		longest = max(longest, min(utf8.RuneCountInString(name), labelRunes))
	}
	// Column names lean at 45°, and take that share of their length upward and to the right.
	left, top := longest*runePixels+18, longest*runePixels*3/4+18
	cell := min(max(240/max(len(names), 1), 28), 52)
	class := "rf-confusion"
	if len(rows) > narrowDevices {
		class += " rf-wide"
	} else if len(names) <= phoneColumns {
		class += " rf-shrink"
	}
	m.openFigure(class, c.Title)
	m.printf(`<div class="rf-scroll" tabindex="0"><svg role="img" aria-label="%s" width="%d" height="%d" viewBox="0 0 %[2]d %[3]d"><g transform="translate(%d %d)">`,
		cmp.Or(c.Title, "Confusion matrix"), left+len(names)*cell+max(top-18-cell/2, 0), top+len(rows)*cell, left, top)
	for j, name := range names {
		m.printf(`<text class="rf-start" transform="translate(%d -7) rotate(-45)">%s</text>`, j*cell+cell/2, shorten(name, labelRunes))
	}
	for i, row := range rows {
		m.printf(`<text class="rf-end" x="-8" y="%d">%s</text>`, i*cell+cell/2+4, shorten(names[i], labelRunes))
		for j, count := range row {
			m.printf(`<g transform="translate(%d %d)"><rect class="rf-track" width="%d" height="%[3]d" rx="3"/>`, j*cell, i*cell, cell-2)
			if count > 0 {
				m.printf(`<title>%s named %s: %d of %d</title>`, shorten(names[i], nameRunes), shorten(names[j], nameRunes), count, sum(row))
				m.confusionCell(float64(count)/float64(sum(row)), i == j, cell-2)
			}
			m.printf(`</g>`)
		}
	}
	m.printf(`</g></svg></div>`)
	m.closeFigure(c.Caption, "Each row is a sender, and gives the percentage that went to each name.",
		omission(len(rows), len(c.Devices), "devices: those in the most mistakes"))
}

func (m *markup) confusionCell(share float64, right bool, size int) {
	class, text := "rf-wrong", fmt.Sprintf("%.0f", 100*share)
	if right {
		class = "rf-right"
	}
	// Rounding must not make a mistake vanish.
	if text == "0" {
		text = "<1"
	} else if text == "100" && share < 1 {
		text = ">99"
	}
	m.printf(`<rect class="%s" width="%d" height="%[2]d" rx="3" opacity="%.2[3]f"/><text class="rf-value" x="%d" y="%d">%s</text>`,
		class, size, 0.2+0.8*share, size/2, size/2+4, text)
}
