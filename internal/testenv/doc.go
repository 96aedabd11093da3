// Package testenv has what the tests of many packages need: checks of errors,
// and the way to real recordings.
package testenv
