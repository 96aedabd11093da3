// Package report draws plots and tables from plain data, as HTML with inline SVG.
//
// A [Page] is one self-contained file. [HTML] gives a single [Block] for another
// page to show, which must then include [Stylesheet]. The markup has no script,
// style attribute or id, so it passes a strict content security policy.
//
// Plots stretch to their container while their text keeps its size, and follow
// the page's color-scheme. Series differ in dash or shape as well as in colour.
// All text is escaped, values that are not finite are left out, and a plot's size
// is bounded whatever it is given: where it drops data, its caption says so.
//
// The markup is written directly, because html/template would keep the linker
// from dropping unused methods, and so swell the browser's module.
package report
