package report_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/rfprint/rfprint/engine/report"
)

func ExamplePage() {
	page := report.Page{Title: "Two sensors", Sections: []report.Section{{
		Title: "Naming",
		Blocks: []report.Block{
			report.Warning("Accuracy rests on the carrier alone."),
			report.Confusion{Devices: []string{"door", "window"}, Counts: [][]int{{9, 1}, {0, 10}}},
		},
	}}}
	var file strings.Builder
	if _, err := page.WriteTo(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(file.String(), "door named window: 1 of 10"))
	// Output: true
}

func ExampleHTML() {
	fmt.Println(report.HTML(report.Note("<door> & window")))
	// Output: <p class="rf-note">&lt;door&gt; &amp; window</p>
}
