package report

import (
	_ "embed" // for the stylesheets
	"io"
)

// Stylesheet is the CSS that blocks need. Its classes and variables begin with rf-.
//
//go:embed blocks.css
var Stylesheet string

//go:embed page.css
var pageStylesheet string

// Page is a whole report.
type Page struct {
	Title, Summary string
	Sections       []Section
}

// Section is a heading and its blocks. Neighbouring plots sit side by side where
// there is room.
type Section struct {
	Title  string
	Blocks []Block
}

// WriteTo writes the page as one HTML file that loads nothing else.
func (p Page) WriteTo(w io.Writer) (int64, error) {
	var m markup
	m.printf(`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title><style>`, p.Title)
	m.WriteString(pageStylesheet + Stylesheet)
	m.printf(`</style></head><body><header><p class="brand">rfprint</p><h1>%s</h1><p>%s</p><nav>`, p.Title, p.Summary)
	for i, section := range p.Sections {
		m.printf(`<a href="#section-%d">%s</a>`, i+1, section.Title)
	}
	m.printf("</nav></header><main>\n")
	for i, section := range p.Sections {
		m.printf(`<section id="section-%d"><h2>%s</h2><div class="rf-blocks">`, i+1, section.Title)
		for _, block := range section.Blocks {
			block.write(&m)
		}
		m.printf("</div></section>\n")
	}
	m.printf("</main></body></html>\n")
	n, err := io.WriteString(w, m.String())
	return int64(n), err
}
