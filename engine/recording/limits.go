package recording

// Limits on input, as docs/formats.md lists them.
const (
	maxChannels    = 1024
	maxMetaBytes   = 1 << 30
	maxAnnotations = 1 << 22 // also of captures, labelled rows and WAV chunks
	maxLabelBytes  = 1024
	maxLabelsBytes = 64 << 20 // of a recording's different labels together
	maxMembers     = 1 << 18  // of an archive or a collection
	maxIndexBytes  = 64 << 20 // of an archive's list of members
	maxVariables   = 1 << 14
	maxNesting     = 32 // of folders, and of MATLAB structs
	maxLineBytes   = 16 << 20
	maxHeaderLines = 256      // above the numbers in a text file
	maxHeaderBytes = 64 << 10 // of those lines
	maxSpoolBytes  = 16 << 30

	// Compressed data may always expand to freeInflatedBytes, and beyond that to
	// maxInflation times its size.
	freeInflatedBytes = 256 << 20
	maxInflation      = 200
)
