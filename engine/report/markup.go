package report

import (
	"fmt"
	"strings"
	"unicode"
)

// Block is a part of a section: a plot, a table or some words.
type Block interface{ write(*markup) }

// HTML returns a block as a fragment of a page.
func HTML(b Block) string {
	var m markup
	b.write(&m)
	return m.String()
}

// escaper is html.EscapeString, whose package would bring every named entity into the browser's module.
var escaper = strings.NewReplacer("&", "&amp;", "'", "&#39;", "<", "&lt;", ">", "&gt;", `"`, "&#34;")

type markup struct{ strings.Builder }

// printf escapes every string among its arguments, so that only the format can
// hold markup.
func (m *markup) printf(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = escaper.Replace(strings.Map(visible, text))
		}
	}
	fmt.Fprintf(m, format, args...)
}

// visible keeps a name from hiding or reordering the text around it.
func visible(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
		return unicode.ReplacementChar
	}
	return r
}

// shorten drops the middle of a long name, since ids tend to differ at an end.
func shorten(name string, most int) string {
	runes := []rune(name)
	if len(runes) <= most {
		return name
	}
	head := (most - 1) / 2
	return string(runes[:head]) + "…" + string(runes[len(runes)-(most-1-head):])
}

// nameRunes is how much of a name a legend or a tooltip shows.
const nameRunes = 44

func (m *markup) openFigure(class, title string) {
	m.printf(`<figure class="rf-figure %s">`, class)
	if title != "" {
		m.printf(`<h3>%s</h3>`, title)
	}
}

// closeFigure takes the caption's sentences, of which any may be empty.
func (m *markup) closeFigure(sentences ...string) {
	if caption := strings.TrimSpace(strings.Join(sentences, " ")); caption != "" {
		m.printf(`<figcaption>%s</figcaption>`, caption)
	}
	m.printf("</figure>\n")
}

// omission says which part of the data is shown, if it is not all.
func omission(shown, all int, which string) string {
	if shown >= all {
		return ""
	}
	return fmt.Sprintf("Shows %d of %d %s.", shown, all, which)
}
