package reproduce

import (
	"fmt"
	"regexp"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/rfprint/rfprint/engine/report"
)

// Preface tells how to read any result. Show it once, before them.
const Preface = "Our figures, with the paper's in brackets where it prints one. The papers' recordings are not\n" +
	"public, so every signal here is simulated, and no accuracy says how a method does on real radios."

// Result is what an experiment gave.
type Result struct {
	Name, Title string
	Basis       string // what was simulated, reconstructed or fitted
	Tables      []Table
	Plots       []report.Block
}

// Figure is one cell of a result, with its place: a line of JSON or CSV.
type Figure struct {
	Experiment, Table, Row, Column string
	Cell
}

// Figures returns every cell of the result's tables.
func (r Result) Figures() []Figure {
	var figures []Figure
	for _, t := range r.Tables {
		for _, row := range t.Rows {
			for i, cell := range row.Cells {
				figures = append(figures, Figure{r.Name, t.Name, row.Name, t.Columns[i].Name, cell})
			}
		}
	}
	return figures
}

// Text returns the result for a terminal, ending in a blank line.
func (r Result) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n%s\n", r.Title, strings.Repeat("=", utf8.RuneCountInString(r.Title)), wrap(r.Basis))
	for _, t := range r.Tables {
		text.WriteString(t.Title + "\n")
		aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
		head, rows := t.text()
		for _, row := range append([][]string{head}, rows...) {
			_, _ = fmt.Fprintln(aligned, strings.Join(row, "\t")+"\t") // a Builder cannot fail
		}
		_ = aligned.Flush()
		text.WriteString(wrap(t.Note) + "\n")
	}
	return text.String()
}

// wrap breaks a paragraph into lines of at most 100 characters.
func wrap(paragraph string) string {
	return regexp.MustCompile(`(.{1,100})( |$)`).ReplaceAllString(paragraph, "$1\n")
}

// Page lays results out as a report, with the plots of the papers' figures.
func Page(results []Result) report.Page {
	page := report.Page{Title: "The papers' experiments", Summary: Preface}
	for _, result := range results {
		section := report.Section{Title: result.Title, Blocks: []report.Block{report.Note(result.Basis)}}
		for _, t := range result.Tables {
			head, rows := t.text()
			section.Blocks = append(section.Blocks, report.Table{Title: t.Title, Caption: t.Note, Head: head, Rows: rows, Labels: 1})
		}
		section.Blocks = append(section.Blocks, result.Plots...)
		page.Sections = append(page.Sections, section)
	}
	return page
}
