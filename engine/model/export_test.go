package model

var Digest = digest
