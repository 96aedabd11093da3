// Package words writes numbers and lists as prose does.
package words
