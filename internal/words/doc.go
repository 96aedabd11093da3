// Package words writes numbers as prose does.
package words
