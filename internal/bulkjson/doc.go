// Package bulkjson reads large amounts of JSON in bounded memory: JSON Lines,
// and documents with very long arrays.
//
// It uses simdjson where the processor allows, and encoding/json's checker
// elsewhere. Either way it accepts what encoding/json accepts and gives the same
// values, except that integers keep all 64 bits and nesting is limited.
package bulkjson
