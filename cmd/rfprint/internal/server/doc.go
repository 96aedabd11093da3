// Package server answers identify and verify over HTTP, as openapi.json describes.
//
// A request is admitted (guard.go), read whole into bounded memory (limits.go),
// and then scored on one thread (score.go), perhaps sharing its search with
// others (gather.go). Its answer is whole too, so the status tells the truth.
package server
