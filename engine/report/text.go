package report

// Text is a paragraph.
type Text string

func (t Text) write(m *markup) { m.printf(`<p class="rf-text">%s</p>`, string(t)) }

// Note is a remark that stands out from the text.
type Note string

func (n Note) write(m *markup) { m.printf(`<p class="rf-note">%s</p>`, string(n)) }

// Warning is a reason to doubt the figures.
type Warning string

func (w Warning) write(m *markup) {
	m.printf(`<p class="rf-note rf-warning"><b>Warning.</b> %s</p>`, string(w))
}

// Headlines is a row of the figures that matter most.
type Headlines []Headline

// Headline is one figure in large type.
type Headline struct{ Label, Value, Detail string }

func (hs Headlines) write(m *markup) {
	m.printf(`<dl class="rf-headlines">`)
	for _, h := range hs {
		m.printf(`<div><dt>%s</dt><dd>%s</dd><dd>%s</dd></div>`, h.Label, h.Value, h.Detail)
	}
	m.printf("</dl>\n")
}

// Table is rows of text. Its first Labels columns are words, and the rest are
// numbers, which are set to the right.
type Table struct {
	Title, Caption string
	Head           []string
	Rows           [][]string
	Labels         int
}

const (
	mostTableRows = 2000
	// narrowColumns is how many columns fit in half a page.
	narrowColumns = 5
	// unwrappedBytes is the longest label that stays on one line.
	unwrappedBytes = 24
)

func (t Table) write(m *markup) {
	class := "rf-table"
	if len(t.Head) > narrowColumns {
		class += " rf-wide"
	}
	m.openFigure(class, t.Title)
	m.printf(`<div class="rf-scroll" tabindex="0"><table><thead>`)
	t.writeRow(m, "th", t.Head)
	m.printf(`</thead><tbody>`)
	for _, row := range t.Rows[:min(len(t.Rows), mostTableRows)] {
		t.writeRow(m, "td", row)
	}
	m.printf(`</tbody></table></div>`)
	m.closeFigure(t.Caption, omission(mostTableRows, len(t.Rows), "rows"))
}

func (t Table) writeRow(m *markup, tag string, cells []string) {
	m.printf(`<tr>`)
	for i, cell := range cells {
		switch {
		case i >= t.Labels:
			m.printf(`<%s>%s`, tag, cell)
		case len(cell) > unwrappedBytes:
			m.printf(`<%s class="rf-phrase">%s`, tag, cell)
		default:
			m.printf(`<%s class="rf-label">%s`, tag, cell)
		}
	}
}
